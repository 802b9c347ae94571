"""Timed rows from a file of any format: converted, checked, and read in bounded memory."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from wordbind.data.blocks import Series
from wordbind.data.facts import Facts, Side
from wordbind.data.kinds import INPUTS
from wordbind.errors import WordbindError, blaming
from wordbind.models.robots.icub import JOINTS
from wordbind.sources.importers.csv_file import CsvFile
from wordbind.sources.importers.dumper import DumpedRows, is_dump
from wordbind.sources.streams import series_facts, side_of, typical_rate
from wordbind.sources.units import Units, check_times, check_values

STEP_BACK = 0.5  # seconds by which a stamp may lie before the one above it, and be taken for a repeat
KEPT = 1 << 23  # values that are kept from the first reading; a larger file is read twice
SAMPLE = 10_000  # rows from which the rate is judged


class SeriesFile:
    """Its rows run from `first` to just before `end`, in seconds on the file's own clock."""

    def __init__(self, path: Path, stream: str, units: Units, side: Side | None, hardware: str | None) -> None:
        self.path, self.stream = path, stream
        self._file = DumpedRows(path, stream) if is_dump(path) else CsvFile(path, stream, hardware)
        quantities = ["time", *[stream] * len(self._file.names)]
        self._divisors = np.array([units.divisor(*each) for each in zip(quantities, self._file.units, strict=True)])
        self._kept: list[Series] | None = None
        times, last, largest = self._survey()
        self.first, rate = float(times[0]), typical_rate(times)
        self.end = last + 1 / rate
        with blaming(path):
            check_times(stream, 1 / rate if times[-1] > times[0] else None, self._divisors[0])
            if len(times) > 1 and last == self.first:
                raise WordbindError("all its rows have the same time")
            self.facts = self._facts(rate, side, hardware)
            check_values(stream, largest, self._divisors[1])

    def blocks(self) -> Iterator[Series]:
        return self._read() if self._kept is None else iter(self._kept)

    def _facts(self, rate: float, side: Side | None, hardware: str | None) -> Facts:
        if self.stream == "touch":
            return Facts(rate, tuple(self._file.names))
        named = side_of(self._file.origin)
        if side and named not in (None, side) and self.stream != "torso":
            raise WordbindError(f"it is a {named} arm's by its own account, not a {side} arm's")
        return series_facts(self.stream, len(self._file.names), rate, side or named, hardware)

    def _survey(self) -> tuple[np.ndarray, float, float]:
        """The first times, the last, and the largest magnitude."""
        kept, size, times, last = list[Series](), 0, np.empty(0), 0.0
        largest = np.full(len(self._file.names), np.nan)
        for block in self._read():
            size += block.values.size
            kept = [*kept, block] if size <= KEPT else []
            times = np.concatenate([times, block.times])[:SAMPLE]
            last, largest = float(block.times[-1]), np.fmax(largest, np.fmax.reduce(np.abs(block.values)))
        if (empty := np.isnan(largest)).all():
            raise WordbindError(f"{self.path} holds no row of numbers")
        if empty[: len(JOINTS)].any() and self.stream != "touch":
            raise WordbindError(f"{self.path} has no number at all under '{self._file.names[empty.argmax()]}'")
        self._kept = kept or None
        return times, last, float(np.nanmax(largest))

    def _read(self) -> Iterator[Series]:
        kind: Any = INPUTS[self.stream]
        latest = -np.inf
        for rows in self._file.rows():
            rows = rows[np.isfinite(rows[:, 0])] / self._divisors
            if not len(rows):
                continue
            times = np.maximum.accumulate(np.maximum(rows[:, 0], latest))
            if (fall := times - rows[:, 0]).max() > STEP_BACK:
                place = int(np.argmax(fall > STEP_BACK))
                before, after = (time * self._divisors[0] for time in (times[place], rows[place, 0]))
                raise WordbindError(
                    f"{self.path}: the time goes back from {before:.15g} to {after:.15g}; sort or split it"
                )
            latest = times[-1]
            yield kind(times=times, values=np.where(np.isinf(rows[:, 1:]), np.nan, rows[:, 1:]))

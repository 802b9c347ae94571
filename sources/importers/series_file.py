"""Timed rows from a file of any format: converted, checked, and read in bounded memory."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from wordbind.data.blocks import Hand, Joints, Series, Touch
from wordbind.data.dropouts import Dropouts
from wordbind.data.facts import Facts, Side
from wordbind.data.kinds import kind_of
from wordbind.errors import WordbindError, blaming
from wordbind.models.arrays import Floats
from wordbind.models.robots.icub import JOINTS
from wordbind.sources.importers.table import Table
from wordbind.sources.streams import series_facts, side_of, typical_rate
from wordbind.sources.units import ANGLE, TIME, Units, check_orientation, check_times, check_values, size_of

STEP_BACK = 0.5  # seconds by which a stamp may lie before the one above it, and be taken for a repeat
KEPT = 1 << 23  # values that are kept from the first reading; a larger file is read twice
SAMPLE = 10_000  # rows from which the rate is judged
ARM_STEP, OTHER_STEP = 0.9, 5.0  # seconds between rows, beyond which times are not taken for seconds


class SeriesFile:
    """Its rows run from `first` to just before `end`, in seconds on the file's own clock."""

    def __init__(
        self, path: Path, table: Table, stream: str, units: Units, side: Side | None, hardware: str | None
    ) -> None:
        self.path, self.stream, self.remarks = path, stream, list(table.remarks)
        self._table, self._units = table, units
        self._kind: Any = kind_of(stream)
        self._kept: list[Series] | None = None
        with blaming(path):
            self.facts = self._facts(side, hardware)
        seconds = size_of(TIME, table.units[0], units.time)
        self._divisors = np.array([seconds, *units.divisors(self.facts, table.units[1:])])
        times, last, largest = self._survey()
        self.remarks += [str(self._dropouts)] if self._dropouts.count else []
        self.first, self.facts = float(times[0]), self.facts.but(rate=typical_rate(times))
        self.end = last + 1 / self.facts.rate
        with blaming(path):
            if times[-1] > times[0]:
                check_times(1 / self.facts.rate, self._longest_step(times), seconds)
            if len(times) > 1 and last == self.first:
                raise WordbindError("all its rows have the same time")
            check_values(self.facts, largest, self._divisors[1:])

    def blocks(self) -> Iterator[Series]:
        return self._read() if self._kept is None else iter(self._kept)

    def _facts(self, side: Side | None, hardware: str | None) -> Facts:
        table = self._table
        named = side_of(table.origin) if self.stream in ("joints", "hand") else None
        if side and named not in (None, side):
            raise WordbindError(f"it is a {named} arm's by its own account, not a {side} arm's")
        angles = next((unit for unit in [*table.units, self._units.angle] if unit in ANGLE), "")
        hardware = hardware or ("2" if table.icub else None)
        units = (angles or "") if self._kind is Joints else ""
        return series_facts(self.stream, table.columns, 0.0, side or named, hardware, units)

    def _longest_step(self, times: Floats) -> float:
        """Touch may have a row only for each change. A signal may be slower still, if its times are plainly seconds."""
        if self._kind in (Joints, Hand):
            return ARM_STEP
        seconds = self._table.units[0] or self._units.time or (times % 1).any()
        return math.inf if seconds and self._kind is not Touch else OTHER_STEP

    def _survey(self) -> tuple[Floats, float, Floats]:
        """The first times, the last, and each column's largest magnitude."""
        kept, size, times, last = list[Series](), 0, np.empty(0), 0.0
        largest = np.full(len(self.facts.columns), np.nan)
        for block in self._read():
            with blaming(self.path):
                check_orientation(self.facts, block.values, block.times)
            size += block.values.size
            kept = [*kept, block] if size <= KEPT else []
            times = np.concatenate([times, block.times])[:SAMPLE]
            last, largest = float(block.times[-1]), np.fmax(largest, np.fmax.reduce(np.abs(block.values)))
        if (empty := np.isnan(largest)).all():
            raise WordbindError(f"{self.path} holds no row of numbers")
        if self._kind in (Joints, Hand) and empty[: len(JOINTS) if self.facts.hardware else None].any():
            raise WordbindError(f"{self.path} has no number at all under '{self.facts.columns[empty.argmax()]}'")
        self._kept = kept or None
        return times, last, largest

    def _read(self) -> Iterator[Series]:
        latest, self._dropouts = -np.inf, Dropouts(self.facts)
        for rows in self._table.rows():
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
            block = self._kind(times=times, values=np.where(np.isinf(rows[:, 1:]), np.nan, rows[:, 1:]))
            if len((block := self._dropouts.remove(block)).times):
                yield block

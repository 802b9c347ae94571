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
from wordbind.display.text import counted
from wordbind.errors import WordbindError, blaming
from wordbind.models.arrays import Floats
from wordbind.models.robots.icub import JOINTS
from wordbind.sources.described import with_urdf
from wordbind.sources.importers.options import Options
from wordbind.sources.importers.table import Reader, Table
from wordbind.sources.streams import series_facts, side_of, typical_rate
from wordbind.sources.units import ANGLE, TIME, check_orientation, check_times, check_values, size_of

STEP_BACK = 0.5  # seconds by which a stamp may lie before the one above it, and be taken for a repeat
KEPT = 1 << 23  # values of a text file that are kept from the first reading; a larger one is read twice
SAMPLE = 10_000  # rows from which the rate is judged
ARM_STEP, OTHER_STEP = 0.9, 5.0  # seconds between rows, beyond which times are not taken for seconds


class SeriesFile(Reader):
    """Its rows run from `first` to just before `end`, in seconds on the file's own clock."""

    def __init__(self, path: Path, table: Table, stream: str, options: Options) -> None:
        self.path, self.table, self.stream, self.clocked = path, table, stream, table.clocked
        self.remarks: list[str] = list(table.remarks)
        self.notes: list[str] = list(table.notes)
        self._units = units = options.units
        self._kind: Any = kind_of(stream)
        self._kept: list[Series] | None = None
        with blaming(path):
            self.facts = self._facts(options.side, options.hardware)
        seconds = size_of(TIME, table.units[0], units.time)
        self._divisors = np.array([seconds, *units.divisors(self.facts, table.units[1:])])
        times, last, largest = self._survey()
        self.remarks += [str(self._dropouts)] if self._dropouts.count else []
        self.remarks += [f"leaving out {counted(self._untimed, 'row')} without a time"] if self._untimed else []
        self.first, self.facts = float(times[0]), self.facts.but(rate=typical_rate(times))
        self.end = last + 1 / self.facts.rate
        with blaming(path):
            if len(times) > 1 and last == self.first:
                raise WordbindError("all its rows have the same time")
            if times[-1] > times[0] and not table.standard:
                check_times(1 / self.facts.rate, self._longest_step(times), seconds)
            if not (table.standard and all(table.units)):
                check_values(self.facts, largest, self._divisors[1:])
            if stream == "joints":
                self._describe(options, largest)

    def blocks(self) -> Iterator[Series]:
        return self._read() if self._kept is None else iter(self._kept)

    def _facts(self, side: Side | None, hardware: str | None) -> Facts:
        table = self.table
        named = side_of(table.origin) if self.stream in ("joints", "hand") else None
        if side and named not in (None, side):
            raise WordbindError(f"it is a {named} arm's by its own account, not a {side} arm's")
        angles = next((unit for unit in [*table.units, self._units.angle] if unit in ANGLE), "")
        hardware = hardware or ("2" if table.icub else None)
        units = (angles or "") if self._kind is Joints else ""
        return series_facts(self.stream, table.columns, 0.0, side or named, hardware, units)

    def _describe(self, options: Options, largest: Floats) -> None:
        if not (urdf := options.urdf or (None if self.facts.hardware else self.table.urdf)):
            if options.tip:
                raise WordbindError("it holds no robot description, so --tip needs --urdf FILE")
            return
        try:
            self.facts, notes = with_urdf(self.facts, urdf, options.tip, largest, not self.table.standard)
        except WordbindError as error:
            if options.urdf or options.tip:
                raise
            self.remarks.append(f"its robot_description is not used, and its joints are learned as they are: {error}")
        else:
            self.notes += ["using its robot_description"] * (not options.urdf) + notes

    def _longest_step(self, times: Floats) -> float:
        """Touch may have a row only for each change. A signal may be slower still, if its times are plainly seconds."""
        if self._kind in (Joints, Hand):
            return ARM_STEP
        seconds = self.table.units[0] or self._units.time or (times % 1).any()
        return math.inf if seconds and self._kind is not Touch else OTHER_STEP

    def _survey(self) -> tuple[Floats, float, Floats]:
        """The first times, the last, and each column's largest magnitude."""
        kept, size, times, last = list[Series](), 0, np.empty(0), 0.0
        largest = np.full(len(self.facts.columns), np.nan)
        for block in self._read():
            with blaming(self.path):
                check_orientation(self.facts, block.values, block.times)
            size += block.values.size
            kept = [*kept, block] if size <= KEPT and not self.table.standard else []
            times = np.concatenate([times, block.times])[:SAMPLE]
            last, largest = float(block.times[-1]), np.fmax(largest, np.fmax.reduce(np.abs(block.values)))
        if (empty := np.isnan(largest)).all():
            raise WordbindError(f"{self.path} holds no row of numbers")
        if self._kind in (Joints, Hand) and empty[: len(JOINTS) if self.facts.hardware else None].any():
            raise WordbindError(f"{self.path} has no number at all under '{self.facts.columns[empty.argmax()]}'")
        self._kept = kept or None
        return times, last, largest

    def _read(self) -> Iterator[Series]:
        latest, self._dropouts, self._untimed = -np.inf, Dropouts(self.facts), 0
        for rows in self.table.rows():
            timed = np.isfinite(rows[:, 0])
            self._untimed += int(np.isfinite(rows[~timed]).any(axis=1).sum())
            rows = rows[timed] / self._divisors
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

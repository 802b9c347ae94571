"""Stretches cut out of any signal, by presence or by activity."""

import math
from collections.abc import Iterator
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from wordbind.data.blocks import Signal, rows_before
from wordbind.data.events import Segment
from wordbind.data.facts import Facts
from wordbind.data.notices import Notice
from wordbind.dsl.operator import Positive, Seconds, running
from wordbind.models.arrays import Floats
from wordbind.models.signal.activity import Activity
from wordbind.models.signal.row_buffer import RowBuffer
from wordbind.models.signal.trigger import Shut
from wordbind.operators.gate import Gate

SLOWEST, FASTEST = 10.0, 100.0  # rows a second of the segments
HOLD = 2.5  # usual intervals between readings for which one holds,
SHORTEST_HOLD, LONGEST_HOLD = 0.15, 1.5  # within these seconds
ABSENT = 0.1  # the share of the time without readings beyond which that is no dropout
WIDE = 16  # columns beyond which a stream is likely to be of things seen, so that a late start means absence


class SignalGate(Gate[Signal, Segment]):
    """Cut out each stretch in which something is there, or in which the signal leaves its resting level.

    Nothing is there where a row holds NaN, or where rows stop coming. A segment's features are the readings, evenly
    spaced in time.

    Args:
        by: "presence" suits a detector or an image's embedding, and "activity" a force. "auto" goes by presence if
            nothing has been there for a tenth of the time so far.
        threshold: For activity, the RMS distance from rest, with each column in units of its noise. None is 6 for one
            column, and falls towards 2 for many.
    """

    hangover: Seconds = 0.4
    shortest: Seconds = 0.15
    longest: Positive = 20.0
    by: Literal["auto", "presence", "activity"] = "auto"

    times: Floats = running(lambda: np.empty(0))
    latest: Floats = running(lambda: np.empty(0))
    seen: int = running(int)
    absent: int = running(int)
    absent_at: int = running(int)
    """What `seen` was at the last row without a reading."""
    activity: Activity = running(Activity)
    kept: RowBuffer = running(RowBuffer)

    def open(self) -> Facts:
        self.rate = min(max(self.facts.rate, SLOWEST), FASTEST)
        self.hold = min(max(HOLD / (self.facts.rate or SLOWEST), SHORTEST_HOLD), LONGEST_HOLD)
        raw = self.facts.but(rate=self.rate)
        return raw.but(lag=self.calibrate(self.rate, self.facts.lag, delay=0.0).lag, raw=raw)

    def process(self, signal: Signal) -> Iterator[Segment | Notice]:
        if not len(rows := self._regrid(signal)):
            return
        self.kept.append(rows, self.next_row)
        margin = 2 + 4 / math.sqrt(rows.shape[1]) if self.threshold is None else self.threshold
        level, threshold = self.activity.measure(rows, self.rate, margin, self.rows(self.longest)).T
        present = ~np.isnan(level)
        by_presence = self._by_presence(present)
        level, threshold = np.where(by_presence, present, level), np.where(by_presence, 0.5, threshold)
        self.show("presence, or distance from rest in noises", level, threshold, self.next_row)
        yield from self.watch(level - threshold, self.next_row)
        self.kept.forget(int(self.keep_from() * self.rate))

    def cut(self, shut: Shut) -> Segment:
        start, end = self.span(shut.first, shut.last + 1)
        raw = self.kept.read(round(start * self.rate), min(round(end * self.rate), shut.row + 1))
        raw, end = raw[~np.isnan(raw).any(axis=1)], min(end, shut.row / self.rate)
        return Segment(start=start, end=end, decided=end, features=raw, raw=raw, whole=shut.whole)

    def _regrid(self, signal: Signal) -> Floats:
        """The reading that holds at each row from `next_row` on, as far as is known by now."""
        if not len(self.times):
            if not len(signal.times):
                return signal.values
            self.times, self.latest = signal.times[:1], signal.values[:1]
            self.next_row = rows_before(signal.times[0], self.rate)
            if signal.values.shape[1] > WIDE and signal.times[0] > self.hangover:
                self.seen = self.absent = self.absent_at = self.next_row
        times, values = np.concatenate([self.times, signal.times]), np.concatenate([self.latest, signal.values])
        self.times, self.latest = times[-1:].copy(), values[-1:].copy()
        # The hair lets a reading that is meant to lie on the grid count for its own row.
        grid = (np.arange(self.next_row, rows_before(signal.until, self.rate)) + 1e-6) / self.rate
        holding = np.maximum(np.searchsorted(times, grid, side="right") - 1, 0)
        return np.where((grid - times[holding] < self.hold)[:, None], values[holding], np.nan)

    def _by_presence(self, present: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """For each row. What is there for longer than a segment may last has become the background."""
        if self.by != "auto":
            return np.full(len(present), self.by == "presence")
        seen, absent = self.seen + np.arange(1, len(present) + 1), self.absent + np.cumsum(~present)
        absent_at = np.maximum.accumulate(np.where(present, self.absent_at, seen))
        self.seen, self.absent, self.absent_at = int(seen[-1]), int(absent[-1]), int(absent_at[-1])
        often = absent >= np.maximum(ABSENT * absent_at, self.rows(self.hangover))
        return np.asarray(often & (seen - absent_at <= self.rows(self.longest) + 1))

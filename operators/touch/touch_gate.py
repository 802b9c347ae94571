"""Pushes cut out of sensor readings."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from wordbind.data.blocks import Touch, rows_before
from wordbind.data.events import Token
from wordbind.data.facts import Facts
from wordbind.data.notices import Underway
from wordbind.dsl.operator import Operator, Positive, Seconds, running
from wordbind.models.arrays import Floats, Ints
from wordbind.models.signal.filters import Window

RATE = 50.0  # rows a second at which the readings are looked at
DEBOUNCE = 3  # rows that are averaged, which bridges a switch's bounce
REST = 25  # rows over which the resting level, and then the noise about it, are averaged
MEMORY = 750  # rows: longer than a push, so that the lowest moment in them is rest
MARGIN = 10.0  # times the noise by which a push stands above rest
RESOLUTION = 0.005  # of the resting level: less is a converter's last digit flickering
NOBODY = -1


class TouchGate(Operator[Touch, Token]):
    """Give a token, named after its column, for each stretch in which a sensor stands above its resting level.

    Each sensor's rest and noise are the least of their averages over the last 15 s, so a stuck sensor stops counting.
    Of several that are pushed at once, the one farthest above its threshold counts. A reading holds until the next.

    Args:
        threshold: A fixed rise over rest instead, in the sensors' units.
        falling: Whether a push lowers the reading.
        shortest: Seconds below which a push is dropped.
        longest: Seconds after which a push that goes on is given as a token, so that no word waits for it.
    """

    threshold: Positive | None = None
    falling: bool = False
    shortest: Seconds = 0.1
    longest: Positive = 2.0

    latest: Floats = running(lambda: np.empty(0))
    windows: list[Window] = running(lambda: [Window() for _ in range(5)])
    next_row: int = running(int)
    sensor: int = running(lambda: NOBODY)
    first: int = running(int)

    def open(self) -> Facts:
        return Facts(lag=self.facts.lag + 1 / RATE, origin=self.name, named=True)

    def process(self, touch: Touch) -> Iterator[Token | Underway]:
        sensors = self._pushed(self._regrid(touch))
        index, longest = self.next_row - len(sensors), math.ceil(self.longest * RATE)
        for begin, end in pairwise([*np.flatnonzero(np.diff(sensors, prepend=NOBODY - 1)).tolist(), len(sensors)]):
            if sensors[begin] != self.sensor:
                yield from self._turn(index + begin, int(sensors[begin]))
            while self.sensor != NOBODY and self.first + longest < index + end:
                yield from self._turn(self.first + longest, self.sensor)

    def flush(self) -> Iterator[Token | Underway]:
        if self.sensor != NOBODY:
            yield from self._turn(self.next_row - 1, NOBODY)

    def _turn(self, row: int, sensor: int) -> Iterator[Token | Underway]:
        """At this row the push so far ends, and that of another sensor, or of nobody, begins."""
        decided = row / RATE + self.facts.lag
        if self.sensor != NOBODY and (row - self.first) / RATE >= self.shortest:
            yield Token(
                start=self.first / RATE, end=row / RATE, decided=decided, symbol=self.facts.columns[self.sensor]
            )
        self.sensor, self.first = sensor, row
        yield Underway(since=math.inf if sensor == NOBODY else row / RATE, decided=decided)

    def _regrid(self, touch: Touch) -> Floats:
        """The latest reading at each row that is known by now, from the first reading on: (rows, sensors)."""
        if not len(self.latest):
            if not len(touch.times):
                return touch.values
            self.latest, self.next_row = touch.values[:1], rows_before(touch.times[0], RATE)
        rows = np.arange(self.next_row, rows_before(touch.until, RATE))
        readings = np.concatenate([self.latest, touch.values])
        self.latest, self.next_row = readings[-1:], self.next_row + len(rows)
        return readings[np.searchsorted(touch.times, rows / RATE, side="right")]

    def _pushed(self, readings: Floats) -> Ints:
        """The sensor that is pushed at each row, or NOBODY."""
        if not len(readings):
            return np.empty(0, np.int64)
        debouncer, averager, lowest, spread, quietest = self.windows
        readings = readings * (-1.0 if self.falling else 1.0)
        average = averager.mean(readings, REST)
        rest = lowest.minimum(average, MEMORY)
        noise = quietest.minimum(spread.mean(np.abs(readings - average), REST), MEMORY)
        needed = self.threshold or np.maximum(MARGIN * noise, RESOLUTION * np.abs(rest) + 1e-9)
        with np.errstate(invalid="ignore"):  # rest and noise are infinite until they have been measured
            force = np.nan_to_num((debouncer.mean(readings, DEBOUNCE) - rest) / needed)
        return np.where(force.max(axis=1) > 1, force.argmax(axis=1), NOBODY)

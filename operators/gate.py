"""What the energy gate and the motion gate share: turning activity into announced segments."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import field
from typing import TypeVar

import numpy as np

from wordbind.data.blocks import Level
from wordbind.data.events import Segment
from wordbind.data.facts import Facts
from wordbind.data.notices import Notice, Remark, Underway
from wordbind.dsl.operator import In, Operator, Positive, Seconds, running
from wordbind.errors import WordbindError
from wordbind.models.arrays import Floats
from wordbind.models.signal.trigger import Opened, Shut, Trigger

Cut = TypeVar("Cut", bound=Segment, covariant=True)


class Gate(Operator[In, Cut]):
    """A subclass measures a level for each row, and cuts the segment that a stretch of active rows stands for.

    Args:
        threshold: A fixed level. None follows the noise.
        preroll: Seconds kept before the first active row, and after the last.
        hangover: Seconds of quiet that end a segment.
        shortest: Seconds of activity below which it is dropped.
        longest: Seconds after which it is cut short.
        overlap: Above 0, what was cut short goes on in a new segment, which begins so many seconds earlier.
    """

    threshold: float | None = None
    preroll: Seconds = 0.0
    hangover: Seconds = 0.0
    shortest: Seconds = 0.0
    longest: Positive = 1.0
    overlap: Seconds = field(default=0.0, kw_only=True)

    trigger: Trigger = running(Trigger)
    next_row: int = running(int)

    def cut(self, shut: Shut) -> Cut | None:
        """The segment, or None to drop it. Nothing after `shut.row` may have a part in it."""
        raise NotImplementedError

    def cut_short(self, segment: Segment, decided: float) -> Iterator[Remark]:
        """What to say of a segment that a gap or an edge of the input has cut short."""
        return iter(())

    def patience(self, first: int, last: int) -> int:
        """The quiet rows, no fewer than `hangover`, that end what was active from one row to another."""
        return self.rows(self.hangover)

    def calibrate(self, rate: float, lag: float, delay: float) -> Facts:
        """Row r is known at r / rate + lag seconds, and tells of the time r / rate - delay."""
        if not self.shortest < self.longest < math.inf:
            raise WordbindError(
                f"longest ({self.longest:g} s) must be finite, and above shortest ({self.shortest:g} s)"
            )
        self._rate, self._lag, self._delay = rate, lag, delay
        return Facts(rate=rate, lag=lag + delay + self.preroll + 1 / rate)

    def watch(self, excess: Floats, index: int) -> Iterator[Cut | Notice]:
        """Take by how much each row's level exceeds the threshold, from row `index` on."""
        self.next_row = index + len(excess)
        longest = self.rows(self.longest)
        overlap = min(round(self.overlap * self._rate), longest // 2)
        return self._announce(
            self.trigger.scan(excess, index, self.rows(self.hangover), self.patience, longest, overlap)
        )

    def show(self, quantity: str, level: Floats, threshold: Floats | float, index: int) -> None:
        """Tell any onlookers the level and the threshold, from row `index` on."""
        for look in self.onlookers:
            times = (index + np.arange(len(level))) / self._rate - self._delay
            values = np.column_stack(np.broadcast_arrays(level, threshold))
            look(Level(times=times, values=values, quantity=quantity))

    def flush(self) -> Iterator[Cut | Notice]:
        return self._announce(self.trigger.interrupt(self.next_row))

    def rows(self, seconds: float) -> int:
        return max(1, round(seconds * self._rate))

    def span(self, first: int, last: int) -> tuple[float, float]:
        """The start and end of a segment that is active from one row to another."""
        return max(0, first / self._rate - self._delay - self.preroll), last / self._rate - self._delay + self.preroll

    def known(self, row: int) -> float:
        return row / self._rate + self._lag

    def keep_from(self) -> float:
        """The earliest time that a segment still to come may reach back to."""
        first = self.next_row if self.trigger.first is None else self.trigger.first
        return self.span(first - 1, first)[0]

    def _announce(self, changes: Iterable[Opened | Shut]) -> Iterator[Cut | Notice]:
        for change in changes:
            decided = self.known(min(change.row, self.next_row - 1))
            if isinstance(change, Opened):
                yield Underway(since=self.span(change.row - change.before, change.row)[0], decided=decided)
                continue
            if change.last - change.first + 1 >= self.rows(self.shortest) and (segment := self.cut(change)):
                yield segment.but(decided=decided)
                if not (segment.whole or change.resumed or change.last - change.first >= self.rows(self.longest)):
                    yield from self.cut_short(segment, decided)
            if change.last - change.first >= self.rows(self.longest) and not change.resumed:
                yield Remark(text=self._too_long(change), decided=decided)
            yield Underway(since=math.inf, decided=decided)

    def _too_long(self, shut: Shut) -> str:
        pieces, lost = "goes on in pieces, of which none is learned whole", "all until the next pause is left out"
        return (
            f"what began at {self.span(shut.first, shut.last)[0]:.2f} s lasts over {self.longest:g} s "
            f"({self.name}.longest), so it {pieces if self.overlap else f'teaches nothing, and {lost}'}"
        )

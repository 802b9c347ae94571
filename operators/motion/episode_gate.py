"""Movements cut out at times that are given."""

import math
from collections.abc import Iterator

from wordbind.data.blocks import Hand
from wordbind.data.events import Mark, Movement
from wordbind.data.facts import Facts
from wordbind.data.notices import Remark
from wordbind.dsl.join import Join
from wordbind.dsl.operator import Positive, running
from wordbind.models.motion.regridding import FORESIGHT, Regridder
from wordbind.models.signal.row_buffer import RowBuffer
from wordbind.operators.motion.parts import movement_facts, movement_of, parts_of


class EpisodeGate(Join[Hand, Mark, Movement]):
    """Cut out one movement for each episode, whatever its pauses: `(hand, Input("episodes")) | EpisodeGate()`.

    Args:
        longest: Seconds after which an episode is cut short.
        rate: Rows a second of the segments.
    """

    longest: Positive = 300.0
    rate: Positive = 50.0

    grid: Regridder = running(Regridder)
    path: RowBuffer = running(RowBuffer)
    began: float | None = running(lambda: None)
    ended: list[tuple[float, float, bool]] = running(list)
    """The start and end of episodes whose last rows are still to come, and whether they ended by themselves."""

    def open(self) -> Facts:
        self.parts = parts_of(self.facts)
        self.wait = self.facts.lag + FORESIGHT + 2 / self.rate
        return movement_facts(self.facts, self.parts, self.rate, lag=0.0)

    def process(self, hand: Hand) -> tuple[()]:
        self.grid.add(hand.times, hand.values, self.parts, self.rate)
        index, rows, _ = self.grid.take(hand.until, [], self.rate, self.facts.group("orientation"))
        self.path.append(rows, index)
        self.path.forget(math.floor(min(index, (self.held() - self.wait) * self.rate)) - 1)
        return ()

    def process_second(self, mark: Mark) -> tuple[()]:
        if mark.kind in ("began", "ended"):
            self._end(mark.start, whole=mark.kind == "ended")
            self.began = mark.start if mark.kind == "began" else None
        return ()

    def held(self) -> float:
        return self.ended[0][0] if self.ended else math.inf if self.began is None else self.began

    def due(self) -> float:
        return self.ended[0][1] + self.wait if self.ended else self.held() + self.longest

    def wake(self) -> Iterator[Movement | Remark]:
        if self.ended:
            yield from self._cut(*self.ended.pop(0))
        else:
            limit = f"{self.longest:g} s ({self.name}.longest)"
            yield Remark(text=f"the episode from {self.began:.2f} s lasts over {limit}, so it teaches nothing")
            self._end(self.now, whole=False)

    def flush(self) -> Iterator[Movement | Remark]:
        self._end(self.path.end / self.rate, whole=False)
        while self.ended:
            yield from self._cut(*self.ended.pop(0))

    def _end(self, time: float, whole: bool) -> None:
        if self.began is not None:
            self.ended.append((self.began, time, whole))
        self.began = None

    def _cut(self, start: float, end: float, whole: bool) -> Iterator[Movement | Remark]:
        first, last = math.ceil(start * self.rate), math.floor(end * self.rate)
        rows = self.path.read(first, last + 1)
        if movement := movement_of(rows, self.parts, start, end, whole):
            yield movement
        if not movement or movement.whole != whole:
            yield Remark(text=f"readings are missing in the episode from {start:.2f} s, so it teaches nothing")

"""Where a run's input comes from: all streams advance together, one tick at a time."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from typing import Any

import numpy as np
import pyarrow as pa

from wordbind.data.blocks import Block, Sound, rows_before
from wordbind.data.events import Event
from wordbind.data.facts import Facts
from wordbind.data.item import Item
from wordbind.data.kinds import kind_of


@dataclass(frozen=True)
class Tick:
    """All that the streams hold before `until` and that no earlier tick held: a block, or some events, of each."""

    until: float
    items: Mapping[str, Sequence[Item]]


class Source:
    """Some named streams on one timeline.

    Attributes:
        facts: Of each stream.
        start, end: Seconds. The end is infinite where it is not known.
        chunk: The seconds to a tick that suit this source.
    """

    facts: Mapping[str, Facts]
    start: float = 0.0
    end: float = math.inf
    chunk: float = 16.0

    def opened(self) -> AbstractContextManager[object]:
        """Hold whatever the source needs for a run. Its facts are known from then on."""
        return nullcontext()

    def ticks(self, streams: Collection[str], sizes: Iterable[float]) -> Generator[Tick, None, None]:
        """Give these streams in ticks of these many seconds, as far as the source has the choice."""
        raise NotImplementedError


class Stored(Source):
    """A source whose data is all there, and which can therefore be cut anywhere."""

    def read(self, stream: str) -> Iterable[Any]:
        """The stream's blocks, of any size, or its events, in order."""
        raise NotImplementedError

    def labels(self) -> pa.Table | None:
        """What the tutor meant, for scoring only: `start`, `end`, `label` and `stream`."""
        return None

    def ticks(self, streams: Collection[str], sizes: Iterable[float]) -> Generator[Tick, None, None]:
        supplies = {name: partial(next, iter(self.read(name)), None) for name in streams}
        cutters = {name: Cutter(name, self.facts[name], supply, self.start) for name, supply in supplies.items()}
        for elapsed in accumulate(sizes):
            until = min(self.start + elapsed, self.end)
            yield Tick(until, {name: cutter.take(until) for name, cutter in cutters.items()})
            if until == self.end:
                return


class Cutter:
    """Hands out one stream up to ever later times. Sound that has run out goes on as missing data.

    Args:
        supply: Gives the next block or event, or None if there is none now.
    """

    def __init__(self, stream: str, facts: Facts, supply: Callable[[], Any], start: float = 0.0) -> None:
        self.supply = supply
        self.rest: Any = empty_block(stream, facts, start) if issubclass(kind_of(stream, facts), Block) else None

    def take(self, until: float) -> list[Any]:
        return [self._block(until)] if isinstance(self.rest, Block) else list(self._events(until))

    def _block(self, until: float) -> Block:
        pieces: list[Block] = []
        while True:
            piece, self.rest = self.rest.split(until)
            if len(piece.values):
                pieces.append(piece)
            if len(self.rest.values) or (more := self.supply() or self._silence(until)) is None:
                return type(piece).join(pieces) if len(pieces) > 1 else (pieces or [piece])[0]
            self.rest = more

    def _silence(self, until: float) -> Sound | None:
        if isinstance(self.rest, Sound) and (lacking := rows_before(until, self.rest.rate) - self.rest.index) > 0:
            return self.rest.but(values=np.full((lacking, self.rest.values.shape[1]), np.nan, np.float32))
        return None

    def _events(self, until: float) -> Iterator[Event]:
        while (event := self.rest or self.supply()) is not None:
            self.rest = event if event.decided >= until else None
            if self.rest:
                return
            yield event


def empty_block(stream: str, facts: Facts, time: float = 0.0) -> Block:
    """A block of no rows, at a time."""
    kind: Any = kind_of(stream, facts)
    if kind is Sound:
        nothing = np.empty((0, len(facts.columns)), np.float32)
        return Sound(values=nothing, rate=facts.rate, index=rows_before(time, facts.rate), until=time)
    block: Block = kind(times=np.empty(0), values=np.empty((0, len(facts.columns))), until=time)
    return block

"""Watching a run for what a report needs beyond its result."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Generic, TypeVar

from wordbind.analysis.reports.takes import Spool, Take
from wordbind.analysis.reports.trace import Trace
from wordbind.data.blocks import Level
from wordbind.data.events import Concept, Reply, Segment, Symbol, Token
from wordbind.data.item import Item
from wordbind.data.notices import Revision
from wordbind.data.port import Port
from wordbind.dsl.learner import Learner, Weights
from wordbind.models.lexicon import Change
from wordbind.runtime.run import Run
from wordbind.runtime.sink import Sink
from wordbind.runtime.source import Source

T = TypeVar("T")

MOMENTS = 200  # kept of a concept learner's history


@dataclass
class Thinned(Generic[T]):
    """An even sample of a sequence of unknown length: whenever it is overfull, every other item goes.

    >>> sample = Thinned(4)
    >>> for number in range(11):
    ...     sample.offer(lambda: number)
    >>> sample.items
    [0, 4, 8]
    """

    limit: int
    items: list[T] = field(default_factory=list)
    offered: int = 0
    stride: int = 1

    def offer(self, make: Callable[[], T]) -> None:
        if self.offered % self.stride == 0:
            self.items.append(make())
        if len(self.items) > self.limit:
            self.items, self.stride = self.items[::2], 2 * self.stride
        self.offered += 1


class RunObserver(Sink):
    """Keeps the gates' levels, each take and what became of it, and how the concepts grew."""

    def attach(self, run: Run, source: Source) -> None:
        self.run, self.start, self.end = run, source.start, source.end
        self.traces: dict[str, Trace] = {}
        self.takes: dict[str, list[Take]] = defaultdict(list)
        self.revisions: list[Revision] = []
        self.histories: dict[str, Thinned[tuple[float, Weights]]] = defaultdict(lambda: Thinned(MOMENTS))
        self._seen: dict[str, Counter[tuple[Symbol, int, Symbol]]] = defaultdict(Counter)
        self._spool = Spool()
        for name, operator in run.operators.items():
            operator.onlookers.append(partial(self._trace, name))

    def open(self, ports: Mapping[str, Port]) -> None:
        self.ports = ports

    def write(self, stream: str, item: Item) -> None:
        if isinstance(item, Revision):
            self._follow(item)
        elif isinstance(item, Token):
            self.takes[stream].append(self._take(stream, item))
        if isinstance(item, Concept):
            sides = (side for side in enumerate(item.symbols) if None not in (item.symbol, side[1]))
            self._seen[stream].update((item.symbol, *side) for side in sides)
            self.histories[stream].offer(lambda: (item.end, self.weights(stream)))

    def weights(self, stream: str) -> Weights:
        """A concept learner's own tables, or else how often each symbol has come with each concept."""
        step = self.run.operators[stream]
        own = step.weights() if isinstance(step, Learner) else None
        return dict(self._seen[stream]) if own is None else own

    def _take(self, stream: str, token: Token) -> Take:
        lexicon = token.lexicon if isinstance(token, Reply) else stream
        take = Take(lexicon, token.start, token.end, token.symbol, token.symbol, token.confidence, token.take)
        if token.segment and lexicon == stream:
            take.signal, take.whole = self._spool.keep(token.segment, self.run.raw_facts(stream)), token.segment.whole
            if token.segment.sentence is not token.segment:
                take.sentence = self._sentence(stream, token.segment.sentence)
        if isinstance(token, Concept):
            sides = [part.origin for part in self.ports[stream].facts.parts]
            take.recalled = [each for each in zip(sides, token.partners, strict=False) if each[1] is not None]
            for side, part in zip(sides, token.tokens, strict=False):
                take.parts += self._latest(side, part) if part else []
        return take

    def _sentence(self, stream: str, segment: Segment) -> Take:
        """Two words of one sentence share it."""
        for earlier in self.takes[stream][-1:]:
            if earlier.sentence and earlier.sentence.start == segment.start:
                return earlier.sentence
        return Take(stream, segment.start, segment.end, signal=self._spool.keep(segment, self.run.raw_facts(stream)))

    def _latest(self, stream: str, token: Token) -> list[Take]:
        """The take that was made of a token, if its stream is reported."""
        same = (take for take in reversed(self.takes[stream]) if (take.start, take.end) == (token.start, token.end))
        return list(islice(same, 1))

    def _follow(self, revision: Revision) -> None:
        self.revisions.append(revision)
        change = Change(revision.change, revision.symbol, revision.into, revision.takes)
        for take in self.takes[revision.step]:
            if take.symbol == change.symbol and change.covers(take.number):
                take.symbol = change.into

    def _trace(self, gate: str, block: Level) -> None:
        if gate not in self.traces:
            self.traces[gate] = Trace(self.start, self.end)
        self.traces[gate].add(block)

"""Watching a run for what a report needs beyond its result."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Generic, TypeVar

import numpy as np

from wordbind.data.blocks import Level
from wordbind.data.events import Concept, Symbol, Token
from wordbind.data.item import Item
from wordbind.data.port import Port
from wordbind.dsl.learner import Learner, Weights
from wordbind.runtime.run import Run
from wordbind.runtime.sink import Sink
from wordbind.runtime.source import Source

T = TypeVar("T")

TAKES = 8  # kept of each entry, besides the least certain one
MOMENTS = 200  # kept of a concept learner's history
LEVEL_RATE, LEVEL_ROWS = 40, 80_000  # the most a second, and in all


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


class Takes:
    """Some of a symbol's tokens with their segments: an even sample, and the least certain."""

    def __init__(self) -> None:
        self.sample: Thinned[Token] = Thinned(TAKES)
        self.doubtful: Token | None = None

    def add(self, token: Token) -> None:
        self.sample.offer(lambda: token)
        if self.doubtful is None or token.confidence < self.doubtful.confidence:
            self.doubtful = token

    def __iter__(self) -> Iterator[Token]:
        return iter(sorted(filter(None, {*self.sample.items, self.doubtful}), key=lambda token: token.start))


class Trace:
    """A gate's level and threshold, as the peaks of even bins. Missing data is NaN."""

    def __init__(self, start: float, end: float) -> None:
        self.start, self.rate = start, min(LEVEL_RATE, LEVEL_ROWS / (end - start))
        self.times = start + (np.arange(int((end - start) * self.rate) + 1) + 0.5) / self.rate
        self.level, self.threshold = np.full((2, len(self.times)), np.nan)
        self.quantity = ""

    def add(self, block: Level) -> None:
        bins = ((block.times - self.start) * self.rate).astype(int).clip(0, len(self.times) - 1)
        for peaks, values in zip((self.level, self.threshold), block.values.T, strict=True):
            np.fmax.at(peaks, bins, np.where(np.isfinite(values), values, np.nan))
        self.quantity = block.quantity

    def limits(self) -> tuple[float, float]:
        """A range that shows both, and that a few spikes do not stretch."""
        known = np.concatenate([self.level, self.threshold])
        known = known[np.isfinite(known)]
        low, high = np.percentile(known, [0.1, 99.9]) if len(known) else (0, 1)
        return float(low), float(high + 0.05 * (high - low) + 1e-9)

    def power(self) -> float:
        """Of the scale: a square root where a linear one would press the threshold against zero."""
        low, high = self.limits()
        return 0.5 if low >= 0 and not (self.threshold > 0.05 * high).any() else 1.0


class RunObserver(Sink):
    """Keeps the gates' levels, some takes of each entry, and how the concepts grew, each within a bound."""

    def attach(self, run: Run, source: Source) -> None:
        self.run, self.start, self.end = run, source.start, source.end
        self.traces: dict[str, Trace] = {}
        self.takes: dict[str, dict[Symbol, Takes]] = defaultdict(lambda: defaultdict(Takes))
        self.histories: dict[str, Thinned[tuple[float, Weights]]] = defaultdict(lambda: Thinned(MOMENTS))
        self._seen: dict[str, Counter[tuple[Symbol, int, Symbol]]] = defaultdict(Counter)
        for name, operator in run.operators.items():
            operator.onlookers.append(partial(self._trace, name))

    def open(self, ports: Mapping[str, Port]) -> None:
        self.ports = ports

    def write(self, stream: str, item: Item) -> None:
        if isinstance(item, Concept):
            if item.symbol is not None:
                self._seen[stream].update(
                    (item.symbol, *side) for side in enumerate(item.symbols) if side[1] is not None
                )
            self.histories[stream].offer(lambda: (item.end, self.weights(stream)))
        elif isinstance(item, Token) and item.segment:
            self.takes[stream][item.symbol].add(item)

    def weights(self, stream: str) -> Weights:
        """A concept learner's own tables, or else how often each symbol has come with each concept."""
        step = self.run.operators[stream]
        own = step.weights() if isinstance(step, Learner) else None
        return dict(self._seen[stream]) if own is None else own

    def _trace(self, gate: str, block: Level) -> None:
        if gate not in self.traces:
            self.traces[gate] = Trace(self.start, self.end)
        self.traces[gate].add(block)

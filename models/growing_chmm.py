"""A cascaded HMM that gains a state for each new concept, and a column for each new symbol."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from wordbind.models.arrays import Floats
from wordbind.models.chmm import CHMM, Estimate
from wordbind.models.hmm import HMM, Categorical, MultiCategorical

MOST_CONCEPTS = 256
SLOWEST = 0.05  # the least step, so that a concept still follows a tutor who changes their mind


@dataclass
class GrowingCHMM(CHMM):
    """A pair founds a concept unless one of its symbols is already the likeliest of some concept.

    The plain gradient is 1 / probability, so no one step suits tables of every width. Here it is scaled by the
    probability (the natural gradient), which moves a concept's table some way towards the symbol that was seen.

    >>> memory = GrowingCHMM.empty()
    >>> [memory.learn(word, action).concept for word, action in [(0, 2), (1, 0), (30, 2), (5, 5)]]
    [0, 1, 0, 2]
    """

    lessons: list[float] = field(default_factory=list)
    """How many pairs each concept has had. Its step is one over that, and at least ``step``."""

    @classmethod
    def empty(cls, step: float | None = None, markov: bool = False) -> Self:
        """An HMM must have a state, which the first pair takes for its own."""
        sides = [Categorical(np.ones((1, 1))) for _ in range(2)]
        return cls(HMM(np.ones(1), np.ones((1, 1)), MultiCategorical(sides)), None, step or SLOWEST, markov)

    def learn(self, first: int | None, second: int | None) -> Estimate:
        if first is None or second is None:
            return self.follow(first, second)
        self._widen(0, first)
        self._widen(1, second)
        sides = list(zip(self.model.emission.streams, (first, second), strict=True))
        known = self.lessons and any(symbol in side.probabilities.argmax(axis=1) for side, symbol in sides)
        if not known and len(self.lessons) < MOST_CONCEPTS:
            self._found(first, second)
        estimate = self.estimate(first, second)
        lessons = np.add(self.lessons, estimate.posterior)
        steps = estimate.posterior * np.clip(1 / np.maximum(lessons, 1), self.step, 1)
        for side, symbol in sides:
            side.probabilities *= 1 - steps[:, None]
            side.probabilities[:, symbol] += steps
        self.lessons[:], self.model.start = lessons.tolist(), lessons / lessons.sum()
        if self.markov:
            self.model.floor = 0.5 / len(lessons) ** 2
            self.model.learn([[first, second]], 0.0, state=self._context(), transition_step=0.3 * self.model.floor)
        return estimate

    def merge(self, side: int, symbol: int, into: int) -> bool:
        self._widen(side, into)
        table = self.model.emission.streams[side].probabilities
        table[:, into] += table[:, symbol]
        table[:, symbol] = 0
        return True

    def _widen(self, side: int, symbol: int) -> None:
        table = self.model.emission.streams[side]
        if symbol >= table.parameters:
            table.probabilities = np.pad(table.probabilities, ((0, 0), (0, symbol + 1 - table.parameters)))
            self.context = None

    def _found(self, *pair: int) -> None:
        model, old = self.model, len(self.lessons)
        for side, symbol in zip(model.emission.streams, pair, strict=True):
            side.probabilities = np.vstack([side.probabilities[:old], np.arange(side.parameters) == symbol])
        model.start = _with_one_more(model.start[:old])
        model.transitions = np.array([*map(_with_one_more, model.transitions[:old]), np.full(old + 1, 1 / (old + 1))])
        self.lessons.append(0.0)
        self.context = None


def _with_one_more(distribution: Floats) -> Floats:
    """The newcomer gets an even share."""
    share = 1 / (len(distribution) + 1)
    return np.append(distribution * (1 - share), share)

"""The cascaded HMM of section 3.2: hidden concepts, each of which emits a symbol on two sides."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from wordbind.models.arrays import Floats
from wordbind.models.hmm import HMM, MISSING, Categorical, FilterState, LearningState, MultiCategorical
from wordbind.models.hmm.recursions import safe_log


class Estimate(NamedTuple):
    """Which concept lies behind a pair of symbols."""

    concept: int | None
    """The likeliest (eq. 3.26), or None if there was no symbol to go by."""
    posterior: Floats
    """The probability of each, ``(concepts,)``."""


@dataclass
class CHMM:
    """An associative memory between two lexicons, such as words and actions.

    A symbol that is None, or too large for its side's table, counts as absent.

    >>> memory = CHMM.untrained(concepts=2)
    >>> for word, action in [(0, 2), (1, 0)] * 6:
    ...     _ = memory.learn(word, action)
    >>> memory.recall(first=0), memory.recall(second=0)
    (2, 1)
    """

    model: HMM[MultiCategorical]
    """What has been learned."""
    context: LearningState | None
    """What recent pairs say about the next. It matters only with the Markov link."""
    step: float
    markov: bool

    @classmethod
    def untrained(
        cls,
        concepts: int = 4,
        symbols: int = 10,
        step: float | None = None,
        markov: bool = False,
        floor: float | None = None,
        seed: int = 0,
    ) -> Self:
        """Start with random tables, in which concept m leans towards the first side's symbols m, m + concepts, ...

        The lean says nothing about what goes with what. It gives each concept a symbol of its own to grow from, where
        gradient ascent from merely random tables mostly puts two pairs in one concept.

        The gradient is 1 / probability, so with a long step or a low floor one surprise wipes out a table. They default
        to 0.3 and 0.5 of an even share, 1 / symbols. With ``markov`` it also learns which concept follows which.
        """
        if concepts < 1 or symbols < 1:
            raise ValueError(f"a CHMM needs at least one concept and one symbol, not {concepts} and {symbols}")
        tables = np.random.default_rng(seed).uniform(0.3, 0.6, (2, concepts, symbols))
        tables[0] += 0.6 * (np.arange(symbols) % concepts == np.arange(concepts)[:, None])
        share = 1 / max(symbols, concepts)
        step, floor = 0.3 * share if step is None else step, 0.5 * share if floor is None else floor
        sides = [Categorical(table / table.sum(axis=1, keepdims=True), floor) for table in tables]
        even = np.full((concepts, concepts), 1 / concepts)
        model = HMM(even[0], even, MultiCategorical(sides), floor)
        return cls(model, model.learning_state(), step, markov)

    def estimate(self, first: int | None = None, second: int | None = None) -> Estimate:
        """Say which concept lies behind two symbols, or one, changing nothing."""
        pair = self._pair(first, second)
        prior = self._context().prediction if self.markov else self.model.start
        posterior = np.exp(self.model.filter([pair], FilterState(safe_log(prior))).log_posteriors[0])
        return Estimate(int(posterior.argmax()) if max(pair) != MISSING else None, posterior)

    def learn(self, first: int | None, second: int | None) -> Estimate:
        """Take one RMLE step on a pair, and return the estimate from before it. A lone symbol teaches nothing."""
        return self._advance(first, second, 0.0 if MISSING in self._pair(first, second) else self.step)

    def follow(self, first: int | None, second: int | None) -> Estimate:
        """Estimate, and move the context on to the next pair, without learning."""
        return self._advance(first, second, 0.0)

    def recall(self, first: int | None = None, second: int | None = None) -> int | None:
        """Given a symbol on one side, return its concept's likeliest symbol on the other."""
        if first is not None and second is not None:
            raise ValueError("recall takes a symbol on one side only")
        concept = self.estimate(first, second).concept
        other = self.model.emission.streams[0 if first is None else 1]
        return None if concept is None else int(other.probabilities[concept].argmax())

    def merge(self, side: int, symbol: int, into: int) -> bool:
        """Let a symbol stand in for another of its side, provided that the table has room for that one."""
        table = self.model.emission.streams[side]
        if into >= table.parameters:
            return False
        # Not their sum: two remnants of the random start could outweigh what a concept has learned.
        less, more = np.sort(table.probabilities[:, [symbol, into]]).T
        table.probabilities[:, into], table.probabilities[:, symbol] = more, table.floor
        table.probabilities += (less - table.floor)[:, None] / table.parameters
        return True

    def _advance(self, first: int | None, second: int | None, step: float) -> Estimate:
        estimate = self.estimate(first, second)
        pairs = [self._pair(first, second)]
        if self.markov:
            self.model.learn(pairs, step, state=self._context())
        elif step:
            self.model.learn(pairs, step, transition_step=0.0)
        return estimate

    def _context(self) -> LearningState:
        self.context = self.context or self.model.learning_state()
        return self.context

    def _pair(self, first: int | None, second: int | None) -> list[int]:
        sides = zip((first, second), self.model.emission.streams, strict=True)
        return [symbol if symbol is not None and symbol < side.parameters else MISSING for symbol, side in sides]

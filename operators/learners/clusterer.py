"""The thesis's lexicon."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from wordbind.data.events import Segment, Token
from wordbind.data.facts import Facts
from wordbind.data.notices import Remark
from wordbind.dsl.learner import Learner
from wordbind.dsl.operator import Count, Index, Operator, Positive, learned, running
from wordbind.errors import WordbindError
from wordbind.models.arrays import Floats
from wordbind.models.calibrated import CalibratedPaths, CalibratedWords
from wordbind.models.competitive import CategoricalLexicon, CompetingHMMs, GaussianLexicon
from wordbind.models.hmm import HMM, Categorical, Gaussian, Observations
from wordbind.operators.learners.lexicon import listed, no_room


class HMMClusterer(Operator[Segment, Token], Learner):
    """Algorithm 1: the HMM that scores a segment best names it and learns from it, unless none reaches the threshold.

    Then the segment founds a new entry, or gets None if learning is off. Entries are categorical where the features
    are symbols and Gaussian otherwise. A parameter left at None takes the value that suits phones, or palm positions.

    Args:
        states: Of each left-to-right HMM. With no `threshold`, each is split in two.
        threshold: The least log likelihood a frame that counts as a match. With None each segment sets its own, from
            a new HMM that is fitted to it alone. Phones are then weighed, and `step` and `floor` scale with a path.
        step: Of RMLE.
        first_passes, passes: Of RMLE, over an entry's first segment and over each later one.
        floor: The least probability of a symbol, or the least variance in any direction.
        capacity: The most entries.
        tolerance: With no `threshold`: the nats a frame by which an entry may score less than that new HMM. More is
            allowed to a tutor who varies.
    """

    states: Count = 7
    threshold: float | None = None
    step: Positive | None = None
    first_passes: Index | None = None
    passes: Index | None = None
    floor: Positive | None = None
    capacity: Count = 256
    tolerance: Positive | None = None

    categorical: list[HMM[Categorical]] = learned(list)
    gaussian: list[HMM[Gaussian]] = learned(list)
    symbols: list[int] = learned(list)  # of each HMM; entries that were merged by hand share one
    next_symbol: int = learned(int)
    takes: dict[int, int] = learned(dict)
    shortfalls: list[float] = learned(list)
    warned: bool = running(bool)

    def open(self) -> Facts:
        if self.threshold is not None and self.tolerance is not None:
            raise WordbindError(f"it takes a tolerance or a threshold, not both; set {self.name}.threshold=none")
        columns = len(self.facts.columns) * (2 if self.threshold is None else 1)
        if self.gaussian and self.facts.columns and self.gaussian[0].emission.means.shape[1] != columns:
            how = "with" if self.threshold is None else "without"
            raise WordbindError(f"the model was learned {how} a fixed {self.name}.threshold, and must go on so")
        return self.facts.but(origin=self.name)

    def process(self, segment: Segment) -> Iterator[Token | Remark]:
        lexicon, sequence = self._lexicon(), self._sequence(segment)
        learning = segment.whole and not self.frozen
        winner, score = lexicon.learn(sequence) if learning else lexicon.recognise(sequence)
        if winner == len(self.symbols):
            self.symbols.append(self.next_symbol)
            self.next_symbol += 1
        symbol = None if winner is None else self.symbols[winner]
        if learning and symbol is not None:
            self.takes[symbol] = self.takes.get(symbol, 0) + 1
        elif learning and len(self.symbols) >= self.capacity and not self.warned:
            self.warned = True
            yield no_room(self.name, self.capacity)
        confidence = 0.0 if score is None else (1 + math.tanh((score - lexicon.threshold) / 2)) / 2
        yield Token.of(segment, symbol, confidence)

    def entries(self) -> dict[int, int | None]:
        return dict(self.takes)

    def gaussians(self, symbol: int) -> list[tuple[Floats, Floats]]:
        emissions = (hmm.emission for hmm, its in zip(self.gaussian, self.symbols, strict=False) if its == symbol)
        return [(emission.means, emission.factors) for emission in emissions]

    def merge(self, symbol: int, into: int) -> None:
        """Both HMMs go on competing, under one symbol."""
        self.symbols = [into if each == symbol else each for each in self.symbols]
        self.takes[into] += self.takes.pop(symbol)

    def forget(self, symbol: int) -> None:
        while symbol in self.symbols:
            place = self.symbols.index(symbol)
            del (self.categorical or self.gaussian)[place], self.symbols[place]
        del self.takes[symbol]

    def summary(self) -> list[str]:
        return [listed(self.takes)]

    def _sequence(self, segment: Segment) -> Observations:
        if not self.facts.alphabet:
            return segment.features
        evidence = segment.evidence
        if self.threshold is None and evidence and np.array_equal(evidence.symbols, segment.features):
            return evidence.weights
        return segment.features[:, 0]

    def _lexicon(self) -> CompetingHMMs[Any]:
        given = {name: value for name, value in self.parameters().items() if value is not None}
        if self.facts.alphabet:
            given |= {"models": self.categorical, "symbols": self.facts.alphabet}
        else:
            given |= {"models": self.gaussian}
        if self.threshold is not None:
            return (CategoricalLexicon if self.facts.alphabet else GaussianLexicon)(**given)
        takes = [self.takes[symbol] for symbol in self.symbols]
        given |= {"states": 2 * self.states, "takes": takes, "shortfalls": self.shortfalls}
        return (CalibratedWords if self.facts.alphabet else CalibratedPaths)(**given)

"""Algorithm 1: a lexicon of HMMs that compete for each sequence, and grows when none of them fits."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Generic, NamedTuple

import numpy as np

from wordbind.models.arrays import Floats
from wordbind.models.hmm import (
    HMM,
    MISSING,
    Categorical,
    Gaussian,
    Observations,
    from_histograms,
    from_path,
    score_bank,
)
from wordbind.models.hmm.emission import E
from wordbind.models.hmm.gaussian import present


class Match(NamedTuple):
    """A lexicon's answer."""

    symbol: int | None
    """The entry's index, or None for something unknown."""
    score: float | None
    """The best log likelihood per frame before any learning, or None if there was nothing to compare."""


@dataclass(kw_only=True)
class CompetingHMMs(ABC, Generic[E]):
    """The winner takes the sequence and learns from it; a sequence that fits no entry becomes a new one."""

    threshold: float
    """Theta: the least score (eq. 3.15, nats a frame) that counts as a match."""
    states: int
    step: float
    first_passes: int
    """RMLE passes over the sequence that founds an entry."""
    passes: int
    """RMLE passes over each later one."""
    capacity: int = 256
    """Once there are this many entries, anything new stays unknown."""
    models: list[HMM[E]] = field(default_factory=list)
    """All that has been learned. An entry's index is its symbol."""

    def recognise(self, sequence: Observations) -> Match:
        """Name a sequence (eq. 3.13), changing nothing."""
        return self._match(self._observed(sequence))

    def learn(self, sequence: Observations) -> Match:
        """Name a sequence and train the winner on it, or give it a new symbol."""
        sequence = self._observed(sequence)
        symbol, score = self._match(sequence)
        if symbol is not None:
            self._train(symbol, sequence, self.passes)
        elif np.size(sequence) and len(self.models) < self.capacity:
            symbol = len(self.models)
            self.models.append(self._first_guess(sequence))
            self._train(symbol, sequence, self.first_passes)
        return Match(symbol, score)

    def _match(self, sequence: Observations) -> Match:
        if not (self.models and np.size(sequence)):
            return Match(None, None)
        scores = self._scores(sequence)
        best = int(scores.argmax())
        return Match(best if scores[best] >= self.threshold else None, float(scores[best]))

    def _scores(self, sequence: Observations) -> Floats:
        return score_bank(self.models, sequence)

    def _train(self, symbol: int, sequence: Observations, passes: int) -> None:
        self.models[symbol].learn(sequence, self.step, passes)

    @abstractmethod
    def _observed(self, sequence: Observations) -> Observations:
        """Leave out missing frames, which would count towards the length but not the likelihood."""

    @abstractmethod
    def _first_guess(self, sequence: Observations) -> HMM[E]: ...


@dataclass(kw_only=True)
class CategoricalLexicon(CompetingHMMs[Categorical]):
    """A lexicon of symbol strings ``(frames,)``. The defaults suit words spelled in 14 phones.

    >>> lexicon = CategoricalLexicon(states=2)
    >>> [lexicon.learn(word).symbol for word in ([0, 0, 1, 1], [2, 2, 3, 3], [0, 0, 0, 1, 1])]
    [0, 1, 0]
    """

    threshold: float = -1.8
    states: int = 7
    step: float = 0.001
    first_passes: int = 60
    passes: int = 20
    symbols: int = 14
    floor: float = 0.005
    """The least probability of a symbol in any state."""

    def _observed(self, sequence: Observations) -> Observations:
        symbols = np.asarray(sequence)
        return symbols[symbols != MISSING] if symbols.ndim == 1 else symbols

    def _first_guess(self, sequence: Observations) -> HMM[Categorical]:
        return from_histograms(sequence, self.states, self.symbols, self.floor)


@dataclass(kw_only=True)
class GaussianLexicon(CompetingHMMs[Gaussian]):
    """A lexicon of paths ``(frames, d)``. The defaults suit palm positions in metres, in gestures of about 0.4 m."""

    threshold: float = 4.2
    states: int = 5
    step: float = 1e-5
    """In squared units of the observations, like ``floor``."""
    first_passes: int = 10
    passes: int = 5
    floor: float = 7e-4
    """Chi of eq. 4.2: the least variance in any direction."""
    diagonal: bool = False

    def _observed(self, sequence: Observations) -> Observations:
        frames = np.asarray(sequence, np.float64)
        return frames[present(frames)] if frames.ndim == 2 else frames

    def _first_guess(self, sequence: Observations) -> HMM[Gaussian]:
        return from_path(sequence, self.states, self.floor, self.diagonal)

"""Algorithm 1 with a threshold that each sequence sets for itself.

How well any HMM can fit a sequence depends on the sequence: on how many sounds a word has and how clearly it was
said, or on how large a gesture is. So each one is first fitted by a new HMM of its own, and the threshold lies a
little below that HMM's score. The difference is a log likelihood ratio, and has no units.
"""

from dataclasses import dataclass, field

import numpy as np

from wordbind.models.arrays import Floats
from wordbind.models.competitive import CategoricalLexicon, CompetingHMMs, GaussianLexicon, Match
from wordbind.models.hmm import HMM, Categorical, Gaussian, Observations, from_slices, score_bank
from wordbind.models.hmm.emission import E

SLOWEST = 8  # an entry's step stops falling after this many takes, so that it still follows its tutor
RECENT = 32
TRANSITION_STEP = 0.001
GUESS = 0.4  # of a symbol that comes without evidence is shared out among them all
USUAL_SIZE = 0.03  # m^2: the variance of a gesture that spans about 0.4 m


@dataclass(kw_only=True)
class Calibrated(CompetingHMMs[E]):
    """Scores, and the threshold, are relative to the score of the sequence's own HMM."""

    threshold: float = field(init=False)
    tolerance: float
    """Nats a frame by which a match may fall short of that score, for a tutor who never varies."""
    usual: float
    """The shortfall of a middling tutor's matches, which stands in until there are some."""
    allowance: float
    """So many times this tutor's mean shortfall is added to the tolerance."""
    takes: list[int] = field(default_factory=list)
    """How many sequences each entry has had."""
    shortfalls: list[float] = field(default_factory=list)
    """By how much the latest matches did fall short."""

    def __post_init__(self) -> None:
        self.threshold = -self._margin()

    def learn(self, sequence: Observations) -> Match:
        entries, match = len(self.models), super().learn(sequence)
        if match.symbol is not None and match.score is not None and match.symbol < entries:
            self.shortfalls[:] = [*self.shortfalls, -match.score][-RECENT:]
        self.threshold = -self._margin()
        return match

    def _margin(self) -> float:
        """Allow more to a tutor who varies more, within a bound: wrong matches would otherwise widen it for ever."""
        mean = (sum(self.shortfalls) + 2 * self.usual) / (len(self.shortfalls) + 2)
        return self.tolerance + self.allowance * min(max(mean, 0), 2 * self.usual)

    def _scores(self, sequence: Observations) -> Floats:
        scores = score_bank([*self.models, self._first_guess(sequence)], sequence, to_the_end=True)
        return np.asarray(scores[:-1] - scores[-1])

    def _train(self, symbol: int, sequence: Observations, passes: int) -> None:
        """A step that falls with the takes makes an entry their average, and not a copy of the latest."""
        if symbol == len(self.takes):
            self.takes.append(0)
        self.takes[symbol] += 1
        model, share = self.models[symbol], 1 / min(self.takes[symbol], SLOWEST)
        if passes:
            model.learn(sequence, share * self._step(model), passes, transition_step=share * TRANSITION_STEP)

    def _step(self, model: HMM[E]) -> float:
        return self.step

    def _stretched(self, frames: Floats) -> Floats:
        """Repeat the frames of a sequence that is too short to pass through every state."""
        return np.repeat(frames, 1 + self.states // max(len(frames), 1), axis=0)


@dataclass(kw_only=True)
class CalibratedWords(Calibrated[Categorical], CategoricalLexicon):
    """A lexicon of evidence ``(frames, symbols)``, whose rows sum to 1, or of plain symbols ``(frames,)``.

    >>> lexicon = CalibratedWords(states=2)
    >>> [lexicon.learn(word).symbol for word in ([0, 0, 1, 1], [2, 2, 3, 3], [0, 0, 0, 1, 1])]
    [0, 1, 0]
    """

    tolerance: float = 0.27
    usual: float = 0.1
    allowance: float = 1.2
    states: int = 14
    step: float = 0.05
    first_passes: int = 0
    passes: int = 1

    def _margin(self) -> float:
        """Phones that were primed on few words are fine enough to tell their takes apart; many words lie close."""
        entries = max(len(self.models), 1)
        return float(super()._margin() * min(1, 12 / entries) ** 0.2 + 0.25 / entries**2)

    def _observed(self, sequence: Observations) -> Floats:
        frames = np.asarray(super()._observed(sequence))
        if frames.ndim == 1:
            frames = (1 - GUESS) * np.eye(self.symbols)[frames.astype(int)] + GUESS / self.symbols
        return self._stretched(frames)

    def _first_guess(self, sequence: Observations) -> HMM[Categorical]:
        even = np.full((self.states, self.symbols), 1 / self.symbols)
        return from_slices(Categorical(even, self.floor), sequence)


@dataclass(kw_only=True)
class CalibratedPaths(Calibrated[Gaussian], GaussianLexicon):
    """A lexicon of paths ``(frames, d)`` in any unit. Its HMMs have ``2 d`` columns: position, then velocity.

    ``step`` and ``floor`` are given for a path of the usual size, and are scaled by the size of an entry's first.
    """

    tolerance: float = 0.9
    usual: float = 0.5
    allowance: float = 2.4
    states: int = 10
    step: float = 2e-5
    first_passes: int = 0
    passes: int = 1

    def _observed(self, sequence: Observations) -> Floats:
        """Beside each position, how far the path goes in the tenth of its time around it."""
        path = self._stretched(np.asarray(super()._observed(sequence)))
        frames, reach = np.arange(len(path)), max(1, round(len(path) / 20))
        return np.hstack([path, path.take(frames + reach, 0, mode="clip") - path.take(frames - reach, 0, mode="clip")])

    def _first_guess(self, sequence: Observations) -> HMM[Gaussian]:
        frames = np.asarray(sequence)
        size, columns = max(float(frames.var(axis=0).sum()), 1e-12), frames.shape[1]
        factors = np.tile(np.eye(columns), (self.states, 1, 1))
        blank = Gaussian(np.zeros((self.states, columns)), factors, self.diagonal, self.floor * size / USUAL_SIZE)
        return from_slices(blank, frames)

    def _step(self, model: HMM[Gaussian]) -> float:
        return self.step * model.emission.floor / self.floor

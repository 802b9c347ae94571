"""What a lexicon knows of one word or movement."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordbind.models.arrays import Floats, Singles
from wordbind.models.signal.pacing import FRAMES, pace

if TYPE_CHECKING:
    from wordbind.models.hmm import HMM, Gaussian


@dataclass
class Take:
    """One remembered occurrence."""

    number: int
    """How many takes the lexicon had learned from before it."""
    frames: Singles
    """Its features, `(FRAMES, d)`."""
    raw: NDArray[Any] | None
    """The signal behind them."""
    called: int
    """The symbol that it was given at the time."""
    paired: bool = False
    """Whether it came together with a symbol of another stream."""


@dataclass
class Entry:
    """A symbol and its takes, the most typical first: the one with the least mean distance to the others."""

    symbol: int
    name: str | None
    heard: int
    takes: list[Take] = field(repr=False)

    @property
    def typical(self) -> Take:
        return self.takes[0]

    def signals(self) -> list[Floats]:
        """The raw signal of each take that has one."""
        return [take.raw.astype(np.float64) for take in self.takes if take.raw is not None]

    def hmm(self, states: int = FRAMES // 2, iterations: int = 5) -> HMM[Gaussian]:
        """The entry as a left-to-right HMM over its frames: the typical take, refitted to all by Baum-Welch."""
        from wordbind.models.hmm import Gaussian, baum_welch  # no replay needs these
        from wordbind.models.hmm.initial import left_to_right

        frames = self.typical.frames.astype(np.float64)
        means = pace(frames, np.ones(FRAMES), states)
        # A state must at least reach to its neighbours, however few takes it has seen.
        floor = max(float(np.mean(np.diff(means, axis=0, prepend=means[:1]) ** 2)) / 4, 1e-12)
        emission = Gaussian.from_covariances(means, np.full_like(means, 4 * floor), floor)
        model = left_to_right(emission, stay=max(0.1, 1 - states / FRAMES))
        baum_welch(model, [take.frames for take in self.takes if take.frames.shape == frames.shape], iterations)
        return model


@dataclass
class Excerpts:
    """The takes of a pattern that was found inside longer segments, by their lesson, the most typical first.

    Whatever found them also recognises them, so they are in no group, and are compared with no other takes.
    """

    symbol: int
    takes: dict[int, Take] = field(default_factory=dict)


class Change(NamedTuple):
    """`symbol` was merged `into` another, had `takes` split off, moved `into` another or dropped, or was retired.

    Takes that are moved into None were dropped.
    """

    change: Literal["merge", "split", "move", "drop", "retire"]
    symbol: int
    into: int | None = None
    takes: tuple[int, ...] = ()

    def covers(self, take: int | None) -> bool:
        """Whether a take of `symbol` is affected."""
        return self.change in ("merge", "retire") or take in self.takes


class Answer(NamedTuple):
    """What a take is. The confidence is that in the symbol; with None, that in the nearest entry, so at most 0.5."""

    symbol: int | None
    confidence: float
    take: int | None = None
    changes: tuple[Change, ...] = ()

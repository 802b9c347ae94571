"""Ways to compare takes, and the one scale on which the lexicon judges them all."""

import math
from collections.abc import Callable
from typing import Protocol

import numpy as np

from wordbind.models.arrays import Floats, Singles

IDENTICAL = -9.0  # distances level off here, so that copies of one recording look like good repetitions
UNRELATED = -1.5  # and stop here: beyond chance, farther says nothing more

Comparison = Callable[[Singles, Singles], float]
"""A user's metric. It takes two takes of shape `(FRAMES, d)`, and gives 0 for copies and about 1 for unrelated ones."""


class Metric(Protocol):
    """Holds takes, each of shape `(FRAMES, d)`, in numbered slots."""

    def put(self, slot: int, frames: Singles) -> None: ...

    def ratios(self, frames: Singles, slots: int) -> Singles:
        """The squared distance to each of the first so many slots, as a share of that between unrelated takes.

        The last of the slots has been put. What is given for an empty one does not matter.
        """


def standardised(ratios: Singles, dimensions: float) -> Singles:
    """z = sqrt(d / 2) log(ratio), which is how many standard deviations closer than chance two takes are.

    Unrelated takes with d independent features give log(ratio) = 0 with a standard deviation of about sqrt(2 / d).
    So z has no unit, and means the same for speech, motion and images.
    """
    closeness = np.minimum(ratios, 1) ** math.sqrt(dimensions / 2)
    z: Singles = np.log(np.minimum(closeness + math.exp(IDENTICAL), math.exp(UNRELATED)))
    return z


class Means:
    """The metric for features that do not change over time: the squared distance of the takes' means, over `chance`."""

    def __init__(self, chance: float) -> None:
        self.chance = chance
        self.means: Floats = np.zeros((0, 1))

    def put(self, slot: int, frames: Singles) -> None:
        if slot >= len(self.means):
            self.means = np.pad(self.means, ((0, slot + 1), (0, frames.shape[1] - self.means.shape[1])))
        self.means[slot] = frames.mean(axis=0, dtype=np.float64)

    def ratios(self, frames: Singles, slots: int) -> Singles:
        apart = self.means[:slots] - frames.mean(axis=0, dtype=np.float64)
        return np.asarray(np.minimum(np.einsum("nd,nd->n", apart, apart) / self.chance, 1), np.float32)


class Pairwise:
    """A user's function as a metric."""

    def __init__(self, compare: Comparison) -> None:
        self.compare = compare
        self.takes: dict[int, Singles] = {}

    def put(self, slot: int, frames: Singles) -> None:
        self.takes[slot] = frames

    def ratios(self, frames: Singles, slots: int) -> Singles:
        ratios = np.ones(slots, np.float32)
        for slot in self.takes.keys() & range(slots):
            ratios[slot] = self.compare(frames, self.takes[slot])
        if not (ratios > -1e-5).all():  # rounding may take a cosine distance just under 0
            raise ValueError(f"a metric must give a number from 0 up, not {ratios.min():g}")
        return np.maximum(ratios, 0)

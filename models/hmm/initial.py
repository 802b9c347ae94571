"""First guesses at a model, for RMLE or Baum-Welch to improve."""

import numpy as np

from wordbind.models.arrays import Floats, Ints
from wordbind.models.hmm.categorical import Categorical
from wordbind.models.hmm.emission import E, Observations
from wordbind.models.hmm.gaussian import Gaussian, present
from wordbind.models.hmm.model import HMM


def from_histograms(
    sequence: Observations, states: int, symbols: int, floor: float = 1e-4, stay: float = 0.9
) -> HMM[Categorical]:
    """Build a left-to-right model from the symbol histograms of equal slices of one example.

    >>> from_histograms([0, 0, 1, 2], states=2, symbols=3, floor=0.02).emission.probabilities
    array([[0.96, 0.02, 0.02],
           [0.02, 0.49, 0.49]])
    """
    _check_states(states)
    emission = Categorical(np.full((states, symbols), 1 / symbols), floor)
    observed = emission.symbols(sequence)
    # A sequence with fewer frames than states is stretched, so that no slice is empty.
    observed = np.repeat(observed, states if len(observed) < states else 1)
    return from_slices(emission, observed, stay)


def from_slices(emission: E, sequence: Observations, stay: float | None = None) -> HMM[E]:
    """Build a left-to-right model by fitting each state to an equal slice of one example, by default at its pace."""
    states, frames = emission.states, len(np.asarray(sequence))
    emission.refit(sequence, np.eye(states)[np.arange(frames) * states // max(frames, 1)])
    return left_to_right(emission, max(0.5, 1 - states / frames) if stay is None else stay)


def from_path(
    sequence: Observations, states: int, floor: float = 1e-6, diagonal: bool = False, stay: float = 0.9
) -> HMM[Gaussian]:
    """Build a left-to-right model from one example ``(frames, d)``, by k-means from the midpoints of equal slices."""
    frames = _usable(sequence, states)
    midpoints = (2 * np.arange(states) + 1) * len(frames) // (2 * states)
    return left_to_right(_k_means(frames, frames[midpoints], floor, diagonal), stay)


def from_clusters(
    observations: Observations,
    states: int,
    floor: float = 1e-6,
    diagonal: bool = False,
    stay: float = 0.9,
    seed: int = 0,
) -> HMM[Gaussian]:
    """Build a fully connected model from frames ``(frames, d)`` in any order, by k-means++."""
    frames, rng = _usable(observations, states), np.random.default_rng(seed)
    centres, distances = [], np.full(len(frames), np.inf)
    for _ in range(states):
        odds = distances / distances.sum() if 0 < distances.sum() < np.inf else None
        centres.append(frames[rng.choice(len(frames), p=odds)])
        distances = np.minimum(distances, ((frames - centres[-1]) ** 2).sum(axis=1))
    transitions = stay * np.eye(states) + (1 - stay) / states
    return HMM(np.full(states, 1 / states), transitions, _k_means(frames, np.array(centres), floor, diagonal))


def left_to_right(emission: E, stay: float) -> HMM[E]:
    """Start in the first state, and at each frame stay with this probability or go on to the next."""
    transitions = stay * np.eye(emission.states) + (1 - stay) * np.eye(emission.states, k=1)
    transitions[-1, -1] = 1
    return HMM(np.eye(emission.states)[0], transitions, emission)


def _k_means(frames: Floats, centres: Floats, floor: float, diagonal: bool, iterations: int = 20) -> Gaussian:
    """Fit a Gaussian to each of Lloyd's clusters. One that ends up empty keeps its centre, at the least variance."""
    states, size = centres.shape
    nearest: Ints = np.full(len(frames), -1)
    for _ in range(iterations):
        previous = nearest
        nearest = ((centres**2).sum(axis=1) - 2 * np.einsum("ti,ki->tk", frames, centres)).argmin(axis=1)
        if (nearest == previous).all():
            break
        counts = np.bincount(nearest, minlength=states)[:, None]
        sums = np.column_stack([np.bincount(nearest, column, states) for column in frames.T])
        np.divide(sums, counts, out=centres, where=counts > 0)
    emission = Gaussian.from_covariances(centres, np.zeros((states, size) if diagonal else (states, size, size)), floor)
    emission.refit(frames, np.eye(states)[nearest])
    return emission


def _usable(observations: Observations, states: int) -> Floats:
    _check_states(states)
    frames = np.asarray(observations, np.float64)
    if frames.ndim != 2 or not present(frames).any():
        raise ValueError(f"expected (frames, d) with at least one finite frame, got shape {frames.shape}")
    return frames[present(frames)]


def _check_states(states: int) -> None:
    if states < 1:
        raise ValueError(f"a model needs at least one state, not {states}")

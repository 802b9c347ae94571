"""Gaussian emissions, with full or diagonal covariance."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from wordbind.models.arrays import Floats, Ints
from wordbind.models.compiled import fast_kernel
from wordbind.models.hmm.covariance import keep_above
from wordbind.models.hmm.emission import Observations
from wordbind.models.hmm.rmle import Chain, advance, restart

FARTHEST = 1e12  # squared Mahalanobis distances stop here, so that densities and gradients stay finite
LARGEST = 1e100  # a coordinate beyond this could not be squared and summed
BLOCK = 64  # frames whose densities are computed side by side


@dataclass
class Gaussian:
    """One normal distribution a state (eq. 3.3). Observations are ``(frames, d)``.

    A frame that holds NaN or infinity counts as missing: it is equally likely in every state, and teaches nothing.

    >>> emission = Gaussian.from_covariances([[0.0, 0.0]], [[[1.0, 0.0], [0.0, 0.0]]], floor=0.01)
    >>> emission.covariances.round(3).tolist()
    [[[1.0, 0.0], [0.0, 0.01]]]
    """

    means: Floats
    """``(states, d)``."""
    factors: Floats
    """Lower Cholesky factors L of the covariances ``L L'``, ``(states, d, d)``. RMLE steps these."""
    diagonal: bool = False
    """Whether the factors are diagonal, and stay so."""
    floor: float = 1e-6
    """Learning keeps the variance in every direction at or above this: chi of eq. 4.2, in squared units."""

    def __post_init__(self) -> None:
        self.means = np.array(self.means, np.float64, order="C")
        self.factors = np.array(self.factors, np.float64, order="C")
        if self.means.ndim != 2 or self.factors.shape != (*self.means.shape, self.means.shape[1]):
            raise ValueError(
                f"means must be (states, d) and factors (states, d, d), not {self.means.shape} and {self.factors.shape}"
            )
        if not (np.isfinite(self.means).all() and np.isfinite(self.factors).all()):
            raise ValueError("means and factors must be finite")
        stray = np.triu(self.factors, 1).any() or (self.diagonal and np.tril(self.factors, -1).any())
        if stray or (self.factors.diagonal(axis1=1, axis2=2) <= 0).any():
            raise ValueError(f"factors must be {'diagonal' if self.diagonal else 'lower triangular'}, with pivots > 0")
        if not 0 < self.floor < math.inf:
            raise ValueError(f"the variance floor must be positive, not {self.floor}")

    @classmethod
    def from_covariances(cls, means: Observations, covariances: Observations, floor: float = 1e-6) -> Self:
        """Build from covariances ``(states, d, d)``, or variances ``(states, d)`` for a diagonal model, floored."""
        spread = np.asarray(covariances, np.float64)
        diagonal = spread.ndim == 2
        if diagonal:
            spread = spread[:, :, None] * np.eye(spread.shape[1])
        return cls(np.asarray(means, np.float64), _floored_factors(spread, floor, diagonal), diagonal, floor)

    @property
    def covariances(self) -> Floats:
        """``(states, d, d)``."""
        return self.factors @ self.factors.transpose(0, 2, 1)

    @property
    def states(self) -> int:
        return len(self.means)

    @property
    def parameters(self) -> int:
        size = int(self.means.shape[1])
        return size + (size if self.diagonal else size * (size + 1) // 2)

    def frames(self, observations: Observations) -> Floats:
        """Return the observations as checked frames."""
        frames = np.array(observations, np.float64, order="C")
        if frames.ndim != 2 or frames.shape[1] != self.means.shape[1]:
            raise ValueError(f"expected observations of shape (frames, {self.means.shape[1]}), got {frames.shape}")
        return frames

    def log_densities(self, observations: Observations) -> Floats:
        frames = self.frames(observations)
        logs = np.empty((len(frames), self.states))
        log_densities(self.means, self.factors, self.diagonal, frames, logs)
        return logs

    def sample(self, path: Ints, rng: np.random.Generator) -> Floats:
        noise = rng.standard_normal((len(path), self.means.shape[1]))
        return np.asarray(self.means[path] + np.einsum("tij,tj->ti", self.factors[path], noise))

    def refit(self, observations: Observations, weights: Floats) -> None:
        frames = self.frames(observations)
        frames, weights = frames[present(frames)], weights[present(frames)]
        states = np.flatnonzero(weights.sum(axis=0) > 0)
        self.means[states], covariances = _moments(frames, np.array(weights.T[states], np.float64, order="C"))
        self.factors[states] = _floored_factors(covariances, self.floor, self.diagonal)

    def learn(self, observations: Observations, chain: Chain, step: float, passes: int) -> None:
        frames = self.frames(observations)
        _learn(self.means, self.factors, self.diagonal, float(self.floor), frames, present(frames), chain, step, passes)


def present(frames: Floats) -> NDArray[np.bool_]:
    """Return which frames are not missing."""
    return np.asarray((np.abs(frames) < LARGEST).all(axis=1))


@fast_kernel
def _moments(frames: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The mean and the covariance under each row of weights ``(states, frames)``."""
    size = frames.shape[1]
    means, covariances = np.zeros((len(weights), size)), np.zeros((len(weights), size, size))
    for state in range(len(weights)):
        shares, mean = weights[state] / weights[state].sum(), means[state]
        for t in np.flatnonzero(shares):
            for i in range(size):
                mean[i] += shares[t] * frames[t, i]
        for t in np.flatnonzero(shares):
            for i in range(size):
                for j in range(size):
                    covariances[state, i, j] += shares[t] * (frames[t, i] - mean[i]) * (frames[t, j] - mean[j])
    return means, covariances


def _floored_factors(covariances: Floats, floor: float, diagonal: bool) -> Floats:
    """Apply eq. 4.1 and 4.2, and return Cholesky factors."""
    if not floor > 0:
        raise ValueError(f"the variance floor must be positive, not {floor}")
    if diagonal:
        return np.asarray(np.sqrt(np.maximum(covariances, floor)) * np.eye(covariances.shape[1]))
    values, vectors = np.linalg.eigh(covariances)
    # Cholesky's method fails in double precision if the eigenvalues span much more than this.
    values = np.maximum(values, np.maximum(floor, 1e-13 * values[:, -1:]))
    return np.asarray(np.linalg.cholesky(vectors * values[:, None, :] @ vectors.transpose(0, 2, 1)), np.float64)


@fast_kernel
def log_densities(means: Floats, factors: Floats, diagonal: bool, frames: Floats, logs: Floats) -> None:
    """Write ``log f = -|z|^2 / 2 - log det L - d log(2 pi) / 2``, where ``L z = y - mean``.

    Frames go in blocks of a fixed size, one to a SIMD lane, so a frame's bits do not depend on its neighbours.
    """
    states, size = means.shape
    y, z = np.zeros((size + 1, BLOCK)), np.zeros((size + 1, BLOCK))  # the last rows: presence, and |z|^2
    for first in range(0, len(frames), BLOCK):
        count = min(BLOCK, len(frames) - first)
        for t in range(count):
            y[size, t] = 1.0
            for i in range(size):
                y[i, t] = frames[first + t, i]
                if not abs(y[i, t]) < LARGEST:
                    y[size, t] = 0.0
        for state in range(states):
            constant = -0.5 * size * math.log(2 * math.pi)
            for t in range(BLOCK):
                z[size, t] = 0.0
            for i in range(size):
                mean, inverse = means[state, i], 1 / factors[state, i, i]
                constant += math.log(inverse)
                for t in range(BLOCK):
                    z[i, t] = (y[i, t] - mean) * inverse
                for k in range(0 if diagonal else i):
                    weight = factors[state, i, k] * inverse
                    for t in range(BLOCK):
                        z[i, t] -= weight * z[k, t]
                for t in range(BLOCK):
                    z[size, t] += z[i, t] * z[i, t]
            for t in range(count):
                distance = z[size, t] if z[size, t] < FARTHEST else FARTHEST
                logs[first + t, state] = constant - 0.5 * distance if y[size, t] else 0.0


@fast_kernel
def _learn(
    means: Floats,
    factors: Floats,
    diagonal: bool,
    floor: float,
    frames: Floats,
    seen: NDArray[np.bool_],
    chain: Chain,
    step: float,
    passes: int,
) -> None:
    """Run RMLE. A state's parameters are its mean, then the free entries of its factor row by row.

    With ``L z = y - mean`` and ``L' v = z``: ``dlog f/dmean = v`` and ``dlog f/dL_ij = v_i z_j - [i = j] / L_ii``.
    """
    densities, slopes, score, prediction = chain.densities, chain.slopes, chain.score, chain.prediction
    states, size = means.shape
    width = slopes.shape[1]
    z, inverse, work = np.empty(size), np.empty(size), np.empty((2, size, size))
    for lap in range(passes):
        if lap:
            restart(chain)
        for t in range(len(frames)):
            peak = -np.inf
            for state in range(states):
                if prediction[state] == 0:
                    continue
                distance, height, log_height = 0.0, 1.0, 0.0
                for i in range(size):
                    total = frames[t, i] - means[state, i]
                    for k in range(0 if diagonal else i):
                        total -= factors[state, i, k] * z[k]
                    inverse[i] = 1 / factors[state, i, i]
                    z[i] = total * inverse[i]
                    distance += z[i] * z[i]
                    height *= inverse[i]
                    if i % 8 == 7 or i == size - 1:  # few logarithms, but enough that the product stays in range
                        height, log_height = 1.0, log_height + math.log(min(max(height, 1e-300), 1e300))
                if not distance < FARTHEST:
                    distance = FARTHEST
                    for k in range(width):
                        slopes[state, k] = 0.0
                else:
                    column = width
                    for i in range(size - 1, -1, -1):
                        total = z[i]
                        for k in range(size if diagonal else i + 1, size):
                            total -= factors[state, k, i] * slopes[state, k]
                        v = slopes[state, i] = total * inverse[i]
                        for k in range(i, i - 1 if diagonal else -1, -1):
                            column -= 1
                            slopes[state, column] = v * z[k] - (inverse[i] if k == i else 0.0)
                densities[state] = log_height - 0.5 * distance if seen[t] else 0.0
                peak = max(peak, densities[state])
            for state in range(states):
                densities[state] = math.exp(densities[state] - peak) if prediction[state] else 0.0
            advance(chain)
            if step == 0 or not seen[t]:
                continue
            for state in range(states):
                column, moved = state * width + size, False
                for i in range(size):
                    means[state, i] += step * score[state * width + i]
                    for k in range(i if diagonal else 0, i + 1):
                        before = factors[state, i, k]
                        factors[state, i, k] += step * score[column]
                        moved |= factors[state, i, k] != before
                        column += 1
                    if diagonal:
                        factors[state, i, i] = max(factors[state, i, i], math.sqrt(floor))
                if moved and not diagonal:
                    keep_above(factors, state, floor, work)

"""How far one take is from each of many, once they are aligned in time."""

import math

import numpy as np

from wordbind.models.arrays import Floats, Singles
from wordbind.models.compiled import fast_kernel, kernel, mean
from wordbind.models.signal.pacing import FRAMES, pace

VECTOR = 16  # values in the widest SIMD register
LANES = 17 * VECTOR  # takes that are aligned side by side; with a power of two, their rows would collide in the cache
STRIDE = 7  # features to a pass over the lanes, so that their running sums are seldom loaded and stored
BAND = FRAMES // 3  # frames by which one take may run ahead of the other
STALL = 0.1  # the cost of a step that only one take makes, as a share of the two takes' variance


def as_frames(features: Floats) -> Singles:
    """Features `(rows, d)` as the `(FRAMES, d)` that a lexicon holds."""
    rows = np.asarray(features)
    if rows.ndim != 2 or not rows.size or not np.isfinite(rows).all():
        raise ValueError(f"features must be finite and of shape (frames, columns), not {rows.shape}")
    if len(rows) != FRAMES:
        rows = pace(np.array(rows, np.float64, order="C"), np.ones(len(rows)), FRAMES)
    return np.array(rows, np.float32, order="C")


class Warping:
    """The metric for features that change over time.

    It is the mean squared difference of two takes' frames along their best alignment, over the sum of the takes'
    variances and `chance`. The takes are laid out for comparing a new one with them all at once.
    """

    def __init__(self, chance: float = 0.0) -> None:
        self.chance = chance
        self.blocks: list[tuple[Singles, Singles]] = []

    def put(self, slot: int, frames: Singles) -> None:
        passes, variance = _prepared(frames)
        while slot >= LANES * len(self.blocks):
            self.blocks.append((_aligned_zeros((*passes.shape[:2], STRIDE * LANES)), np.zeros(LANES, np.float32)))
        takes, variances = self.blocks[slot // LANES]
        takes[..., slot % LANES :: LANES], variances[slot % LANES] = passes, variance + self.chance

    def ratios(self, frames: Singles, slots: int) -> Singles:
        passes, variance = _prepared(frames)
        costs = np.empty(slots + -slots % VECTOR, np.float32)
        for first in range(0, slots, LANES):
            _align(passes, variance, *self.blocks[first // LANES], costs[first : first + LANES])
        return costs[:slots]


def _aligned_zeros(shape: tuple[int, ...]) -> Singles:
    """Starting on a cache line, so that no SIMD load straddles two."""
    spare = np.zeros(math.prod(shape) + VECTOR, np.float32)
    return spare[-spare.ctypes.data % 64 // 4 :][: math.prod(shape)].reshape(shape)


@kernel
def _prepared(frames: Singles) -> tuple[Singles, float]:
    """The frames as `(FRAMES, passes, STRIDE)`, filled up with zeros, and their variance."""
    passes = np.zeros((FRAMES, -(-frames.shape[1] // STRIDE), STRIDE), np.float32)
    variance = 1e-20
    for column in range(frames.shape[1]):
        centre = mean(frames[:, column])
        for i in range(FRAMES):
            passes[i, column // STRIDE, column % STRIDE] = frames[i, column]
            variance += (frames[i, column] - centre) ** 2 / FRAMES
    return passes, variance


@fast_kernel
def _align(x: Singles, variance: float, takes: Singles, variances: Singles, out: Singles) -> None:
    """Dynamic time warping in which every path has the same weight: a step by both takes counts twice.

    Indices are unsigned, so that none is checked for being negative.
    """
    lanes = range(len(out))
    totals = np.empty((2, FRAMES + 1, LANES), np.float32)
    costs, stall = np.empty((FRAMES + 1, LANES), np.float32), np.empty(LANES, np.float32)
    totals[:, :, : len(out)] = np.inf
    for n in lanes:
        totals[0, 0, n], stall[n] = 0, STALL * (variance + variances[n])
    for j in range(FRAMES):
        before, now = totals[j % 2], totals[1 - j % 2]
        first, end = np.uint64(max(0, j - BAND)), np.uint64(min(FRAMES, j + BAND + 1))
        now[first] = np.inf
        for i in range(first, end + np.uint64(1)):
            for n in lanes:
                costs[i, n] = 0
        for part in range(x.shape[1]):
            y = takes[j, part]
            for i in range(first, end, np.uint64(2)):  # two frames to each load of the takes, which is what costs time
                later = i + np.uint64(1)
                one, two = x[i, part], x[min(later, np.uint64(FRAMES - 1)), part]
                cost, next_cost = costs[i], costs[later]
                for n in lanes:
                    total, next_total = cost[n], next_cost[n]
                    for k in range(STRIDE):
                        total += (one[k] - y[k * LANES + n]) ** 2
                        next_total += (two[k] - y[k * LANES + n]) ** 2
                    cost[n], next_cost[n] = total, next_total
        for i in range(first, end):
            after, cost = i + np.uint64(1), costs[i]
            for n in lanes:
                stalled = min(before[after, n], now[i, n]) + stall[n]
                now[after, n] = min(before[i, n] + cost[n], stalled) + cost[n]
    for n in lanes:
        out[n] = totals[FRAMES % 2, FRAMES, n] / (2 * FRAMES * (variance + variances[n]))

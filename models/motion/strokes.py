"""Features of a hand's path that change little with its tempo, and on request with its place, size or direction."""

import math

import numpy as np

from wordbind.models.arrays import Floats
from wordbind.models.compiled import kernel, mean
from wordbind.models.signal.filters import centred
from wordbind.models.signal.pacing import FRAMES, pace

HEADING = 1.5  # the weight of the direction of travel, beside that of the position
PAUSE = 0.03  # the share of the usual speed at which a row has half the weight
STANDARD_SIZE = 0.1  # metres
STILL = 1e-12  # metres


def strokes(path: Floats, velocity_taps: Floats) -> Floats:
    """Shape `(rows, d)` to `(FRAMES, 2 d)`: the place, and the direction of travel times the path's size.

    Pauses get no frames. Otherwise the spacing follows time more than distance, so that slow, careful stretches count.
    """
    rows = np.concatenate([path, centred(path, velocity_taps)], axis=1)
    frames = pace(rows, _to_headings(rows), FRAMES)
    frames[:, path.shape[1] :] *= HEADING * _size(frames)
    return frames


def standardised(frames: Floats, position: bool, scale: bool, rotation: bool) -> Floats:
    """Take the chosen properties out of `strokes`. Where position counts, the start stays where it is."""
    places, _ = np.hsplit(frames, 2)
    pivot = np.append(places.mean(axis=0) if position else places[0], np.zeros(places.shape[1]))
    local = frames - pivot
    if scale:
        local *= STANDARD_SIZE / _size(frames)
    if rotation:
        local = np.einsum("tvi,ij->tvj", local.reshape(-1, 2, 3), _upright(places)).reshape(-1, 6)
    return local if position else local + pivot


@kernel
def _to_headings(rows: Floats) -> Floats:
    """Scale the velocities in the second half of the columns to unit length, and give each row's weight."""
    speeds, total, squares = np.empty(len(rows)), 0.0, 0.0
    for t, row in enumerate(rows):
        square = 0.0
        for axis in range(len(row) // 2, len(row)):
            square += row[axis] ** 2
        speeds[t] = speed = math.sqrt(square) + STILL
        for axis in range(len(row) // 2, len(row)):
            row[axis] /= speed
        total, squares = total + speed, squares + speed**2
    weights = np.empty(len(rows))
    for t, speed in enumerate(speeds):
        weights[t] = speed / (speed + PAUSE * squares / total) * math.sqrt(math.sqrt(speed))
    return weights


@kernel
def _size(frames: Floats) -> float:
    """The root mean square distance from the centre."""
    squares = 0.0
    for axis in range(frames.shape[1] // 2):
        centre = mean(frames[:, axis])
        for place in frames[:, axis]:
            squares += (place - centre) ** 2
    return math.sqrt(squares / len(frames)) + STILL


def _upright(path: Floats) -> Floats:
    """The rotation that lays a path closest to a fixed curve. Unlike principal axes, it is stable for round shapes."""
    curve = np.cos(np.pi * np.outer((np.arange(len(path)) + 0.5) / len(path), [1, 2, 3]))
    left, _, right = np.linalg.svd(np.einsum("ti,tj->ij", path, curve))
    left[:, -1] *= np.sign(np.linalg.det(left @ right))
    rotation: Floats = left @ right
    return rotation

"""Features of a hand's path that change little with its tempo, and on request with its place, size or direction."""

import math
from typing import NamedTuple

import numpy as np

from wordbind.models.arrays import Floats, Ints
from wordbind.models.compiled import kernel, mean
from wordbind.models.signal.pacing import FRAMES, pace

PAUSE = 0.03  # the share of the usual speed at which a row has half the weight
STANDARD_SIZE = 0.1  # metres
STILL = 1e-12  # metres


class Style(NamedTuple):
    """How much each side of a path counts."""

    heading: float = 2.0
    """The weight of the direction of travel, beside that of the place."""
    creep: float = 0.15
    """The share of the usual speed at which the direction counts half, since that of a slow hand is mostly jitter."""
    haste: float = 0.1
    """The power of the speed by which frames are spaced: 0 is by time and 1 by distance."""
    outset: float = 0.08
    """The share of the frames that rest where the path begins, which no approach tells any more."""


def strokes(path: Floats, velocity: Floats, edges: Ints, shares: Floats, style: Style) -> Floats:
    """A path `(rows, d)` as `(FRAMES, 2 d)`: for each part, its place, then its direction of travel times its size.

    Pauses get no frames. Otherwise the spacing follows time more than distance, so that slow, careful stretches count.

    Args:
        edges: The first column of each part, and then d.
        shares: The factor by which each part's speed counts towards the whole's.
    """
    return _strokes(path, velocity, edges, shares, *style)


def standardised(frames: Floats, position: bool, scale: bool, rotation: bool) -> Floats:
    """Take the chosen properties out of `strokes`. Where position counts, the start stays where it is."""
    places, _ = np.hsplit(frames, 2)
    pivot = np.append(places.mean(axis=0) if position else places[0], np.zeros(places.shape[1]))
    local = frames - pivot
    if scale:
        local *= STANDARD_SIZE / _size(places)
    if rotation:
        local = np.einsum("tvi,ij->tvj", local.reshape(-1, 2, 3), _upright(places)).reshape(-1, 6)
    return local if position else local + pivot


@kernel
def _strokes(
    path: Floats,
    velocity: Floats,
    edges: Ints,
    shares: Floats,
    heading: float,
    creep: float,
    haste: float,
    outset: float,
) -> Floats:
    rows, squares, speeds = np.empty((len(path), 2 * edges[-1])), np.zeros(len(path)), np.empty(len(path))
    for part, share in enumerate(shares):
        first, end = edges[part], edges[part + 1]
        for t in range(len(path)):
            square = 0.0
            for axis in range(first, end):
                square += velocity[t, axis] ** 2
            speeds[t], squares[t] = math.sqrt(square) + STILL, squares[t] + share**2 * square
        slow = creep * _usual(speeds)
        for t, speed in enumerate(speeds):
            unit = 0.0 if t == 0 and outset else 1 / (speed + slow)
            for axis in range(first, end):
                rows[t, first + axis], rows[t, end + axis] = path[t, axis], velocity[t, axis] * unit
    frames = pace(rows, _weights(squares, haste, outset), FRAMES)
    for part in range(len(shares)):
        first, end = edges[part], edges[part + 1]
        size = heading * _size(frames[:, 2 * first : first + end])
        for frame in frames:
            for column in range(first + end, 2 * end):
                frame[column] *= size
    return frames


@kernel
def _weights(squares: Floats, haste: float, outset: float) -> Floats:
    weights = np.empty(len(squares))
    for t, square in enumerate(squares):
        weights[t] = math.sqrt(square) + STILL
    slow = PAUSE * _usual(weights)
    for t, speed in enumerate(weights):
        weights[t] = speed / (speed + slow) * speed**haste
    weights[0] += outset * mean(weights) * len(weights)
    return weights


@kernel
def _usual(speeds: Floats) -> float:
    """The mean over the distance covered, which pauses do not lower."""
    total, squares = 0.0, 0.0
    for speed in speeds:
        total, squares = total + speed, squares + speed**2
    return squares / total


@kernel
def _size(places: Floats) -> float:
    """The root mean square distance from the centre."""
    squares = 0.0
    for axis in range(places.shape[1]):
        centre = mean(places[:, axis])
        for place in places[:, axis]:
            squares += (place - centre) ** 2
    return math.sqrt(squares / len(places)) + STILL


def _upright(path: Floats) -> Floats:
    """The rotation that lays a path closest to a fixed curve. Unlike principal axes, it is stable for round shapes."""
    curve = np.cos(np.pi * np.outer((np.arange(len(path)) + 0.5) / len(path), [1, 2, 3]))
    left, _, right = np.linalg.svd(np.einsum("ti,tj->ij", path, curve))
    left[:, -1] *= np.sign(np.linalg.det(left @ right))
    rotation: Floats = left @ right
    return rotation

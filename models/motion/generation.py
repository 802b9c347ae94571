"""An action run in reverse: one smooth, timed movement from its demonstrations.

A demonstration has shape (rows, columns): the palm's x, y and z in metres, then any joint angles in degrees.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from wordbind.models.arrays import Floats
from wordbind.models.compiled import fast_kernel
from wordbind.models.signal.filters import centred, gaussian
from wordbind.models.signal.pacing import pace
from wordbind.models.time_warp import alignment

RATE = 100  # rows a second of whatever is generated
KNOTS = 96  # points along a movement at which its demonstrations are averaged
SMOOTHING = 0.04  # seconds
REACH = 0.04  # metres from a demonstration within which the hand counts as being where it has been
HOLD = 1.5  # seconds for which a pose is held before the hand goes back to rest
EASE = 12  # rows over which a change of tempo is spread
APPROACH_SPEED = 0.1  # metres a second, on average


class UnsafeError(ValueError):
    """A movement that must not be made. The message says why."""


def generate(demonstrations: Sequence[Floats], rate: float) -> Floats:
    """The mean of the demonstrations, the first being the most typical, from rest and back to it.

    Each is time-warped onto the others, and positions, angles and times are averaged knot by knot. That is Gaussian
    mixture regression with a state for each knot. A mean that cuts across where no demonstration went gives way to
    the typical one.
    """
    movement = _timed(_mean_knots(demonstrations, rate))
    if strays(movement, demonstrations):
        movement = _timed(_knots(demonstrations[0], rate))
    if np.linalg.norm(movement[-1, :3] - movement[0, :3]) < REACH:
        return movement
    # It ends in a pose. The one way back that is known to be free is the way that it came.
    return np.vstack([movement, np.repeat(movement[-1:], round(HOLD * RATE), axis=0), movement[::-1]])


def starting_from(pose: Floats, movement: Floats) -> Floats:
    """Put a minimum-jerk approach from a pose, which has the movement's columns, before the movement."""
    seconds = np.linalg.norm(movement[0, :3] - pose[:3]) / APPROACH_SPEED
    seconds = max(0.3, float(seconds), np.abs(movement[0, 3:] - pose[3:]).max(initial=0) / 20)
    s = np.linspace(0, 1, math.ceil(seconds * RATE), endpoint=False)[:, None]
    return np.vstack([pose + (movement[0] - pose) * s**3 * (10 - 15 * s + 6 * s**2), movement])


def slowed(movement: Floats, factors: Floats) -> Floats:
    """The same movement, with the time around each row stretched by at least about its factor, gradually."""
    around = sliding_window_view(np.pad(factors, EASE, "edge"), 2 * EASE + 1).max(axis=1, keepdims=True)
    rows = np.cumsum(centred(around, gaussian(EASE / 2))[:, 0])
    return _smooth(_resampled(rows - rows[0], movement), width=2.0)


def strays(movement: Floats, demonstrations: Sequence[Floats]) -> bool:
    """Whether the palm is ever out of `REACH` of every demonstration."""
    visited = np.concatenate([each[:, :3] for each in demonstrations])
    return _strays(np.array(movement[:, :3]), visited, REACH)


def _knots(demonstration: Floats, rate: float) -> Floats:
    """The rows, with their time as a last column, at points that are spaced by the square root of speed."""
    rows = np.column_stack([demonstration, np.arange(len(demonstration)) / rate])
    speed = np.linalg.norm(centred(rows[:, :3], gaussian(max(0.5, SMOOTHING * rate), derivative=1)), axis=1)
    return np.vstack([rows[0], pace(rows, np.sqrt(speed) + 1e-6, KNOTS), rows[-1]])


def _mean_knots(demonstrations: Sequence[Floats], rate: float) -> Floats:
    knots = [_knots(each, rate) for each in demonstrations]
    mean = knots[0]
    for _ in range(2):
        palm = np.array(mean[:, :3])
        mean = np.mean([each[alignment(np.array(each[:, :3]), palm)] for each in knots], axis=0)
        mean = np.vstack([mean[0], centred(mean, gaussian(0.7))[1:-1], mean[-1]])  # warping moves in whole knots
    return mean


def _timed(knots: Floats) -> Floats:
    return _smooth(_resampled(knots[:, -1] * RATE, knots[:, :-1]), SMOOTHING * RATE)


def _resampled(rows: Floats, values: Floats) -> Floats:
    return np.column_stack([np.interp(np.arange(math.ceil(rows[-1]) + 1), rows, column) for column in values.T])


def _smooth(movement: Floats, width: float) -> Floats:
    """Low-pass, long enough at both ends to start and stop at the very same poses, and at a standstill."""
    taps = gaussian(width)
    return centred(np.pad(movement, ((len(taps) // 2,) * 2, (0, 0)), "edge"), taps)


@fast_kernel
def _strays(path: Floats, visited: Floats, reach: float) -> bool:
    near = 0  # the search goes on from the last find, which is usually near again
    for row in range(len(path)):
        for _ in range(len(visited)):
            x, y, z = path[row, 0] - visited[near, 0], path[row, 1] - visited[near, 1], path[row, 2] - visited[near, 2]
            if x * x + y * y + z * z <= reach * reach:
                break
            near = near + 1 if near + 1 < len(visited) else 0
        else:
            return True
    return False

"""An action run in reverse: one smooth, timed movement from its demonstrations."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from wordbind.models.arrays import Floats
from wordbind.models.compiled import fast_kernel
from wordbind.models.motion.onset import without_approaches
from wordbind.models.motion.trajectory import Trajectory, fullest, mean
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
APPROACH_TURNING = 20.0  # degrees a second of any joint, on average
GRASP = 0.1  # the change of closure that shows a gripper to be in use


class UnsafeError(ValueError):
    """A movement that must not be made. The message says why."""


def generate(demonstrations: Sequence[Trajectory], rate: float) -> Trajectory:
    """The mean of the demonstrations, the first being the most typical, from a standstill to a standstill.

    Each is time-warped onto the others, and poses, joints and times are averaged knot by knot. That is Gaussian
    mixture regression with a state for each knot. A mean that cuts across where no demonstration went gives way to
    the typical one.
    """
    demonstrations = without_approaches(fullest(demonstrations), _velocity_taps(rate), rate, near=REACH)
    movement = _timed(*_mean_knots(demonstrations, rate))
    if strays(movement, demonstrations):
        movement = _timed(*_knots(demonstrations[0], rate))
    # To go backwards through a grasp would undo it.
    if grasps([movement]) or np.linalg.norm(movement.position[-1] - movement.position[0]) < REACH:
        return movement
    # It ends in a pose. The one way back that is known to be free is the way that it came.
    return movement.then(movement[[-1] * round(HOLD * RATE)], movement[::-1])


def approach(start: Trajectory, end: Trajectory) -> Trajectory:
    """The straight minimum-jerk way from one row to another, without that last row."""
    ends = start.then(end)
    seconds = np.linalg.norm(np.diff(ends.shape, axis=0)) / APPROACH_SPEED if ends.position.size else 0
    seconds = max(0.3, float(seconds), np.abs(np.diff(ends.joints, axis=0)).max(initial=0) / APPROACH_TURNING)
    s, (first, last) = np.linspace(0, 1, math.ceil(seconds * RATE), endpoint=False)[:, None], ends.rows
    return ends.like(first + (last - first) * s**3 * (10 - 15 * s + 6 * s**2))


def slowed(movement: Trajectory, factors: Floats) -> Trajectory:
    """The same movement, with the time around each row stretched by at least about its factor, gradually."""
    around = sliding_window_view(np.pad(factors, EASE, "edge"), 2 * EASE + 1).max(axis=1, keepdims=True)
    rows = np.cumsum(centred(around, gaussian(EASE / 2))[:, 0])
    return _retimed(movement, rows - rows[0], width=2.0)


def strays(movement: Trajectory, demonstrations: Sequence[Trajectory]) -> bool:
    """Whether the hand is ever out of `REACH` of every demonstration."""
    visited = np.concatenate([each.place for each in demonstrations])
    return _strays(np.array(movement.place, order="C"), np.array(visited, order="C"), REACH)


def grasps(demonstrations: Sequence[Trajectory]) -> bool:
    """Whether the gripper is more closed at one moment of these than at another."""
    closures = np.concatenate([each.gripper.ravel() for each in demonstrations])
    return bool(closures.size and np.ptp(closures) > GRASP)


def _velocity_taps(rate: float) -> Floats:
    return gaussian(max(0.5, SMOOTHING * rate), derivative=1)


def _knots(demonstration: Trajectory, rate: float) -> tuple[Trajectory, Floats]:
    """Rows that are spaced by the square root of speed, and their times `(n, 1)`."""
    rows = np.column_stack([demonstration.rows, np.arange(len(demonstration)) / rate])
    speed = np.linalg.norm(centred(demonstration.shape, _velocity_taps(rate)), axis=1)
    knots = np.vstack([rows[0], pace(rows, np.sqrt(speed) + 1e-6, KNOTS), rows[-1]])
    return demonstration.like(knots[:, :-1]), knots[:, -1:]


def _mean_knots(demonstrations: Sequence[Trajectory], rate: float) -> tuple[Trajectory, Floats]:
    knots, times = zip(*(_knots(each, rate) for each in demonstrations), strict=True)
    shapes, average = [np.array(each.shape, order="C") for each in knots], knots[0]
    for _ in range(2):
        template = np.array(average.shape, order="C")
        warps = [alignment(shape, template) for shape in shapes]
        average = mean([each[warp] for each, warp in zip(knots, warps, strict=True)])
        average = average.like(_rounded(average.rows))
    return average, _rounded(np.mean([each[warp] for each, warp in zip(times, warps, strict=True)], axis=0))


def _rounded(knots: Floats) -> Floats:
    """Warping moves in whole knots, which leaves corners."""
    return np.vstack([knots[0], centred(knots, gaussian(0.7))[1:-1], knots[-1]])


def _timed(knots: Trajectory, times: Floats) -> Trajectory:
    return _retimed(knots, times[:, 0] * RATE, SMOOTHING * RATE)


def _retimed(movement: Trajectory, rows: Floats, width: float) -> Trajectory:
    """Move its rows to these, and low-pass it, long enough to start and stop at the very same poses, standing still."""
    taps = gaussian(width)
    grid = np.arange(-(len(taps) // 2), math.ceil(rows[-1]) + 1 + len(taps) // 2)
    return movement.like(centred(np.column_stack([np.interp(grid, rows, each) for each in movement.rows.T]), taps))


@fast_kernel
def _strays(path: Floats, visited: Floats, reach: float) -> bool:
    near = 0  # the search goes on from the last find, which is usually near again
    for row in range(len(path)):
        for _ in range(len(visited)):
            squares = 0.0
            for column in range(path.shape[1]):
                squares += (path[row, column] - visited[near, column]) ** 2
            if squares <= reach * reach:
                break
            near = near + 1 if near + 1 < len(visited) else 0
        else:
            return True
    return False

"""Hinges whose readings wrap around at 360 degrees."""

from dataclasses import dataclass, field

import numpy as np

from wordbind.models.arrays import Floats
from wordbind.models.robots.kinematics import Kinematics, middle

NARROW = 340  # degrees of range that leave no doubt which turn a reading is in


@dataclass
class Unwrapper:
    """Makes a stream's angles whole again, which they must be before anything interpolates them.

    A narrow hinge takes the turn that is nearest to its range, and any other the one nearest to its last reading.

    >>> Unwrapper().unwrap(np.array([[350.0, 170], [10, -170]]), np.array([[-50, 50], [-np.inf, np.inf]]), True)
    array([[-10., 170.],
           [ 10., 190.]])
    """

    last: Floats = field(default_factory=lambda: np.empty(0))
    turns: Floats = field(default_factory=lambda: np.zeros(1))

    def unwrap(self, joints: Floats, limits: Floats, hinges: np.ndarray | bool) -> Floats:
        narrow = np.diff(limits)[:, 0] < NARROW
        turns = np.round((joints - middle(limits)) / 360) * narrow
        if not narrow.all() and (valid := np.isfinite(joints).all(axis=1)).any():
            rows = joints[valid]
            steps = np.diff(rows, axis=0, prepend=self.last[None] if len(self.last) else rows[:1])
            counted = self.turns + np.round(steps / 360).cumsum(axis=0) * ~narrow
            turns[valid] += counted
            self.last, self.turns = rows[-1], counted[-1]
        return np.asarray(joints - 360 * hinges * turns)


def nearest_turn(kinematics: Kinematics, joints: Floats, near: Floats) -> Floats:
    """Undo the wrapping of hinges at 360 degrees, in a movement `(n, k)` of the first k joints.

    Of the whole turns that may then be added, take those that start it closest to `near`. If that would leave
    the limits, take those that centre it in them.
    """
    count = joints.shape[1]
    hinges, (low, high) = ~kinematics.sliders[:count], kinematics.limits[:count].T
    joints = joints - 360 * hinges * np.round(np.diff(joints, axis=0, prepend=joints[:1]) / 360).cumsum(axis=0)
    least, most = joints.min(axis=0), joints.max(axis=0)
    centred = np.round((middle(kinematics.limits)[:count] - (least + most) / 2) / 360)
    turns = np.round((near[:count] - joints[0]) / 360)
    inside = (low <= least + 360 * turns) & (most + 360 * turns <= high)
    return np.asarray(joints + 360 * hinges * np.where(inside, turns, centred))

"""What is asked of an arm's geometry. Hinges are in degrees and sliders in millimetres, so one tolerance suits both."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from wordbind.models.arrays import Floats
from wordbind.models.robots.chain import Chain


class Kinematics(Protocol):
    """The members with a body suit an arm that has only hinges and no gripper, and of which nothing more is known."""

    @property
    def joints(self) -> tuple[str, ...]:
        """The names of the arm's joints, then of the gripper's."""

    @property
    def fingers(self) -> int:
        """How many of the joints are the gripper's."""
        return 0

    @property
    def chain(self) -> Chain | None:
        return None

    @property
    def limits(self) -> Floats:
        """The least and greatest value of each joint, `(joints, 2)`; infinite where there is none."""
        return np.tile([-np.inf, np.inf], (len(self.joints), 1))

    @property
    def sliders(self) -> NDArray[np.bool_]:
        return np.zeros(len(self.joints), np.bool_)

    @property
    def home(self) -> Floats:
        """The posture to stay near where none was demonstrated."""
        return np.asarray(np.nan_to_num(self.limits, posinf=0, neginf=0).mean(axis=1))

    def closure(self, joints: Floats) -> Floats:
        """The gripper from 0, open, to 1, closed: `(n, 1)`, or `(n, 0)` without one."""
        return joints[:, :0]

    def objection(self, joints: Floats) -> str | None:
        """Why the arm must not take one of these poses, `(n, joints)`, although each joint is within its limits."""
        return None


@dataclass(frozen=True)
class JointSpace(Kinematics):
    """An arm that is known only by the names of its joints."""

    names: tuple[str, ...]

    @property
    def joints(self) -> tuple[str, ...]:
        return self.names


def nearest_turn(kinematics: Kinematics, joints: Floats, near: Floats) -> Floats:
    """Undo the wrapping of hinges at 360 degrees, in a movement `(n, k)` of the first k joints.

    Of the whole turns that may then be added, take those that start it closest to `near`. If that would leave
    the limits, take those that centre it in them.
    """
    count = joints.shape[1]
    hinges, (low, high) = ~kinematics.sliders[:count], kinematics.limits[:count].T
    joints = joints - 360 * hinges * np.round(np.diff(joints, axis=0, prepend=joints[:1]) / 360).cumsum(axis=0)
    least, most = joints.min(axis=0), joints.max(axis=0)
    centred = np.round((np.nan_to_num([low, high], posinf=0, neginf=0).sum(axis=0) - least - most) / 720)
    turns = np.round((near[:count] - joints[0]) / 360)
    inside = (low <= least + 360 * turns) & (most + 360 * turns <= high)
    return np.asarray(joints + 360 * hinges * np.where(inside, turns, centred))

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
        return middle(self.limits)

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


def middle(limits: Floats) -> Floats:
    """Of each joint's range, or 0 if that has no end."""
    return np.asarray(np.nan_to_num(limits, posinf=0, neginf=0).mean(axis=1))

"""A movement's rows, by what they measure."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from wordbind.models.arrays import Floats
from wordbind.models.robots import rotations
from wordbind.models.robots.kinematics import Kinematics

# What a change counts for beside the hand's travel, in metres.
PER_RADIAN = 0.1
PER_CLOSURE = 0.1
PER_DEGREE = 0.008  # of a joint, where the hand's position is unknown


@dataclass(frozen=True)
class Trajectory:
    """Each part has the same rows, and no columns if it is unknown.

    Attributes:
        position: x, y and z in metres.
        orientation: Unit quaternions whose sign does not jump.
        gripper: Its closure.
        joints: In degrees or millimetres.
    """

    position: Floats
    orientation: Floats
    gripper: Floats
    joints: Floats

    @classmethod
    def of(cls, **parts: Floats) -> Trajectory:
        """From any of the parts. Quaternions may have either sign."""
        nothing = next(iter(parts.values()))[:, :0]
        if parts.get("orientation", nothing).size:
            parts["orientation"] = rotations.continuous(parts["orientation"])
        return cls(*(parts.get(part.name, nothing) for part in fields(cls)))

    @classmethod
    def traced(cls, kinematics: Kinematics, joints: Floats) -> Trajectory:
        """All that follows from an arm's joints."""
        pose = kinematics.chain.pose(joints) if kinematics.chain else joints[:, :0]
        position, orientation = np.split(pose, [3], axis=1)
        return cls.of(position=position, orientation=orientation, gripper=kinematics.closure(joints), joints=joints)

    @property
    def parts(self) -> dict[str, Floats]:
        """Those that are known."""
        return {name: part for name, part in vars(self).items() if part.shape[1]}

    @property
    def rows(self) -> Floats:
        return np.hstack(list(self.parts.values()))

    @property
    def pose(self) -> Floats:
        return np.hstack([self.position, self.orientation])

    @property
    def place(self) -> Floats:
        """Where the arm is, in metres or what counts for them."""
        return self.position if self.position.size else PER_DEGREE * self.joints

    @property
    def shape(self) -> Floats:
        """Points between which distance measures the whole change of pose, in metres or what counts for them."""
        turned = rotations.outer(self.orientation).reshape(len(self), -1) * np.sqrt(2) * PER_RADIAN
        return np.hstack([self.place, turned, PER_CLOSURE * self.gripper])

    def like(self, rows: Floats) -> Trajectory:
        """Other rows with the columns of `rows`, such as those rows filtered or interpolated."""
        edges = np.cumsum([part.shape[1] for part in self.parts.values()])[:-1]
        return self.of(**dict(zip(self.parts, np.split(rows, edges, axis=1), strict=True)))

    def only(self, *names: str) -> Trajectory:
        return self.of(**{name: getattr(self, name) for name in names})

    def then(self, *later: Trajectory) -> Trajectory:
        return self.like(np.vstack([each.rows for each in (self, *later)]))

    def __getitem__(self, rows: slice | Sequence[int] | np.ndarray) -> Trajectory:
        return Trajectory(*(part[rows] for part in vars(self).values()))

    def __len__(self) -> int:
        return len(self.position)


def fullest(trajectories: Sequence[Trajectory]) -> list[Trajectory]:
    """Those that say the most, in their order. One action may have been shown by hand, and later by joints."""
    widths = [[part.shape[1] for part in (each.joints, each.orientation, each.gripper)] for each in trajectories]
    return [each for each, width in zip(trajectories, widths, strict=True) if width == max(widths)]


def mean(trajectories: Sequence[Trajectory]) -> Trajectory:
    """Row by row."""
    stacks = {name: np.array([getattr(each, name) for each in trajectories]) for name in trajectories[0].parts}
    return Trajectory.of(
        **{name: rotations.mean(each) if name == "orientation" else each.mean(axis=0) for name, each in stacks.items()}
    )

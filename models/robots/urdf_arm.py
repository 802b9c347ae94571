"""The kinematics of the arm that a URDF describes."""

from __future__ import annotations

import math
from collections.abc import Collection
from functools import cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from wordbind.models.arrays import Floats
from wordbind.models.robots.chain import Chain, Fixed, Moving
from wordbind.models.robots.kinematics import Kinematics
from wordbind.models.robots.urdf import MOVING, Tree

if TYPE_CHECKING:
    from wordbind.models.robots.bodies import Bodies


class URDFArm(Kinematics):
    """The joints from a URDF's root to its `tip` link, then those of whatever else the last of them carries.

    Args:
        tip: None will do for a robot that is one arm.
        measured: The names of the joints that there are readings of. A gripper's other joints are left out.
    """

    def __init__(self, urdf: str, tip: str | None = None, measured: Collection[str] | None = None) -> None:
        self.urdf, self.tree = urdf, Tree(urdf)
        self.tip = tip or self.tree.only_tip()
        path, moving = self.tree.path(self.tip), self.tree.moving(self.tip)
        if odd := next((joint for joint in path if joint.kind not in (*MOVING, "fixed")), None):
            raise ValueError(f"the URDF's joint '{odd.name}' is '{odd.kind}'; only hinges and sliders are understood")
        if not moving:
            raise ValueError(f"no joint of the URDF moves '{self.tip}'")
        self.hand = [link for link in self.tree.links if moving[-1] in self.tree.moving(link)]
        """The links that the arm's last joint carries."""
        carried = [
            name for name, joint in self.tree.joints.items() if joint.child in self.hand and joint.kind in MOVING
        ]
        arm, gripper = ([self.tree.driver(self.tree.joints[name]).joint for name in each] for each in (moving, carried))
        self._joints = tuple(dict.fromkeys([*arm, *(name for name in gripper if measured is None or name in measured)]))
        self._sliders = np.array([self.tree.joints[name].kind == "prismatic" for name in self.joints])
        self.si = np.where(self.sliders, 1e-3, math.radians(1))
        """The metres or radians in one unit of each joint."""
        transforms: list[Fixed | Moving] = []
        for joint in path:
            transforms.append(joint.origin)
            if joint.kind != "fixed":
                name, multiplier, offset = self.tree.driver(joint)
                column = self.joints.index(name)
                transforms.append(
                    Moving(column, joint.axis, multiplier * self.si[column], offset, joint.kind == "prismatic")
                )
        self._chain = Chain(transforms)

    @property
    def joints(self) -> tuple[str, ...]:
        return self._joints

    @property
    def fingers(self) -> int:
        return len(self.joints) - self.chain.width

    @property
    def chain(self) -> Chain:
        return self._chain

    @property
    def sliders(self) -> NDArray[np.bool_]:
        return self._sliders

    @property
    def limits(self) -> Floats:
        return np.asarray(np.array([self.tree.joints[name].limits for name in self.joints]) / self.si[:, None])

    def closure(self, joints: Floats) -> Floats:
        """A URDF does not say which way a gripper closes. Most do towards the lower limit."""
        if not self.fingers:
            return super().closure(joints)
        low, high = np.nan_to_num(self.limits, neginf=-180, posinf=180).T
        fingers = range(self.chain.width, len(self.joints))
        return np.asarray(sum((high[n] - joints[:, [n]]) / max(high[n] - low[n], 1e-9) for n in fingers) / self.fingers)

    @cached_property
    def bodies(self) -> Bodies:
        from wordbind.models.robots.bodies import Bodies

        return Bodies(self.urdf, self.joints, self.hand)

    def objection(self, joints: Floats) -> str | None:
        """It is known whether the arm hits itself only if the URDF has collision shapes, and MuJoCo is installed."""
        if self.tree.root.find("link/collision") is None or not find_spec("mujoco"):
            return None
        try:
            links = self.bodies.collision(joints * self.si)
        except ValueError as error:
            return f"MuJoCo cannot read the URDF, to see whether the arm would hit itself: {str(error).splitlines()[0]}"
        return links and f"the arm would hit itself, {links[0]} against {links[1]}"

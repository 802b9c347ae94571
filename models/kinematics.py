"""Where the iCub's palm is, given its joint angles.

The geometry is that of the iKin library (icub-main 2.11), in standard Denavit-Hartenberg form:
``palm = base * product of Rz(angle + offset) Tz(d) Tx(a) Rx(alpha)`` over three torso links and seven arm links.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from wordbind.models.arrays import Floats
from wordbind.models.compiled import kernel
from wordbind.models.robots.icub import JOINTS, check_hardware


class Link(NamedTuple):
    """One joint and the rigid part after it, in millimetres and degrees, with iKin's limits."""

    a: float
    d: float
    alpha: float
    offset: float
    low: float
    high: float


@dataclass
class Arm:
    """One arm of one version of the robot: 1, 1.7, 2 (or any 2.x) or 3.

    >>> Arm("right", "2").palm([[-30, 30, 0, 45, 0, 0, 0]]).round(4)
    array([[-0.3043,  0.2023,  0.0259]])
    """

    side: str = "right"
    version: str | float = "2"

    def __post_init__(self) -> None:
        if self.side not in ("left", "right"):
            raise ValueError(f"an arm's side is 'left' or 'right', not {self.side!r}")
        check_hardware(self.version)

    @property
    def base(self) -> Floats:
        """The rotation from the first link's frame to the robot's root frame, ``(3, 3)``."""
        rows = [(0, 0, 1), (0, -1, 0), (1, 0, 0)] if self._major == 3 else [(0, -1, 0), (0, 0, -1), (1, 0, 0)]
        return np.array(rows, np.float64)

    @property
    def links(self) -> list[Link]:
        """The chain from the waist to the palm: three torso links, then seven arm links."""
        right = self.side == "right"
        if self._major == 3:
            return _third_version(right)
        forearm = 137.3 if str(self.version) in ("1", "1.0") else 141.3
        return _early_versions(right, forearm, palm=16 if self._major == 1 else 25.98)

    @property
    def limits(self) -> Floats:
        """The least and greatest angle of each arm joint in degrees, ``(7, 2)``.

        These are iKin's, and not safe to command: a real robot's limits can be narrower.
        """
        return np.array([(link.low, link.high) for link in self.links[3:]], np.float64)

    def palm(self, joints: ArrayLike, torso: ArrayLike | None = None) -> Floats:
        """Return the palm's position in the root frame, ``(n, 3)`` metres.

        ``joints`` is ``(n, 7)`` and ``torso`` ``(n, 3)``, in degrees and in the order of their ports; without it the
        torso is upright. Angles are not clamped to the limits. A row with an angle that is not finite gives NaN.
        """
        arm = np.asarray(joints, np.float64)
        if arm.ndim != 2 or arm.shape[1] != len(JOINTS):
            raise ValueError(f"joints must have shape (n, 7), not {arm.shape}")
        waist = np.zeros((len(arm), 3)) if torso is None else np.asarray(torso, np.float64)
        if waist.shape != (len(arm), 3):
            raise ValueError(f"torso must have shape {(len(arm), 3)}, not {waist.shape}")
        a, d, alpha, offset, _, _ = np.array(self.links, np.float64).T
        angles = np.empty((len(arm), len(offset)))
        # Before version 3 the torso's port gives yaw, roll, pitch, which is the reverse of the chain.
        angles[:, :3], angles[:, 3:] = waist if self._major == 3 else waist[:, ::-1], arm
        shapes = np.column_stack([a / 1000, d / 1000, np.cos(np.radians(alpha)), np.sin(np.radians(alpha))])
        positions = np.empty((len(arm), 3))
        _reach(self.base, shapes, np.radians(angles + offset), positions)
        return positions

    @property
    def _major(self) -> int:
        return int(str(self.version)[0])


def _early_versions(right: bool, forearm: float, palm: float) -> list[Link]:
    sign = 1 if right else -1
    return [
        Link(32, 0, 90, 0, -22, 84),
        Link(0, -5.5, 90, -90, -39, 39),
        Link(-23.3647 * sign, -143.3, 90 * sign, -105 * sign, -59, 59),
        Link(0, -107.74 * sign, 90 * sign, -90 * sign, -95.5, 5),
        Link(0, 0, -90 * sign, -90, 0, 160.8),
        Link(-15 * sign, -152.28 * sign, -90, -105 if right else 75, -37, 100),
        Link(15 * sign, 0, 90, 0, 5.5, 106),
        Link(0, -forearm * sign, 90, -90, -50, 50),
        Link(0, 0, 90, 90, -65, 10),
        Link(62.5, palm * sign, 0, 180 if right else 0, -25, 25),
    ]


def _third_version(right: bool) -> list[Link]:
    sign = 1 if right else -1
    return [
        Link(72.5, 0, -90, 0, -20, 20),
        Link(0, 0, 90, -90, -15, 40),
        Link(-30.4112 * sign, -161.133, 75.489181 if right else -104.510819, 165 if right else 15, -40, 40),
        Link(0, -163.978 * sign, 90, -90, -90, 2),
        Link(0, 0, -90 * sign, -104.5 if right else 75.5, -5, 140),
        Link(-10.65 * sign, -200.5 * sign, -90, -105 if right else 75, -45, 80),
        Link(14.6593 * sign, 3.08819 * sign, 90, 0, -5, 110),
        Link(-2.0075 * sign, -162.8 * sign, 90, -90, -60, 60),
        Link(0, 0, 90, 90, -70, 25),
        Link(62.5, 16 * sign, 0, 180 if right else 0, -15, 35),
    ]


@kernel
def _reach(base: Floats, shapes: Floats, angles: Floats, positions: Floats) -> None:
    """Carry the palm's origin back through each link in turn, which needs no matrix products."""
    for row in range(len(angles)):
        x = y = z = 0.0
        for link in range(len(shapes) - 1, -1, -1):
            a, d, cos, sin = shapes[link, 0], shapes[link, 1], shapes[link, 2], shapes[link, 3]
            x, y, z = x + a, cos * y - sin * z, sin * y + cos * z + d
            cos, sin = math.cos(angles[row, link]), math.sin(angles[row, link])
            x, y = cos * x - sin * y, sin * x + cos * y
        for axis in range(3):
            positions[row, axis] = base[axis, 0] * x + base[axis, 1] * y + base[axis, 2] * z

"""The iCub's kinematics.

The geometry is that of the iKin library (icub-main 2.11), in standard Denavit-Hartenberg form:
``palm = base * product of Rz(angle + offset) Tz(d) Tx(a) Rx(alpha)`` over three torso links and seven arm links.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from wordbind.models.arrays import Floats
from wordbind.models.robots.chain import Chain, Fixed, Moving
from wordbind.models.robots.icub import ARM_PORT, JOINTS, TORSO, check_hardware
from wordbind.models.robots.kinematics import Kinematics
from wordbind.models.robots.rotations import about, from_roll_pitch_yaw

HOME = (-30, 30, 0, 45, 0, 0, 0, 10, 10, 0, 0, 0, 0, 0, 0, 0)
FINGER_LIMITS = ((0, 60), (10, 90), (0, 90), (0, 180), (0, 90), (0, 180), (0, 90), (0, 180), (0, 270))
BENDING = range(ARM_PORT.index("thumb_proximal"), len(ARM_PORT))  # the joints that close the hand


class Link(NamedTuple):
    """One joint and the rigid part after it, in millimetres and degrees, with iKin's limits."""

    a: float
    d: float
    alpha: float
    offset: float
    low: float
    high: float


@dataclass(frozen=True)
class Arm(Kinematics):
    """One arm of one version of the robot: 1, 1.7, 2 (or any 2.x) or 3.

    >>> Arm("right", "2").palm([[-30, 30, 0, 45, 0, 0, 0]]).round(4)
    array([[-0.3043,  0.2023,  0.0259]])
    """

    side: str = "right"
    version: str | float = "2"
    with_fingers: bool = False

    def __post_init__(self) -> None:
        if self.side not in ("left", "right"):
            raise ValueError(f"an arm's side is 'left' or 'right', not {self.side!r}")
        check_hardware(self.version)

    @property
    def joints(self) -> tuple[str, ...]:
        return ARM_PORT if self.with_fingers else JOINTS

    @property
    def fingers(self) -> int:
        return len(self.joints) - len(JOINTS)

    @property
    def home(self) -> Floats:
        return np.array(HOME[: len(self.joints)], np.float64)

    @property
    def base(self) -> tuple[float, float, float]:
        """The roll, pitch and yaw in radians of the first link's frame, in the robot's root frame."""
        return math.pi if self._major == 3 else math.pi / 2, -math.pi / 2, 0.0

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
        """iKin's, which are not safe to command: a real robot's can be narrower."""
        arm = [(link.low, link.high) for link in self.links[len(TORSO) :]]
        return np.array([*arm, *FINGER_LIMITS[: self.fingers]], np.float64)

    @cached_property
    def chain(self) -> Chain:
        """With the torso upright."""
        return self._chain([None] * len(TORSO))

    @cached_property
    def chain_with_torso(self) -> Chain:
        """It reads the torso's three angles, in the order of their port, after the arm's joints."""
        columns = range(len(self.joints), len(self.joints) + len(TORSO))
        # Before version 3 the torso's port gives yaw, roll, pitch, which is the reverse of the chain.
        return self._chain([*(columns if self._major == 3 else columns[::-1])])

    def palm(self, joints: ArrayLike, torso: ArrayLike | None = None) -> Floats:
        """Return the palm's position in the root frame, ``(n, 3)`` metres.

        ``joints`` is ``(n, 7)`` and ``torso`` ``(n, 3)``, in degrees and in the order of their ports; without it the
        torso is upright. Angles are not clamped to the limits. A row with an angle that is not finite gives NaN.
        """
        arm = np.asarray(joints, np.float64)
        if arm.ndim != 2 or arm.shape[1] != len(self.joints):
            raise ValueError(f"joints must have shape (n, {len(self.joints)}), not {arm.shape}")
        if torso is None:
            return self.chain.position(arm)
        if (waist := np.asarray(torso, np.float64)).shape != (len(arm), len(TORSO)):
            raise ValueError(f"torso must have shape {(len(arm), len(TORSO))}, not {waist.shape}")
        return self.chain_with_torso.position(np.hstack([arm, waist]))

    def closure(self, joints: Floats) -> Floats:
        if not self.with_fingers:
            return super().closure(joints)
        return np.asarray(sum(joints[:, [joint]] for joint in BENDING) / self.limits[BENDING, 1].sum())

    def objection(self, joints: Floats) -> str | None:
        """Before version 3, the shoulder's tendons limit its three joints together. The bounds are iKin's."""
        pitch, roll, yaw, *_ = joints.T
        bounds = [(1.71 * (pitch - roll), -347, math.inf), (1.71 * (pitch - roll - yaw), -366.57, 112.42)]
        bounds.append((roll + yaw, -66.6, 213.3))
        kept = np.all([(low <= length) & (length <= high) for length, low, high in bounds], axis=0)
        if self._major == 3 or kept.all():
            return None
        pose = ", ".join(f"{angle:.0f}" for angle in joints[kept.argmin(), :3])
        return f"the shoulder would break its tendons' limits, at a pitch, roll and yaw of {pose}"

    def _chain(self, torso: list[int | None]) -> Chain:
        transforms: list[Fixed | Moving] = [Fixed(rotation=from_roll_pitch_yaw(*self.base))]
        for link, column in zip(self.links, [*torso, *range(len(JOINTS))], strict=True):
            transforms.append(Fixed(rotation=about((0, 0, 1), math.radians(link.offset))))
            if column is not None:
                transforms.append(Moving(column, (0, 0, 1), gain=math.radians(1)))
            transforms.append(Fixed((link.a / 1000, 0, link.d / 1000), about((1, 0, 0), math.radians(link.alpha))))
        return Chain(transforms)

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

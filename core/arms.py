"""An arm and its movements, from what a stream or a model says of them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from wordbind.data.facts import ORIENTATION, POSES, POSITION, Facts
from wordbind.display.text import abridged
from wordbind.errors import WordbindError
from wordbind.files import StrPath
from wordbind.models import robots
from wordbind.models.arrays import Floats
from wordbind.models.kinematics import Arm
from wordbind.models.motion.trajectory import Trajectory
from wordbind.models.robots.chain import QUATERNION
from wordbind.models.robots.icub import ARM_PORT
from wordbind.models.robots.kinematics import JointSpace, Kinematics

if TYPE_CHECKING:
    from wordbind.models.robots.urdf_arm import URDFArm

SAME_ARM = 0.01  # metres by which two calibrations of one arm may differ
JOINT = " joint"
"""Follows the name of a joint where the hand has a column of that name too, as "gripper" often is."""


def kinematics_of(facts: Facts) -> Kinematics | None:
    """For the facts of a stream of joints, or of the signal that a learner keeps. None if that is a hand alone."""
    with _explained():
        if facts.urdf:
            return _urdf_arm(facts.urdf, facts.tip, tuple(name.removesuffix(JOINT) for name in facts.columns))
        if facts.hardware:
            return Arm(facts.side or "right", facts.hardware, with_fingers=set(ARM_PORT) <= set(facts.columns))
    return None if facts.group("position") or facts.units == "m" else JointSpace(facts.columns)


def load_arm(urdf: StrPath | None = None, tip: str | None = None) -> URDFArm:
    """From a URDF file, or else wordbind's own arm. Without a `tip` the file must be of one arm."""
    return _read(Path(urdf or Path(robots.__file__).with_name("arm.urdf")), tip, None)


def described(facts: Facts, urdf: str | bytes | Path, tip: str | None = None) -> Facts:
    """The facts of a stream of joints, with what they need of their URDF, which is text or a file."""
    arm = _read(urdf, tip, facts.columns)
    if missing := [name for name in arm.joints if name not in facts.columns]:
        strange = abridged([name for name in facts.columns if name not in arm.tree.joints])
        raise WordbindError(
            (f"the URDF has no joint {strange}, and " if strange else "")
            + f"'{arm.tip}' is moved by {', '.join(missing)}, of which there are no readings"
        )
    if facts.units not in ("deg", "rad"):
        raise WordbindError("a URDF needs joints whose unit is known; add --angle-unit rad or deg")
    return facts.but(urdf=arm.urdf, tip=arm.tip, hardware=None)


def unused(facts: Facts) -> list[str]:
    """The joints of a stream that are no part of the arm that its URDF describes."""
    arm = _urdf_arm(facts.urdf, facts.tip, facts.columns)
    used = {name for name, joint in arm.tree.joints.items() if joint.mimic.joint in arm.joints}
    return [name for name in facts.columns if name not in used]


def scale(arm: Kinematics, units: str) -> Floats:
    """What turns a stream's values into degrees and millimetres. Its hinges are in `units`, its sliders in metres."""
    return np.where(arm.sliders, 1000.0, math.degrees(1) if units == "rad" else 1.0)


def demonstrations(signals: Iterable[Floats], facts: Facts) -> list[Trajectory]:
    """An entry's raw signals by group, given the facts of its learner's signal."""
    arm = kinematics_of(facts)
    takes = [_by_group(signal, facts, arm) for signal in signals]
    return [_if_its_own(take, arm) for take in takes] if arm and facts.urdf else takes


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise WordbindError(str(error)) from error


def _read(urdf: str | bytes | Path, tip: str | None, measured: tuple[str, ...] | None) -> URDFArm:
    from wordbind.models.robots.urdf import reduced

    if isinstance(urdf, Path) and not urdf.is_file():
        raise WordbindError(f"there is no URDF file at {urdf}")
    with _explained():
        text = reduced(urdf.read_bytes(), urdf.parent) if isinstance(urdf, Path) else reduced(urdf)
        return _urdf_arm(text, tip, measured)


@lru_cache(maxsize=8)
def _urdf_arm(urdf: str, tip: str | None, measured: tuple[str, ...] | None) -> URDFArm:
    from wordbind.models.robots.urdf_arm import URDFArm  # most runs need no XML parser

    return URDFArm(urdf, tip, measured)


def _if_its_own(take: Trajectory, arm: Kinematics) -> Trajectory:
    """Two sizes of one make share their joints' names. Joints that were the other's would put this hand elsewhere."""
    if take.joints.size and arm.chain:
        apart = np.linalg.norm(arm.chain.position(take.joints[:1]) - take.position[:1])
        if apart > SAME_ARM:
            return take.only("position", "orientation", "gripper")
    return take


def _by_group(signal: Floats, facts: Facts, arm: Kinematics | None) -> Trajectory:
    """The facts are the latest session's. A take from an earlier one may have other columns, which its width tells."""
    if arm and not arm.chain:
        return Trajectory.of(joints=signal * scale(arm, facts.units))
    for layout in (facts, *(Facts().grouped(*groups) for groups in POSES)):
        if layout.groups and len(layout.columns) == signal.shape[1]:
            return Trajectory.of(**{group.name: signal[:, layout.group(group.name)] for group in layout.groups})
    position, rest = np.split(signal, [len(POSITION.columns)], axis=1)
    if not (arm and arm.chain):
        return Trajectory.of(position=position)
    # Joints follow the position. Beyond them, the torso takes up to three columns and an orientation four.
    if rest.shape[1] > len(arm.joints) + len(ORIENTATION.columns):
        return replace(Trajectory.traced(arm, rest[:, : len(arm.joints)]), position=position)
    joints = rest[:, : arm.chain.width]
    parts = {"position": position, "joints": joints}
    if rest.shape[1] >= arm.chain.width + len(ORIENTATION.columns):
        parts["orientation"] = arm.chain.pose(joints)[:, QUATERNION]
    return Trajectory.of(**parts)

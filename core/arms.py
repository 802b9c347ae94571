"""An arm and its movements, from what a stream or a model says of them."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from wordbind.data.facts import GRIPPER, ORIENTATION, POSITION, Facts
from wordbind.errors import WordbindError
from wordbind.models.arrays import Floats
from wordbind.models.kinematics import Arm
from wordbind.models.motion.trajectory import Trajectory
from wordbind.models.robots.icub import ARM_PORT
from wordbind.models.robots.kinematics import JointSpace, Kinematics

POSES = [(POSITION,), (POSITION, GRIPPER), (POSITION, ORIENTATION), (POSITION, ORIENTATION, GRIPPER)]
"""The columns that a hand may have, without any joints."""


def kinematics_of(facts: Facts) -> Kinematics | None:
    """For the facts of a stream of joints, or of the signal that a learner keeps. None if that is a hand alone."""
    try:
        if facts.hardware:
            return Arm(facts.side or "right", facts.hardware, with_fingers=set(ARM_PORT) <= set(facts.columns))
    except ValueError as error:
        raise WordbindError(str(error)) from error
    return None if facts.group("position") or facts.units == "m" else JointSpace(facts.columns)


def scale(arm: Kinematics, units: str) -> Floats:
    """What turns a stream's values into degrees and millimetres. Its hinges are in `units`, its sliders in metres."""
    return np.where(arm.sliders, 1000.0, math.degrees(1) if units == "rad" else 1.0)


def demonstrations(signals: Iterable[Floats], facts: Facts) -> list[Trajectory]:
    """An entry's raw signals by group, given the facts of its learner's signal."""
    arm = kinematics_of(facts)
    return [_by_group(signal, facts, arm) for signal in signals]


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
    turned = rest.shape[1] >= arm.chain.width + len(ORIENTATION.columns)
    return Trajectory.of(
        position=position, joints=joints, orientation=arm.chain.pose(joints)[:, 3 : 7 if turned else 3]
    )

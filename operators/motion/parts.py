"""Which columns tell of a movement, and how a change in each compares with a movement of the hand."""

import math

import numpy as np

from wordbind.data.events import Movement
from wordbind.data.facts import Facts
from wordbind.errors import WordbindError
from wordbind.models.arrays import Floats
from wordbind.models.motion.pose import Part, axes

ARM = 0.3  # metres that the hand moves when a joint turns by a radian
WRIST = 0.04  # the same for a turn of the hand itself. It is short, since a hand that is held still wobbles
FINGERS = 0.1  # the same for closing the gripper fully
NARROWEST_GRIPPER = 0.04  # the range of a small gripper that is read in metres
RADIANS = {"rad": 1.0, "deg": math.pi / 180}

# The most metres that a radian, and a gripper's unit, count as. The lexicon lowers them to suit the tutor.
METRES = {"orientation": 0.45, "gripper": 2.0}
PACE = 0.5  # of their weight in the gate that those two have in telling pauses and the approach


def parts_of(facts: Facts, whole_pose: bool = True) -> list[Part]:
    """What tells of a movement. The first is its path: the hand's position, or failing that the joints."""
    units = {group.name: group.units for group in facts.groups}
    if position := facts.group("position") if facts.groups else slice(0, 3):
        parts = [Part("position", position, 1.0)]
    elif joints := facts.group("joints"):
        radians = RADIANS.get(units["joints"])
        parts = [Part("joints", joints, ARM * radians) if radians else Part("joints", joints, ARM, 1.0)]
    else:
        raise WordbindError(f"it takes a position or joints, but its input has only {', '.join(units)}")
    if whole_pose and (orientation := facts.group("orientation")):
        parts.append(Part("orientation", orientation, 2 * WRIST))  # a quaternion changes by half the angle
    if whole_pose and (gripper := facts.group("gripper")):
        parts.append(Part("gripper", gripper, FINGERS, NARROWEST_GRIPPER))
    return parts


def movement_facts(hand: Facts, parts: list[Part], rate: float, lag: float) -> Facts:
    """The facts of movements that are cut out of a hand's readings."""
    raw, groups = hand.but(rate=rate), tuple(group for group in hand.groups if group.name == parts[0].name)
    return raw.but(columns=raw.columns[parts[0].columns], groups=groups, lag=lag, raw=raw)


def movement_of(rows: Floats, parts: list[Part], start: float, end: float, whole: bool) -> Movement | None:
    """The movement in some even rows. It is not whole if any are missing but at its edges."""
    (known,) = np.isfinite(rows[:, 0]).nonzero()
    if len(known) < 2:
        return None
    raw, whole = rows.take(known, axis=0), whole and bool(known[-1] - known[0] < len(known))
    return Movement(start=start, end=end, decided=end, features=raw[:, parts[0].columns].copy(), raw=raw, whole=whole)


def coordinates(raw: Floats, part: Part) -> tuple[Floats, float]:
    """A part's coordinates, and the factor by which its speed counts towards the movement's."""
    values, metres = raw[:, part.columns], METRES.get(part.name, 1.0)
    if part.name == "orientation":
        return axes(values) * metres, PACE * part.metres / 2 / metres
    if part.name == "gripper":
        return values * metres, PACE * part.metres / max(1.0, np.abs(values).max()) / metres
    return values, part.metres

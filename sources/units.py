"""Units that files come in, and how to tell that a file is plainly in others than were stated."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from wordbind.data.facts import ORIENTATION, POSITION, Facts, Group
from wordbind.errors import WordbindError, unknown
from wordbind.models.arrays import Floats

TIME = {"s": 1.0, "ms": 1e3, "us": 1e6, "ns": 1e9}
ANGLE = {"deg": 1.0, "rad": math.pi / 180}
LENGTH = {"m": 1.0, "cm": 100.0, "mm": 1000.0}
"""How many of each make a second, a degree or a metre."""

UNIT_LENGTH = 0.02  # by which a quaternion that was rounded may miss it

SPELLINGS = {unit: unit for unit in TIME | ANGLE | LENGTH} | {
    **dict.fromkeys(["sec", "secs", "seconds"], "s"),
    **dict.fromkeys(["msec", "millis", "milliseconds"], "ms"),
    **dict.fromkeys(["degree", "degrees"], "deg"),
    **dict.fromkeys(["radian", "radians"], "rad"),
    **dict.fromkeys(["metres", "meters"], "m"),
    **dict.fromkeys(["millimetres", "millimeters"], "mm"),
}


@dataclass(frozen=True)
class Units:
    """As the user stated them. None leaves it to a column's heading, and then to seconds, degrees and metres."""

    time: str | None = None
    angle: str | None = None
    length: str | None = None

    def __post_init__(self) -> None:
        for unit, known in ((self.time, TIME), (self.angle, ANGLE), (self.length, LENGTH)):
            if unit is not None and unit not in known:
                raise unknown("unit", unit, known)

    def divisors(self, facts: Facts, headings: Sequence[str | None]) -> list[float]:
        """What to divide each column by, given the units in the headings, which are more particular than an option."""

        def divisor(group: Group, heading: str | None) -> float:
            if group == POSITION or (group.name == "joints" and heading in LENGTH):
                return size_of(LENGTH, heading, self.length)
            if group.name in ("joints", "torso") and group.units:
                return size_of(ANGLE, heading, self.angle or group.units) / ANGLE[group.units]
            return 1.0

        groups = (group for group in facts.groups for _ in group.columns)
        return [divisor(*each) for each in zip(groups, headings, strict=True)]


def size_of(known: Mapping[str, float], *units: str | None) -> float:
    """That of the first unit which is among those known."""
    return next((known[unit] for unit in units if unit and unit in known), 1.0)


def check_times(step: float, longest: float, divisor: float) -> None:
    """From the typical seconds between rows."""
    if not 5e-5 < step < longest:
        fitting = [unit for unit, size in TIME.items() if 5e-4 < step * divisor / size < 0.5]
        advice = f"add --time-unit {fitting[0]}" if fitting else "check its time column"
        raise WordbindError(f"its rows would be {step:.3g} s apart; {advice}")


def check_values(facts: Facts, largest: Floats, divisors: Floats | None = None) -> None:
    """From each column's largest magnitude. Only a file has divisors, and options that set them."""
    remedy = "give degrees, or metres for a hand" if divisors is None else ""
    for group in facts.groups:
        place = facts.group(group.name)
        size, divisor = float(np.nan_to_num(largest[place]).max()), 1 if divisors is None else divisors[place][0]
        if group.name == "joints" and facts.hardware and 0 < size < 3.3:  # an upright torso is near zero in any unit
            advice = "if they are radians, add --angle-unit rad" if divisor == 1 else "check them"
            raise WordbindError(f"no angle is over {size:.2g} degrees, which is no pose of an arm; {remedy or advice}")
        if (group.name == "torso" or facts.hardware) and size > 400:
            advice = "they must be degrees or radians" if divisor == 1 else "if they are degrees, add --angle-unit deg"
            raise WordbindError(f"an angle would be {size:,.0f} degrees; {remedy or advice}")
        if group == POSITION and size and not 0.005 < size < 10:
            fitting = [unit for unit, scale in reversed(LENGTH.items()) if 0.05 < size * divisor / scale < 3]
            advice = "add --length-unit " + " or ".join(fitting) if fitting else "check its values"
            raise WordbindError(f"the hand would be up to {size:.3g} m from the origin; {remedy or advice}")


def check_orientation(facts: Facts, values: Floats, times: Floats | None = None) -> None:
    if ORIENTATION in facts.groups:
        lengths = np.linalg.norm(values[:, facts.group("orientation")], axis=1)
        if (wrong := np.abs(lengths - 1) > UNIT_LENGTH).any():
            when = "" if times is None else f" at {times[wrong][0]:.15g} s"
            raise WordbindError(f"the quaternion qx,qy,qz,qw{when} has length {lengths[wrong][0]:.3g}, not unit length")

"""Joints together with their arm's URDF."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from wordbind.arms import described, kinematics_of, scale, unused
from wordbind.data.facts import Facts
from wordbind.display.text import abridged
from wordbind.errors import WordbindError
from wordbind.models.arrays import Floats

TURN = 2 * math.pi + 0.1  # no arm stays within this many degrees, and few go beyond this many radians
BEYOND = 40.0  # degrees or millimetres outside its limits, at which a joint cannot be in the unit that was stated


def with_urdf(
    facts: Facts, urdf: Path | str, tip: str | None, largest: Floats, judge_unit: bool = True
) -> tuple[Facts, list[str]]:
    """The facts of some joints with their URDF, which is a file or text, and notes for the user.

    Args:
        largest: Each joint's largest magnitude.
        judge_unit: Whether angles with no stated unit may be taken for degrees or radians, by their size.
    """
    notes, size = [], float(np.nan_to_num(largest).max())
    if judge_unit and not facts.units:
        unit = "rad" if size <= TURN else "deg"
        facts = facts.but(units=unit).grouped(*(replace(group, units=unit) for group in facts.groups))
        notes.append(f"by their size, the angles are taken to be in {unit} (--angle-unit)")
    facts = described(facts, urdf, tip)
    _check_range(facts, dict(zip(facts.columns, largest, strict=True)))
    if not tip:
        notes.append(f"taking the link {facts.tip} for the hand (--tip)")
    if others := unused(facts):
        notes.append(f"what is no part of the arm up to {facts.tip} is kept, but not learned: {abridged(others)}")
    return facts, notes


def _check_range(facts: Facts, largest: dict[str, float]) -> None:
    arm = kinematics_of(facts)
    assert arm is not None
    sizes = np.array([largest[name] for name in arm.joints]) * scale(arm, facts.units)
    allowed = np.fmax(np.abs(arm.limits).max(axis=1), np.where(arm.sliders, 0, 360)) + BEYOND  # an angle may wrap
    own = np.arange(len(sizes)) < len(sizes) - arm.fingers  # grippers are reported in all kinds of units
    if (wrong := own & (sizes > allowed)).any():
        joint, unit = int(wrong.argmax()), "mm" if arm.sliders[wrong.argmax()] else "degrees"
        raise WordbindError(
            f"{arm.joints[joint]} would reach {sizes[joint]:,.0f} {unit}, far beyond its limit; check --angle-unit, "
            "and that sliders are in metres"
        )
    if facts.units == "deg" and len(hinges := sizes[own & ~arm.sliders]) and 0 < hinges.max() < math.pi + 0.1:
        raise WordbindError(f"no angle is over {hinges.max():.2g} degrees; if they are radians, add --angle-unit rad")

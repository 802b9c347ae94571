"""The facts of each kind of input, wherever it comes from."""

import re

import numpy as np

from wordbind.data.facts import Facts, Side, numbered
from wordbind.errors import WordbindError
from wordbind.models.arrays import Floats
from wordbind.models.robots.icub import ARM_PORT, JOINTS, TORSO, check_hardware

COLUMNS = {"joints": (JOINTS, ARM_PORT), "torso": (TORSO,), "hand": (("x", "y", "z"),)}
RATES = range(1_000, 384_001)
MOST_CHANNELS = 64
UNIX = 1e8  # seconds; a time beyond this is a date


def sound_facts(rate: int, channels: int, depth: int | None) -> Facts:
    if rate not in RATES:
        raise WordbindError(f"sound at {rate} Hz is outside the limits of {RATES[0]:,} to {RATES[-1]:,} Hz")
    if not 0 < channels <= MOST_CHANNELS:
        raise WordbindError(f"sound may have 1 to {MOST_CHANNELS} channels, not {channels}")
    return Facts(rate=rate, columns=numbered("channel_", channels), depth=depth)


def series_facts(stream: str, width: int, rate: float, side: Side | None, hardware: str | None) -> Facts:
    """For joints, torso or hand, with this many columns of values."""
    columns = next((names for names in COLUMNS[stream] if len(names) == width), None)
    if columns is None:
        widths = " or ".join(str(len(names)) for names in COLUMNS[stream])
        raise WordbindError(f"{stream} takes {widths} columns besides the time, not {width}")
    if stream == "hand":
        return Facts(rate=rate, columns=columns, units="m", side=side)
    try:
        check_hardware(hardware or "2")
    except ValueError as error:
        raise WordbindError(str(error)) from error
    return Facts(rate=rate, columns=columns, units="deg", side=side if stream == "joints" else None, hardware=hardware)


def typical_rate(times: Floats) -> float:
    """Rows a second, passing over gaps and repeated stamps."""
    steps = np.diff(times)
    return float(f"{1 / np.median(steps[steps > 0]):.3g}") if (steps > 0).any() else 100.0


def side_of(name: str) -> Side | None:
    """The arm that a port's, a file's or a joint's name speaks of, if of just one.

    >>> side_of("/icub/left_arm/state:o"), side_of("dataRightArm.log"), side_of("l_elbow"), side_of("upright.csv")
    ('left', 'right', 'left', None)
    """
    sides: list[Side] = ["left", "right"]
    found = [side for side in sides if re.search(rf"{side}[ _-]?arm|\b({side}|{side[0]})[ _]elbow", name, re.I)]
    return found[0] if len(found) == 1 else None

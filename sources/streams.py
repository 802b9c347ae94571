"""The facts of each kind of input, wherever it comes from."""

import re
from collections.abc import Collection, Sequence
from itertools import groupby

import numpy as np

from wordbind.data.blocks import Hand, Joints, Sound, Touch
from wordbind.data.facts import ORIENTATION, POSES, Facts, Group, Side, numbered
from wordbind.data.item import Item
from wordbind.data.kinds import INPUTS, check_name, kind_of
from wordbind.errors import WordbindError
from wordbind.models.arrays import Floats
from wordbind.models.robots.icub import ARM_PORT, JOINTS, TORSO, check_hardware

RATES = range(1_000, 384_001)
MOST_CHANNELS = 64
UNIX = 1e8  # seconds; a time beyond this is a date
BRACKETED_UNIT = re.compile(r"\s*[(\[]([^\d()\[\]][^()\[\]]*)[)\]]$")


def sound_facts(rate: int, channels: int, depth: int | None) -> Facts:
    if rate not in RATES:
        raise WordbindError(f"sound at {rate} Hz is outside the limits of {RATES[0]:,} to {RATES[-1]:,} Hz")
    if not 0 < channels <= MOST_CHANNELS:
        raise WordbindError(f"sound may have 1 to {MOST_CHANNELS} channels, not {channels}")
    return Facts(rate=rate, depth=depth).grouped(Group("sound", numbered("channel_", channels)))


def series_facts(
    stream: str,
    columns: int | Sequence[str],
    rate: float,
    side: Side | None = None,
    hardware: str | None = None,
    units: str = "",
    kind: type[Item] | None = None,
) -> Facts:
    """For any stream of timed rows.

    Args:
        columns: Their names, or how many there are.
        hardware: Says that joints are an iCub's, and of which version. So do the iCub's names for them.
        units: Of a signal, or of the joints of an arm that is no iCub.
        kind: What the stream carries, if its name does not say.
    """
    check_name(stream)
    kind = kind or kind_of(stream)
    facts = Facts(rate, kind="" if kind is kind_of(stream) else kind.__name__.lower())
    width, names = (columns, ()) if isinstance(columns, int) else (len(columns), tuple(columns))
    if width < 1 or len({"time", *names}) <= len(names):
        raise WordbindError(f"{stream} needs at least one column besides the time, and no two of one name")
    if kind is Hand:
        return facts.but(units="m", side=side).grouped(*_pose(stream, width, names))
    if stream == "torso":
        if width != len(TORSO):
            raise WordbindError(f"torso takes {len(TORSO)} columns besides the time, not {width}")
        return facts.but(units="deg", hardware=hardware and _version(hardware)).grouped(Group("torso", TORSO, "deg"))
    if kind is Joints:
        if hardware or names[: len(JOINTS)] == JOINTS:
            facts, names, units = facts.but(hardware=_version(hardware or "2")), _icub_joints(width), "deg"
        return facts.but(units=units, side=side).grouped(Group("joints", names or numbered("joint_", width), units))
    groups = _by_unit(stream, names or numbered("sensor_" if kind is Touch else f"{stream}_", width), units)
    return facts.but(units=groups[0].units if len(groups) == 1 else "").grouped(*groups)


def with_groups(stream: str, facts: Facts) -> Facts:
    """The facts of a stream that states no groups, as in a recording of format 1."""
    if facts.groups or not facts.columns:
        return facts
    if kind_of(stream, facts) is Sound:
        return facts.grouped(Group("sound", facts.columns))
    stated = (facts.columns, facts.rate, facts.side, facts.hardware, facts.units)
    return series_facts(stream, *stated, kind=kind_of(stream, facts))


def _pose(stream: str, width: int, names: tuple[str, ...]) -> tuple[Group, ...]:
    for groups in POSES:
        columns = Facts().grouped(*groups).columns
        if len(columns) == width and names in ((), columns):
            return groups
    lacking = [name for name in ORIENTATION.columns if name not in names]
    if 0 < len(lacking) < len(ORIENTATION.columns):
        raise WordbindError(f"the orientation of {stream} lacks the column '{lacking[0]}'")
    raise WordbindError(
        f"{stream} takes x,y,z, then perhaps qx,qy,qz,qw, then perhaps gripper: 3, 4, 7 or 8 columns besides the time, "
        f"not {','.join(names) or width}"
    )


def _icub_joints(width: int) -> tuple[str, ...]:
    if width < len(JOINTS):
        raise WordbindError(f"an iCub's arm has at least {len(JOINTS)} joints, not {width}")
    return ARM_PORT if width == len(ARM_PORT) else (*JOINTS, *numbered("finger_", width - len(JOINTS)))


def _version(hardware: str) -> str:
    try:
        check_hardware(hardware)
    except ValueError as error:
        raise WordbindError(str(error)) from error
    return hardware


def _by_unit(stream: str, names: tuple[str, ...], units: str) -> list[Group]:
    """A group for each run of columns in one unit, which a name such as "fx (N)" may state."""
    runs = groupby(names, lambda name: found[1] if (found := BRACKETED_UNIT.search(name)) else units)
    return [
        Group(f"{stream}_{number}" if number > 1 else stream, tuple(run), unit)
        for number, (unit, run) in enumerate(runs, 1)
    ]


def ordered(streams: Collection[str]) -> list[str]:
    """The usual streams first, however they were given."""
    if len({stream.lower() for stream in streams}) < len(streams):
        raise WordbindError(f"the names of two streams differ only in case: {', '.join(streams)}")
    return [*(name for name in INPUTS if name in streams), *(name for name in streams if name not in INPUTS)]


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


def is_icub_arm(port: str) -> bool:
    """
    >>> [is_icub_arm(port) for port in ("/icubSim/left_arm/state:o", "/icub/head/state:o", "/ergocub/left_arm")]
    [True, False, False]
    """
    return bool(re.search(r"/icub[\w-]*/(left|right)_arm\b", port, re.I))

"""What the headings of a table of timed rows mean."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from wordbind.data.facts import ORIENTATION
from wordbind.errors import WordbindError
from wordbind.models.robots.icub import ARM_PORT, JOINTS, TORSO
from wordbind.sources.importers.options import Options
from wordbind.sources.importers.sheet import plain_name
from wordbind.sources.streams import BRACKETED_UNIT
from wordbind.sources.units import SPELLINGS

TIME = {"time", "times", "t", "timestamp", "time_stamp", "stamp", "seconds"}
SYNONYMS = {"wrist_pronosupination": "wrist_prosup", "pronosupination": "wrist_prosup"}
QUATERNION = re.compile(r"(?:^|_)(?:q|quat|quaternion|orientation|ori)_?([xyzw])$")


@dataclass(frozen=True)
class Heading:
    """
    >>> Heading.read(2, "X (mm)")
    Heading(place=2, text='X (mm)', name='x', unit='mm')
    """

    place: int
    text: str
    name: str
    unit: str | None

    @classmethod
    def read(cls, place: int, text: str) -> "Heading":
        stem, _, suffix = plain_name(text).rpartition("_")
        known = stem and suffix in SPELLINGS
        return cls(place, text, stem if known else plain_name(text), SPELLINGS[suffix] if known else None)


def has_time(cells: list[str]) -> bool:
    names = (Heading.read(0, cell).name for cell in cells if not cell[-1:].isdigit())
    return sum(map(bool, cells)) > 1 and any(name in TIME for name in names)


def time_and_others(cells: list[str]) -> tuple[Heading, list[Heading]]:
    headings = [Heading.read(place, cell) for place, cell in enumerate(cells) if cell]
    time = min((each for each in headings if each.name in TIME), key=lambda each: each.name != "time")
    text, count = Counter(each.text.lower() for each in headings).most_common(1)[0]
    if count > 1:
        raise WordbindError(f"two columns are called '{text}'")
    return time, [each for each in headings if each is not time]


def choose(stream: str, headings: list[Heading], options: Options) -> dict[str, Heading]:
    """The stream's columns in their proper order, by the names that they take."""
    if stream == "hand":
        return _pose(headings)
    if stream == "torso":
        axes = ("roll", "pitch", "yaw") if (options.hardware or "2").startswith("3") else ("yaw", "roll", "pitch")
        layouts = [TORSO, axes, tuple(f"torso_{axis}" for axis in axes)]
        return _by_name(headings, layouts) or _in_order(headings, layouts)
    if stream != "joints":
        return {each.text: each for each in headings}
    if not options.urdf and (named := _by_name(headings, [ARM_PORT, JOINTS])):
        return named
    if options.hardware:
        return _in_order(headings, [ARM_PORT, JOINTS])
    return {BRACKETED_UNIT.sub("", each.text) if each.unit else each.text: each for each in headings}


def choose_names(stream: str, names: Sequence[str], options: Options) -> dict[str, int]:
    """The same for names that state no units, giving each column's place."""
    if stream == "joints" and not options.hardware:
        return {name: place for place, name in enumerate(names)}
    headings = [Heading(place, name, plain_name(name), None) for place, name in enumerate(names)]
    return {name: each.place for name, each in choose(stream, headings, options).items()}


def _pose(headings: list[Heading]) -> dict[str, Heading]:
    orientation = {f"q{found[1]}": each for each in headings if (found := QUATERNION.search(each.name))}
    others, chosen = [each for each in headings if not QUATERNION.search(each.name)], {}
    for axis in "xyz":
        if len(found_axes := _called(others, axis, rf"(^|_|^p|pos){axis}($|_)")) != 1:
            raise WordbindError(
                f"one column must be called '{axis}', among {', '.join(each.text for each in headings)}"
            )
        chosen[axis] = found_axes[0]
    chosen |= {name: orientation[name] for name in ORIENTATION.columns if name in orientation}
    grippers = _called(others, "gripper", "gripper")
    return chosen | ({"gripper": grippers[0]} if len(grippers) == 1 else {})


def _called(headings: list[Heading], name: str, pattern: str) -> list[Heading]:
    exact = [each for each in headings if each.name == name]
    return exact or [each for each in headings if re.search(pattern, each.name)]


def _joint_name(heading: Heading) -> str:
    name = re.sub(r"^(left|right|l|r)_", "", heading.name)
    return SYNONYMS.get(name, name)


def _by_name(headings: list[Heading], layouts: list[tuple[str, ...]]) -> dict[str, Heading]:
    """Nothing, unless they have the iCub's names."""
    named = {_joint_name(each): each for each in headings}
    layout = next((layout for layout in layouts if set(layout) <= named.keys()), ())
    if layout and len(named) < len(headings):
        raise WordbindError("it has the joints of both arms; keep one")
    return {name: named[name] for name in layout}


def _in_order(headings: list[Heading], layouts: list[tuple[str, ...]]) -> dict[str, Heading]:
    """An iCub's joints by the numbers in their names, or else as they stand."""
    names = list(map(_joint_name, headings))
    if all(re.search(r"\d", name) for name in names):
        headings = sorted(headings, key=lambda each: int(re.findall(r"\d+", each.name)[-1]))
    elif any(name in each and each.index(name) != place for each in layouts for place, name in enumerate(names)):
        raise WordbindError(f"its joints are out of order, and none is called '{min(set(layouts[-1]) - set(names))}'")
    return {each.text: each for each in headings}

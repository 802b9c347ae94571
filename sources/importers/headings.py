"""What the headings of a table of joints, hand positions or touches mean."""

import re
from dataclasses import dataclass

from wordbind.errors import WordbindError
from wordbind.models.robots.icub import ARM_PORT, JOINTS, TORSO
from wordbind.sources.importers.sheet import plain_name
from wordbind.sources.units import SPELLINGS

TIME = {"time", "times", "t", "timestamp", "time_stamp", "stamp", "seconds"}
SYNONYMS = {"wrist_pronosupination": "wrist_prosup", "pronosupination": "wrist_prosup"}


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
    return sum(map(bool, cells)) > 1 and any(Heading.read(0, cell).name in TIME for cell in cells)


def choose(stream: str, cells: list[str], hardware: str | None) -> list[Heading]:
    """The time's column, and then the stream's in their proper order."""
    headings = [Heading.read(place, cell) for place, cell in enumerate(cells) if cell]
    time = min((each for each in headings if each.name in TIME), key=lambda each: each.name != "time")
    others = [each for each in headings if each is not time]
    texts = [each.text.lower() for each in headings]
    if twice := next((text for text in texts if texts.count(text) > 1), None):
        raise WordbindError(f"two columns are called '{twice}'")
    if stream == "touch":
        return [time, *others]
    if stream == "hand":
        return [time, *_axes(others)]
    axes = ("roll", "pitch", "yaw") if (hardware or "2").startswith("3") else ("yaw", "roll", "pitch")
    layouts = [ARM_PORT, JOINTS] if stream == "joints" else [TORSO, axes, tuple(f"torso_{axis}" for axis in axes)]
    return [time, *_joints(others, layouts)]


def _axes(headings: list[Heading]) -> list[Heading]:
    chosen = []
    for axis in "xyz":
        exact = [each for each in headings if each.name == axis]
        found = exact or [each for each in headings if re.search(rf"(^|_|^p|pos){axis}($|_)", each.name)]
        if len(found) != 1:
            raise WordbindError(
                f"one column must be called '{axis}', among {', '.join(each.text for each in headings)}"
            )
        chosen += found
    return chosen


def _joints(headings: list[Heading], layouts: list[tuple[str, ...]]) -> list[Heading]:
    """By the iCub's names, or else by the numbers in their names, or else as they stand."""
    named = {}
    for each in headings:
        name = re.sub(r"^(left|right|l|r)_", "", each.name)
        named[SYNONYMS.get(name, name)] = each
    if layout := next((layout for layout in layouts if set(layout) <= named.keys()), None):
        if len(named) < len(headings):
            raise WordbindError("it has the joints of both arms; keep one")
        return [named[name] for name in layout]
    if all(re.search(r"\d", each.name) for each in headings):
        return sorted(headings, key=lambda each: int(re.findall(r"\d+", each.name)[-1]))
    for layout in layouts:
        if any(name in layout and layout.index(name) != place for place, name in enumerate(named)):
            raise WordbindError(
                f"its joints are out of order, and none is called '{min(set(layouts[-1]) - named.keys())}'"
            )
    return headings

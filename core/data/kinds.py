"""What an input carries."""

import re

from wordbind.data.blocks import Hand, Joints, Signal, Sound, Touch
from wordbind.data.events import Mark
from wordbind.data.facts import Facts
from wordbind.data.item import Item
from wordbind.data.notices import Remark, Revision, Underway
from wordbind.errors import WordbindError

KINDS: dict[str, type[Item]] = {kind.__name__.lower(): kind for kind in (Sound, Joints, Hand, Touch, Signal, Mark)}

INPUTS: dict[str, type[Item]] = {
    "audio": Sound,
    "joints": Joints,
    "torso": Joints,
    "hand": Hand,
    "touch": Touch,
    "marks": Mark,
    "episodes": Mark,
}
"""The names that say what their streams carry."""


def kind_of(stream: str, facts: Facts | None = None) -> type[Item]:
    """
    >>> [kind.__name__ for kind in (kind_of("audio"), kind_of("force"), kind_of("headset", Facts(kind="sound")))]
    ['Sound', 'Signal', 'Sound']
    """
    return KINDS[facts.kind] if facts and facts.kind else INPUTS.get(stream, Signal)


def check_name(stream: str) -> None:
    """An input's name is also that of its file, on systems that ignore case too."""
    if not re.fullmatch(r"\w[\w-]{0,59}", stream):
        raise WordbindError(f"a stream's name is up to 60 letters, digits, _ and -, not {stream!r}")
    taken = {*INPUTS, "labels", Revision.stream, Remark.stream, Underway.stream}
    if stream not in INPUTS and stream.lower() in taken:
        raise WordbindError(f"the name '{stream}' is reserved; give the stream another")

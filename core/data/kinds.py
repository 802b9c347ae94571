"""What an input carries."""

from wordbind.data.blocks import Hand, Joints, Signal, Sound, Touch
from wordbind.data.events import Mark
from wordbind.data.facts import Facts
from wordbind.data.item import Item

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

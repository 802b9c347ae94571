"""The type of a stream."""

from dataclasses import dataclass

from wordbind.data.facts import Facts
from wordbind.data.item import Item


@dataclass(frozen=True)
class Port:
    """What a stream carries."""

    kind: type[Item]
    facts: Facts

"""What a spotter remembers."""

from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

WHOLE = -1

Meaning = tuple[str, int | str]
"""A stream's name, and a symbol of that stream."""


@dataclass
class Label:
    """One occurrence of a symbol, with the number by which a revision may refer to it."""

    stream: str
    symbol: int | str
    take: int | None = None

    @property
    def meaning(self) -> Meaning:
        return self.stream, self.symbol


@dataclass
class Lesson:
    """A stretch, such as a sentence, that came with something of another stream.

    Attributes:
        frames: `(n, d)`, at an even rate. They may be left out until they are searched.
        raw: The signal behind them.
        partners: What it came with.
        anchor: A frame that the pattern holds, if one is known.
        names: What its own lexicon called it, each with the number of the pattern that was named, or `WHOLE`.
    """

    frames: NDArray[Any] | None
    raw: NDArray[Any] | None = None
    partners: list[Label] = field(default_factory=list)
    anchor: int | None = None
    names: list[tuple[int, Label]] = field(default_factory=list)

    def means(self, meaning: Meaning) -> bool:
        return any(partner.meaning == meaning for partner in self.partners)

    def relabel(self, label: Label, symbol: int | None) -> None:
        """Give one of its labels another symbol, or with None remove it."""
        if symbol is not None:
            label.symbol = symbol
        else:
            self.partners = [each for each in self.partners if each is not label]
            self.names = [(part, each) for part, each in self.names if each is not label]

    def withdraw(self, pattern: int) -> list[Label]:
        """Remove what a pattern in it was called, and give that."""
        labels, self.names = self.called(pattern), [each for each in self.names if each[0] != pattern]
        return labels

    def called(self, pattern: int) -> list[Label]:
        return [label for part, label in self.names if part == pattern]

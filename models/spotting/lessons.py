"""What a spotter remembers."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from wordbind.models.lexicon import Change

LESSONS = 12  # remembered for each meaning
CAPACITY = 300  # and in all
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


@dataclass
class Lessons:
    """The newest lessons of each meaning, by their number."""

    lessons: dict[int, Lesson] = field(default_factory=dict)
    next_lesson: int = 0

    def remember(self, lesson: Lesson) -> int:
        """Keep a lesson, and give its number."""
        self.lessons[self.next_lesson] = lesson
        self.next_lesson += 1
        return self.next_lesson - 1

    def lessons_of(self, meaning: Meaning) -> list[int]:
        return [number for number, lesson in self.lessons.items() if lesson.means(meaning)]

    def held(self) -> list[tuple[Meaning, list[int]]]:
        """For each pattern that has been found, its meaning and the lessons that hold it, the best first."""
        return []

    def forget(self, number: int) -> None:
        del self.lessons[number]

    def make_room(self, meaning: Meaning) -> None:
        """Forget the oldest lessons. Those without the meaning's pattern must not crowd out those that have it."""
        while len(numbers := self.lessons_of(meaning)) > LESSONS and (spare := self._spare(numbers[:-1])):
            held = {number for its, lessons in self.held() if its == meaning for number in lessons}
            lacking = [number for number in spare if number not in held]
            self.forget((lacking if len(lacking) > LESSONS // 3 else spare)[0])
        while len(self.lessons) > CAPACITY:
            needed = {number for _, lessons in self.held() for number in lessons[: LESSONS // 3]}
            self.forget(min(self.lessons, key=needed.__contains__))

    def follow(self, stream: str, change: Change) -> set[Meaning]:
        """Mend the labels after a change to a stream's lexicon. Give the meanings whose lessons are now others."""
        touched: set[Meaning] = set()
        for lesson in self.lessons.values():
            for label in [*lesson.partners, *(label for _, label in lesson.names)]:
                if label.meaning == (stream, change.symbol) and change.covers(label.take):
                    if label in lesson.partners:
                        touched |= {(stream, each) for each in (change.symbol, change.into) if each is not None}
                    lesson.relabel(label, change.into)
        return touched

    def _spare(self, numbers: list[int]) -> list[int]:
        """The lessons that none of their meanings is short of."""
        counts = Counter(partner.meaning for lesson in self.lessons.values() for partner in lesson.partners)
        return [n for n in numbers if all(counts[partner.meaning] > LESSONS for partner in self.lessons[n].partners)]

"""Concepts that grow: sets of symbols of two streams that keep coming together."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from wordbind.models.lexicon import Change

Member = tuple[int, int]
"""A side, 0 or 1, and a symbol of that side."""

LESSONS = 16  # remembered for each symbol of the first side, so that a new habit can replace an old one
COINCIDENCE = 2  # lessons that may join two concepts by mistake


@dataclass
class Lesson:
    """Two symbols that came together, and the number that each one's lexicon gave to the take."""

    symbols: list[int]
    takes: list[int | None]


@dataclass
class Concepts:
    """Each symbol is tied to the partner that it came with most often, and a concept is whatever hangs together.

    So synonyms share a concept, and so do the two halves of a gesture. A wrong word is outvoted by the right ones.

    >>> concepts = Concepts()
    >>> for word, action in [(0, 5), (1, 6), (2, 5), (1, 6), (0, 5), (1, 5)]:
    ...     _ = concepts.learn(word, action)
    >>> concepts.members()
    {0: ([0, 2], [5]), 1: ([1], [6])}
    >>> concepts.recall(1, 5)
    (0, 0.667)
    """

    lessons: list[Lesson] = field(default_factory=list)
    concepts: tuple[dict[int, int], dict[int, int]] = field(default_factory=lambda: ({}, {}))
    """For each side, the concept of each symbol."""
    next_concept: int = 0

    def __post_init__(self) -> None:
        self._recount()

    def learn(self, first: int, second: int, takes: tuple[int | None, int | None] = (None, None)) -> list[Change]:
        """Two symbols came together. Give the changes to the concepts that there were."""
        self.lessons.append(Lesson([first, second], list(takes)))
        self._count(self.lessons[-1], 1)
        settled = self._settled(first, second)
        while self._partners[0, first].total() > LESSONS:
            oldest = next(place for place, lesson in enumerate(self.lessons) if lesson.symbols[0] == first)
            self._count(forgotten := self.lessons.pop(oldest), -1)
            settled &= (1, forgotten.symbols[1]) in self._partners
        return [] if settled else list(self._regroup())

    def revise(self, side: int, change: Change) -> list[Change]:
        """Follow a change to one side's lexicon, as if the lessons had come with the mended symbols."""
        for lesson in [lesson for lesson in self.lessons if lesson.symbols[side] == change.symbol]:
            if change.into is None:
                self.lessons.remove(lesson)
            elif change.covers(lesson.takes[side]):
                lesson.symbols[side] = change.into
        if change.into is not None and change.change != "move" and change.symbol in self.concepts[side]:
            self.concepts[side].setdefault(change.into, self.concepts[side][change.symbol])
        self._recount()
        return list(self._regroup())

    def concept(self, side: int, symbol: int) -> tuple[int | None, float]:
        """A symbol's concept, and the share of its lessons that bear that out, with half a lesson of doubt."""
        if (concept := self.concepts[side].get(symbol)) is None:
            return None, 0.0
        partners, others = self._partners[side, symbol], self.concepts[1 - side]
        agreeing = sum(count for partner, count in partners.items() if others[partner] == concept)
        return concept, round(agreeing / (partners.total() + 0.5), 3)

    def recall(self, side: int, symbol: int) -> tuple[int | None, float]:
        """The other side's symbol that goes best with this one, and the confidence in their concept."""
        concept, confidence = self.concept(side, symbol)
        return None if concept is None else self._favourite(side, symbol), confidence

    def members(self) -> dict[int, tuple[list[int], list[int]]]:
        """The symbols of either side in each concept."""
        found: dict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, concepts in enumerate(self.concepts):
            for symbol in sorted(concepts):
                found[concepts[symbol]][side].append(symbol)
        return dict(sorted(found.items()))

    def counts(self) -> Counter[tuple[int, int]]:
        """How many of the remembered lessons had each two symbols."""
        return Counter((lesson.symbols[0], lesson.symbols[1]) for lesson in self.lessons)

    def _recount(self) -> None:
        self._grouped: list[list[Member]] | None = None
        self._partners: dict[Member, Counter[int]] = defaultdict(Counter)
        for lesson in self.lessons:
            self._count(lesson, 1)

    def _count(self, lesson: Lesson, step: int) -> None:
        for side in (0, 1):
            member, partner = (side, lesson.symbols[side]), lesson.symbols[1 - side]
            partners = self._partners[member]
            partners[partner] += step
            if not partners[partner]:
                del partners[partner]
            if not partners:
                del self._partners[member]

    def _settled(self, first: int, second: int) -> bool:
        """Whether two symbols are in one concept that no count can break up: one symbol's partners have no other."""
        return self.concepts[0].get(first, -1) == self.concepts[1].get(second) and any(
            all(len(self._partners[1 - side, partner]) == 1 for partner in self._partners[side, symbol])
            for side, symbol in enumerate((first, second))
        )

    def _favourite(self, side: int, symbol: int) -> int:
        """A tie goes to the partner that has less to do with anything else."""
        partners = self._partners[side, symbol]
        if len(partners) == 1:
            return next(iter(partners))
        return min(partners, key=lambda each: (-partners[each], self._partners[1 - side, each].total(), each))

    def _groups(self) -> list[list[Member]]:
        """Symbols joined by favourites, and by partners that are too frequent to be mistakes."""
        group_of = {member: [member] for member in sorted(self._partners)}
        for side, symbol in group_of:
            partners, favourite = self._partners[side, symbol], self._favourite(side, symbol)
            for partner, count in partners.items():
                most = max(partners[favourite], *self._partners[1 - side, partner].values())
                ours, theirs = group_of[side, symbol], group_of[1 - side, partner]
                if ours is not theirs and (partner == favourite or count > max(COINCIDENCE, 0.6 * most)):
                    ours += theirs
                    group_of.update(dict.fromkeys(theirs, ours))
        return sorted(sorted(group) for member, group in group_of.items() if member == group[0])

    def _regroup(self) -> Iterator[Change]:
        """Each old concept goes to the group that has most of its lessons, so that its number keeps its meaning."""
        groups = self._groups()
        if groups == self._grouped:
            return
        self._grouped = groups
        shares: Counter[tuple[int, int]] = Counter()
        for place, group in enumerate(groups):
            for side, symbol in group:
                if symbol in self.concepts[side]:
                    shares[self.concepts[side][symbol], place] += self._partners[side, symbol].total()
        ranked = sorted(shares, key=lambda pair: (-shares[pair], pair))
        numbers: dict[int, int] = {}
        for concept, place in ranked:
            if place not in numbers and concept not in numbers.values():
                numbers[place] = concept
        for place in (place for place in range(len(groups)) if place not in numbers):
            numbers[place], self.next_concept = self.next_concept, self.next_concept + 1
            if (parent := next((concept for concept, each in ranked if each == place), None)) is not None:
                yield Change("split", parent, numbers[place])
        for concept in sorted(set(chain(*(side.values() for side in self.concepts))) - set(numbers.values())):
            heir = next((numbers[place] for each, place in ranked if each == concept), None)
            yield Change("retire" if heir is None else "merge", concept, heir)
        self.concepts = ({}, {})
        for place, group in enumerate(groups):
            for side, symbol in group:
                self.concepts[side][symbol] = numbers[place]

"""Concepts as sets of symbols, of any number of streams, that keep coming together."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from wordbind.models.concepts.contrast import contrast
from wordbind.models.concepts.numbering import Member, renumbered
from wordbind.models.concepts.recency import contradicted, current
from wordbind.models.lexicon import Change

LESSONS = 16  # remembered for each symbol, with each later side
DOUBT = 0.49  # the most confidence in a symbol whose last lessons disagree


@dataclass(eq=False)
class Lesson:
    """Two symbols that came together, the number that each one's lexicon gave to the take, and their sides."""

    symbols: list[int]
    takes: list[int | None]
    sides: tuple[int, int] = (0, 1)


@dataclass
class Concepts:
    """Each symbol is tied to the partner that it goes with best, and a concept is whatever hangs together.

    So synonyms share a concept, and so do the two halves of a gesture. A wrong word is outvoted, a correction wins,
    and a word that comes with everything gets no concept. Each stream is a side: 0, 1, 2 and so on.

    >>> concepts = Concepts()
    >>> for word, action in [(0, 5), (1, 6), (2, 5), (1, 6), (0, 5), (1, 5)]:
    ...     _ = concepts.learn(word, action)
    >>> concepts.members()
    {0: ([0, 2], [5]), 1: ([1], [6])}
    >>> concepts.recall(1, 5)
    (0, 0.667)
    """

    lessons: list[Lesson] = field(default_factory=list)
    concepts: list[dict[int, int]] = field(default_factory=lambda: [{}, {}])
    """For each side, the concept of each symbol."""
    general: list[tuple[int, int, int]] = field(default_factory=list)
    """Each (side, other side, symbol) where the symbol goes with anything of that other side."""
    naming: int = 0
    """The side whose symbols name the others', such as the words. It is they that a tutor corrects."""
    next_concept: int = 0

    def __post_init__(self) -> None:
        self._index()

    def learn(self, *symbols: int | None, takes: Sequence[int | None] = ()) -> list[Change]:
        """A symbol of each side, or None, came together. Give the changes to the concepts that there were."""
        self.concepts += [{} for _ in symbols[len(self.concepts) :]]
        present = [
            (side, symbol) for side in self._sides() if side < len(symbols) and (symbol := symbols[side]) is not None
        ]
        settled = True
        for (side, symbol), (other, partner) in combinations(present, 2):
            numbers = [takes[each] if takes else None for each in (side, other)]
            settled &= self._add(Lesson([symbol, partner], numbers, (side, other)))
        return [] if settled else self._regroup()

    def revise(self, side: int, change: Change) -> list[Change]:
        """Follow a change to one side's lexicon, as if the lessons had come with the mended symbols."""
        for lesson in [lesson for lesson in self.lessons if side in lesson.sides]:
            end = lesson.sides.index(side)
            if lesson.symbols[end] == change.symbol and change.covers(lesson.takes[end]):
                if change.into is None:
                    self.lessons.remove(lesson)
                else:
                    lesson.symbols[end] = change.into
        known = self.concepts[side] if side < len(self.concepts) else {}
        if change.into is not None and change.change != "move" and change.symbol in known:
            known.setdefault(change.into, known[change.symbol])
        self._index()
        return self._regroup()

    def unlink(self, first: Member, second: Member) -> list[Change]:
        """Forget the lessons of two symbols, each given as (side, symbol)."""
        kept = [each for each in self.lessons if set(zip(each.sides, each.symbols, strict=True)) != {first, second}]
        if len(kept) == len(self.lessons):
            raise ValueError("they never came together")
        self.lessons = kept
        self._index()
        return self._regroup()

    def separate(self, member: Member, other: int) -> list[Change]:
        """Forget all the lessons that a symbol, given as (side, symbol), had with another side."""
        if not (chance := self._histories[member[0], other].get(member[1])):
            return []
        self.lessons = [lesson for lesson in self.lessons if lesson not in chance]
        self._index()
        return self._regroup()

    def concept(self, side: int, symbol: int) -> tuple[int | None, float]:
        """A symbol's concept, and the share of its lessons that bear that out, with half a lesson of doubt."""
        if side >= len(self.concepts) or (concept := self.concepts[side].get(symbol)) is None:
            return None, 0.0
        best, most = 0.0, 1.0
        for other, theirs in enumerate(self.concepts):
            if other != side and (partners := self._partners(side, other, symbol)):
                agreeing = [partner for partner in partners if theirs.get(partner) == concept]
                best = max(best, len(agreeing) / (len(partners) + 0.5))
                disputed = agreeing and len(set(partners)) > 1 and self._rank(side) < self._rank(other)
                most = DOUBT if disputed and contradicted(partners, _commonest(agreeing), agreeing) else most
        return concept, round(min(best, most), 3)

    def recall(self, side: int, symbol: int, other: int | None = None) -> tuple[int | None, float]:
        """The symbol of another side, by default the first other, that goes best with this one; and the confidence."""
        (concept, confidence), other = self.concept(side, symbol), int(side == 0) if other is None else other
        if concept is None or other >= len(self.concepts):
            return None, confidence
        members = [each for each, its in self.concepts[other].items() if its == concept]
        met = [partner for partner in self._partners(side, other, symbol) if partner in members]
        if met:
            return _commonest(met), confidence
        return max(members, key=lambda each: self._weight((other, each)), default=None), confidence

    def members(self) -> dict[int, tuple[list[int], ...]]:
        """The symbols of each side in each concept."""
        found: dict[int, tuple[list[int], ...]] = defaultdict(lambda: tuple([] for _ in self.concepts))
        for side, concepts in enumerate(self.concepts):
            for symbol in sorted(concepts):
                found[concepts[symbol]][side].append(symbol)
        return dict(sorted(found.items()))

    def name_by(self, side: int) -> None:
        """Make a side the `naming` one, also in the lessons so far."""
        self.naming = side
        for lesson in self.lessons:
            if self._rank(lesson.sides[0]) > self._rank(lesson.sides[1]):
                lesson.symbols, lesson.takes, lesson.sides = (
                    lesson.symbols[::-1],
                    lesson.takes[::-1],
                    lesson.sides[::-1],
                )

    def _rank(self, side: int) -> int:
        return -1 if side == self.naming else side

    def _sides(self) -> list[int]:
        return sorted(range(len(self.concepts)), key=self._rank)

    def _index(self) -> None:
        self._histories: dict[tuple[int, int], dict[int, list[Lesson]]] = defaultdict(dict)
        for lesson in self.lessons:
            self._enter(lesson)

    def _enter(self, lesson: Lesson) -> None:
        for sides, symbol in _ends(lesson):
            self._histories[sides].setdefault(symbol, []).append(lesson)

    def _add(self, lesson: Lesson) -> bool:
        """Remember a lesson, and tell whether the concepts surely stay as they are."""
        history = self._histories[lesson.sides].get(lesson.symbols[0], [])
        if history and None not in lesson.takes and history[-1].takes == lesson.takes:  # again, with a third token
            return True
        self.lessons.append(lesson)
        self._enter(lesson)
        settled = self._is_settled(lesson)
        if len(history) > LESSONS:
            self.lessons.remove(oldest := history[0])
            for sides, symbol in _ends(oldest):
                self._histories[sides][symbol].remove(oldest)
                if not self._histories[sides][symbol]:
                    del self._histories[sides][symbol]
            settled &= oldest.symbols[1] in self._met(*lesson.sides, lesson.symbols[0])
        return settled

    def _is_settled(self, lesson: Lesson) -> bool:
        """Whether its symbols are in one concept that no count can break up: one's few partners have no other."""
        (side, other), (symbol, partner) = lesson.sides, lesson.symbols
        return self.concepts[side].get(symbol, -1) == self.concepts[other].get(partner) and any(
            len(met := set(self._met(*sides, each))) < 3
            and all(set(self._met(*sides[::-1], theirs)) == {each} for theirs in met)
            for sides, each in _ends(lesson)
        )

    def _met(self, side: int, other: int, symbol: int) -> list[int]:
        end = self._rank(side) < self._rank(other)
        return [lesson.symbols[end] for lesson in self._histories[side, other].get(symbol, ())]

    def _partners(self, side: int, other: int, symbol: int) -> list[int]:
        """Those that count: since the last correction, and without any that go with anything."""
        if (side, other, symbol) in self.general:
            return []
        ignored = {each for *sides, each in self.general if sides == [other, side]}
        return current([partner for partner in self._met(side, other, symbol) if partner not in ignored])

    def _weight(self, member: Member) -> int:
        return sum(len(self._histories[member[0], other].get(member[1], ())) for other in range(len(self.concepts)))

    def _regroup(self) -> list[Change]:
        self.general, ties = [], list[tuple[Member, Member]]()
        for side, other in combinations(self._sides(), 2):
            ends = (side, other), (other, side)
            histories = {name: self._met(side, other, name) for name in sorted(self._histories[side, other])}
            pairs, general = contrast(histories, _accompanied(self._histories[side, other]))
            self.general += [(*end, each) for end, found in zip(ends, general, strict=True) for each in found]
            ties += [((side, name), (other, named)) for name, named in pairs]
        self.concepts, self.next_concept, changes = renumbered(ties, self.concepts, self.next_concept, self._weight)
        return changes


def _ends(lesson: Lesson) -> Iterator[tuple[tuple[int, int], int]]:
    """Each symbol, with its own side and then the other."""
    return zip((lesson.sides, lesson.sides[::-1]), lesson.symbols, strict=True)


def _accompanied(histories: dict[int, list[Lesson]]) -> set[int]:
    """The names that mostly shared their partner's take with another name."""
    names = {(lesson.takes[1], name) for name, lessons in histories.items() for lesson in lessons}
    shared = {take for take, count in Counter(take for take, _ in names).items() if count > 1} - {None}
    if not shared:
        return set()
    return {
        name
        for name, lessons in histories.items()
        if 2 * sum(each.takes[1] in shared for each in lessons) > len(lessons)
    }


def _commonest(partners: list[int]) -> int:
    """A tie goes to the latest."""
    return Counter(reversed(partners)).most_common(1)[0][0]

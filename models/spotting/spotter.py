"""Patterns that are found by what they come with, online and in bounded memory."""

import math
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from typing import NamedTuple

import numpy as np

from wordbind.models.arrays import Singles
from wordbind.models.lexicon import Change
from wordbind.models.spotting import discovery
from wordbind.models.spotting.discovery import FEWEST, THRESHOLD, Lengths, Span, Template
from wordbind.models.spotting.lessons import LESSONS, Lessons, Meaning
from wordbind.models.spotting.matching import Searched, trace

OTHERS = 80  # lessons of other meanings that a pattern is tested on
SEEDS = 3  # lessons whose every window is tried
SETTLED = 64  # lessons after which the features' scale stays as it is
STEADY = 0.8  # the share of its lessons in which a pattern has one partner, if it names that stream too
WORTH_A_LOOK = 0.15  # the likeness of a match that gets a second opinion
ALLOWANCE = 0.1  # since the nearest of many misses is nearer than one of them would be
CAUTION = 0.12  # likeness more for a pattern that has never been met inside anything
SHARPNESS = 14.0  # log odds of being right for each unit of likeness


Candidate = tuple[float, int, Span]
"""A likeness, a pattern's number, and where."""


@dataclass
class Pattern:
    """What recurs with a meaning. `spans` has its place in each lesson that holds it, the most typical first.

    `near` has the lessons of other meanings that come closest to it.
    """

    meaning: Meaning
    template: Template
    spans: dict[int, Span]
    near: list[int] = field(default_factory=list)


class Spot(NamedTuple):
    """A pattern lies from frame `first` to the one before `last`."""

    pattern: int
    first: int
    last: int
    confidence: float


@dataclass
class Spotter(Lessons):
    """Remember lessons, `review` a meaning to find or revise its patterns, and `spot` them in other frames.

    Attributes:
        angular: Compare frames by their angle, once each column is standardised. Otherwise they are taken as they
            are, and should be scaled as `matching` says.
        weights: Then, by how much each standardised column is multiplied, `(d,)`.
    """

    shortest: int = 8
    longest: int = 60
    angular: bool = False
    weights: Singles | None = None

    patterns: dict[int, Pattern] = field(default_factory=dict)
    next_pattern: int = 0
    scale: Singles | None = None
    """Each column's mean and standard deviation, `(2, d)`."""
    scaled_at: int = 0

    def __post_init__(self) -> None:
        self._searched: dict[int, Searched] = {}

    def changed(self, number: int) -> None:
        """A lesson was given other frames."""
        self._searched.pop(number, None)

    def patterns_of(self, meaning: Meaning) -> list[int]:
        return [number for number, pattern in self.patterns.items() if pattern.meaning == meaning]

    def held(self) -> list[tuple[Meaning, list[int]]]:
        return [(pattern.meaning, list(pattern.spans)) for pattern in self.patterns.values()]

    def forget(self, number: int) -> None:
        super().forget(number)
        self.changed(number)
        for pattern in self.patterns.values():
            pattern.spans.pop(number, None)

    def follow(self, stream: str, change: Change) -> set[Meaning]:
        touched = super().follow(stream, change)
        for pattern in self.patterns.values():
            if pattern.meaning in touched:
                labels = (label for number in pattern.spans for label in self.lessons[number].partners)
                heirs = Counter(label.meaning for label in labels if label.stream == stream)
                pattern.meaning = max(heirs, key=heirs.__getitem__, default=pattern.meaning)
        return touched

    def review(self, meaning: Meaning) -> None:
        """Find a meaning's patterns, or revise them. Every lesson must have its frames."""
        self._rescale()
        left, others = self.lessons_of(meaning), self._others(meaning)
        earlier = {number: self.patterns.pop(number) for number in self.patterns_of(meaning)}
        while len(left) >= FEWEST and len(others) >= FEWEST:
            likeliest = max(earlier.values(), key=lambda old: len(old.spans.keys() & left), default=None)
            if (pattern := self._find(meaning, left, others, likeliest)) is None:
                break
            left = [lesson for lesson in left if lesson not in pattern.spans]
            if (number := next((number for number, old in earlier.items() if _same(old, pattern)), None)) is not None:
                self.patterns[number] = pattern
                del earlier[number]
            elif not self._redundant(pattern):
                self.patterns[self.next_pattern], self.next_pattern = pattern, self.next_pattern + 1

    def spot(self, frames: Singles, untried: Collection[int] = ()) -> list[Spot]:
        """Every occurrence of the patterns in frames `(n, d)`, in order. Of two that overlap, the likelier is kept.

        More is asked of the `untried` patterns, whose lessons are too short to have shown what else resembles them.
        """
        searched, candidates = Searched(self._scaled(frames)), list[Candidate]()
        for number, pattern in self.patterns.items():
            for likeness, span in _occurrences(pattern, searched, WORTH_A_LOOK):
                judged = self._judged(pattern, likeness, searched, span) - CAUTION * (number in untried)
                if judged > THRESHOLD:
                    candidates.append((judged, number, span))
        return _chosen(candidates)

    def recognise(self, frames: Singles) -> list[Spot]:
        """The pattern that the frames are as a whole, if any. Its template may hold surroundings that they lack."""
        scaled, candidates = self._scaled(frames), list[Candidate]()
        for number, pattern in self.patterns.items():
            excerpts = [Searched(self._search(lesson).frames[slice(*span)]) for lesson, span in pattern.spans.items()]
            lead = self._lead(pattern, scaled, excerpts) if 2 * len(frames) > len(pattern.template.frames) else None
            if lead is not None and lead + ALLOWANCE > THRESHOLD:
                candidates.append((lead + ALLOWANCE, number, (0, len(frames))))
        return _chosen(candidates)

    def holds(self, lesson: int, pattern: int) -> bool:
        return pattern in self.patterns and bool(_occurrences(self.patterns[pattern], self._search(lesson)))

    def unrelated(self, number: int) -> tuple[str, ...]:
        """The other streams whose symbols vary among the lessons that hold a pattern."""
        pattern, met = self.patterns[number], dict[str, Counter[int | str]]()
        for label in (label for lesson in pattern.spans for label in self.lessons[lesson].partners):
            met.setdefault(label.stream, Counter())[label.symbol] += 1
        varied = (stream for stream, counts in met.items() if max(counts.values()) < STEADY * counts.total())
        return tuple(stream for stream in varied if stream != pattern.meaning[0])

    def start_afresh(self) -> None:
        """The lessons have frames of another kind. Make the templates anew from the same spans."""
        self.scaled_at = 0
        self._rescale()

    def _judged(self, pattern: Pattern, likeness: float, searched: Searched, span: Span) -> float:
        """A second opinion on a match: is it, with a little either side, more like the lessons or the near misses?

        A mean template cannot tell that "y" is no "white". The lesson that had a "y" can.
        """
        context = 2 * self.shortest // 5
        frames = searched.frames[max(0, span[0] - context) : span[1] + context]
        lead = self._lead(pattern, frames, list(map(self._search, pattern.spans)))
        return likeness if lead is None else (likeness + lead + ALLOWANCE) / 2

    def _lead(self, pattern: Pattern, frames: Singles, examples: list[Searched]) -> float | None:
        """By how much frames match into the best two examples better than into two near misses, in contrasts."""
        groups = examples, [self._search(number) for number in pattern.near if number in self.lessons]
        if min(map(len, groups)) < 2:
            return None
        ours, theirs = (sorted(each.match(frames)[0] for each in group)[-2:] for group in groups)
        return (sum(ours) - sum(theirs)) / 2 / pattern.template.contrast

    def _others(self, meaning: Meaning) -> list[int]:
        """Lessons without the meaning: the newest of each other meaning, then the next newest, and so on."""
        groups: dict[Meaning, list[int]] = {}
        for number, lesson in reversed(self.lessons.items()):
            if lesson.partners and not lesson.means(meaning):
                groups.setdefault(lesson.partners[0].meaning, []).append(number)
        numbers = [number for number in chain(*zip_longest(*groups.values())) if number is not None]
        return numbers[:OTHERS]

    def _find(self, meaning: Meaning, left: list[int], others: list[int], old: Pattern | None) -> Pattern | None:
        """In all of these lessons, or failing that in the likelier half, since a meaning may have two patterns."""
        lengths, numbers = Lengths(self.shortest, self.longest), left[-2 * LESSONS :]
        examples = [self._search(number) for number in numbers]
        window = self._window(old) if old and old.spans else None
        settled = old and len(old.spans) >= max(2 * FEWEST, len(numbers) - 1) and _occurrences(old, examples[-1])
        places = range(len(numbers))[-SEEDS if window is None else -1 :]
        seeds = {} if settled else {place: self.lessons[numbers[place]].anchor for place in places}
        found = discovery.discover(examples, list(map(self._search, others)), lengths, seeds, window)
        if found is None:
            return None
        spans = {numbers[place]: span for place, span in found.spans.items()}
        return Pattern(meaning, found.template, spans, [others[place] for place in found.near])

    def _redundant(self, new: Pattern) -> bool:
        """Whether another meaning has this very pattern."""

        def covers(a: Pattern, b: Pattern) -> bool:
            found = ((span, _occurrences(a, self._search(number))) for number, span in list(b.spans.items())[:FEWEST])
            return all(any(_shared(span, each) > 0.5 for _, each in there) for span, there in found)

        rivals = (old for old in self.patterns.values() if old.meaning != new.meaning)
        return any(covers(old, new) and covers(new, old) for old in rivals)

    def _window(self, pattern: Pattern) -> Singles:
        number, (first, last) = next(iter(pattern.spans.items()))
        return self._search(number).frames[first:last]

    def _rescale(self) -> None:
        """Standardise afresh whenever the lessons have doubled, and bring the templates to the new scale."""
        if not self.angular or self.scaled_at >= SETTLED or len(self.lessons) < max(1, 2 * self.scaled_at):
            return
        frames = np.concatenate([lesson.frames for lesson in self.lessons.values() if lesson.frames is not None])
        self.scale = np.stack([frames.mean(axis=0, dtype=np.float32), frames.std(axis=0, dtype=np.float32) + 1e-6])
        self.scaled_at, self._searched = len(self.lessons), {}
        for number, pattern in list(self.patterns.items()):
            examples, others = [self._search(lesson) for lesson in pattern.spans], self._others(pattern.meaning)
            enough = min(len(examples), len(others)) >= FEWEST
            if found := enough and discovery.tested(self._window(pattern), examples, list(map(self._search, others))):
                pattern.template = found.template
            else:
                del self.patterns[number]

    def _search(self, number: int) -> Searched:
        if number not in self._searched:
            frames = self.lessons[number].frames
            assert frames is not None
            self._searched[number] = Searched(self._scaled(frames))
        return self._searched[number]

    def _scaled(self, frames: Singles) -> Singles:
        if self.scale is None:
            return frames
        rows = (frames - self.scale[0]) / self.scale[1]
        rows = rows if self.weights is None else rows * self.weights
        return np.asarray(rows / np.sqrt(np.einsum("nd,nd->n", rows, rows) + 1e-12)[:, None])


def _chosen(candidates: list[Candidate]) -> list[Spot]:
    """Of those that overlap, the likeliest. It is the surer the farther the next one is behind."""
    candidates.sort(reverse=True)
    spots: list[Spot] = []
    for likeness, number, span in candidates:
        if not any(_shared(span, (spot.first, spot.last)) > 0.4 for spot in spots):
            rival = max((r for r, n, s in candidates if n != number and _shared(span, s) > 0.4), default=THRESHOLD)
            spots.append(Spot(number, *span, (1 + math.tanh(SHARPNESS * max(0, likeness - rival) / 2)) / 2))
    return sorted(spots, key=lambda spot: spot.first)


def _occurrences(pattern: Pattern, searched: Searched, threshold: float = THRESHOLD) -> list[tuple[float, Span]]:
    """The likeness and the span of each match that passes the threshold and overlaps no better one."""
    template = pattern.template
    totals = searched.totals(template.frames)
    scores, found = totals[-1] / len(totals), []
    while (likeness := template.likeness(float(scores[(end := int(scores.argmax()))]))) > threshold:
        first = int(trace(totals, end)[0])
        found.append((likeness, (first, end + 1)))
        scores[first : end + len(totals) // 2 + 1] = -np.inf
    return found


def _same(a: Pattern, b: Pattern) -> bool:
    """Whether one revises the other: most of the lessons that hold one of them hold both."""
    return 2 * len(a.spans.keys() & b.spans.keys()) > min(len(a.spans), len(b.spans))


def _shared(a: Span, b: Span) -> float:
    """The share of the shorter span that lies in the other."""
    return (min(a[1], b[1]) - max(a[0], b[0])) / min(a[1] - a[0], b[1] - b[0])

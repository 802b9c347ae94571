"""Gestures that are found by the words said during them, and spotted in motion that never stops."""

from dataclasses import dataclass, field

import numpy as np

from wordbind.models.arrays import Floats, Singles
from wordbind.models.motion.pose import lengths
from wordbind.models.spotting.anchored import Example, templates_of
from wordbind.models.spotting.discovery import FEWEST
from wordbind.models.spotting.lessons import Meaning
from wordbind.models.spotting.spotter import SETTLED, Pattern, Spotter

CREEP = 0.3  # the share of the median speed at which the direction of travel counts half


@dataclass
class GestureSpotter(Spotter):
    """A lesson's frames hold, for each part of the pose, its place and then its velocity.

    Attributes:
        widths: The number of columns of each part.
        lacking: The parts that some input has not had, which no longer count.
        scale: For each part, `(3, parts)`: the factors of its place and of its direction, and its slow speed.
    """

    widths: dict[str, int] = field(default_factory=dict)
    lacking: list[str] = field(default_factory=list)

    def review(self, meaning: Meaning) -> None:
        meanings = [meaning]
        if self.scaled_at < SETTLED and 2 * self.scaled_at <= len(self.lessons) > 0:
            self._fit_scale()
            meanings += [pattern.meaning for pattern in self.patterns.values()]
        for each in dict.fromkeys(meanings):
            self._find_again(each, may_change=each == meaning)

    def go_without(self, parts: list[str]) -> None:
        if new := sorted(set(parts) - set(self.lacking)):
            self.lacking += new
            if self.patterns:
                self._fit_scale()
                for meaning in dict.fromkeys(pattern.meaning for pattern in self.patterns.values()):
                    self._find_again(meaning, may_change=False)

    def holds(self, lesson: int, pattern: int) -> bool:
        return pattern in self.patterns and lesson in self.patterns[pattern].spans

    def scaled(self, frames: Singles) -> Singles:
        """As the templates are: places and directions, in which all parts vary alike."""
        assert self.scale is not None
        columns = []
        for (place, velocity), (size, turn, slow) in zip(self._parts(frames), self.scale.T, strict=True):
            columns += [size * place, turn * velocity / (lengths(velocity) + slow)]
        return np.concatenate(columns, axis=1, dtype=np.float32)

    def _parts(self, frames: Singles) -> list[list[Floats]]:
        parts = np.split(frames.astype(np.float64), np.cumsum(list(self.widths.values()))[:-1], axis=1)
        return [np.hsplit(part, 2) for part in parts]

    def _fit_scale(self) -> None:
        """A part that varies less than the first is not made larger, since it may be mere noise."""
        frames = np.concatenate([lesson.frames for lesson in self.lessons.values() if lesson.frames is not None])
        parts = self._parts(frames)
        sizes = np.array([np.sqrt(place.var(axis=0).sum()) for place, _ in parts]) + 1e-9
        shares = np.minimum(sizes / sizes[0], 1) * [name not in self.lacking for name in self.widths]
        slow = [CREEP * np.median(lengths(velocity)) + 1e-9 for _, velocity in parts]
        self.scale, self.scaled_at = np.array([shares / sizes, shares, slow], np.float32), len(self.lessons)
        self.scale[:2] /= np.sqrt(self.scaled(frames).var(axis=0).sum()) + np.float32(1e-9)

    def _find_again(self, meaning: Meaning, may_change: bool) -> None:
        """A pattern keeps its number if it keeps most of its lessons. Unless they `may_change`, it keeps all."""
        earlier = {number: self.patterns[number] for number in self.patterns_of(meaning)}
        if not may_change:
            for old in earlier.values():
                if found := self._patterns(meaning, list(old.spans), split=False):
                    old.template = found[0].template
            return
        self.patterns = {number: pattern for number, pattern in self.patterns.items() if number not in earlier}
        for new in (
            self._patterns(meaning, numbers, split=True) if len(numbers := self.lessons_of(meaning)) >= FEWEST else ()
        ):
            shared = {number: len(old.spans.keys() & new.spans.keys()) for number, old in earlier.items()}
            if any(shared.values()):
                self.patterns[number := max(shared, key=shared.__getitem__)] = new
                del earlier[number]
            else:
                self.patterns[self.next_pattern], self.next_pattern = new, self.next_pattern + 1

    def _patterns(self, meaning: Meaning, numbers: list[int], split: bool) -> list[Pattern]:
        lessons = (self.lessons[number] for number in numbers)
        examples = [Example(self.scaled(each.frames), each.anchor) for each in lessons if each.frames is not None]
        return [
            Pattern(meaning, template, {numbers[place]: span for place, span in spans.items()})
            for template, spans in templates_of(examples, split)
        ]

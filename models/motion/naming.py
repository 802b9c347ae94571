"""Which stretch of motion each word is a lesson about."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from wordbind.models.lexicon import Change
from wordbind.models.spotting.lessons import Label

BEFORE, AFTER = 8.0, 15.0  # seconds around a word in which its gesture may lie
APART = 1.0  # seconds between the onsets of words that may name different gestures
RUN = 3  # such words during one movement that show it to be a run of gestures
HABIT = 120.0  # seconds after a run for which the tutor is taken to go on so, even through pauses
NEAR = 8.0  # seconds either side of a word in which the tutor must then move, or it is a command
KEPT = 50.0  # seconds for which words and movements are remembered


@dataclass
class Word:
    """Or any other token that is no movement. `whole` is what a lexicon called the movement that it came with."""

    start: float
    end: float
    label: Label
    whole: Label | None = None
    understood: bool = False
    """Whether its own gesture was spotted as it was said."""
    settled: bool = False


class Stretch(NamedTuple):
    """With `anchored`, the word's gesture lies somewhere in it. Otherwise it is the gesture."""

    word: Word
    start: float
    end: float
    anchored: bool


@dataclass
class Naming:
    """Takes words and movements as they become known, which may be out of order."""

    words: list[Word] = field(default_factory=list)
    movements: list[tuple[float, float, bool]] = field(default_factory=list)
    """The start and end of each, and whether it is whole."""
    run_until: float = -math.inf

    def hear(self, word: Word) -> None:
        known = (each for each in self.words if (each.start, each.label.stream) == (word.start, word.label.stream))
        if earlier := next(known, None):
            earlier.whole = earlier.whole or word.whole
            earlier.understood |= word.understood
        else:
            self.words.append(word)

    def settle(self, now: float, known: float, moving: bool) -> Iterator[Stretch]:
        """The stretches that are complete, if all is `known` up to a time, and a movement is under way or not."""
        self.words = sorted((word for word in self.words if word.start > now - KEPT), key=lambda word: word.start)
        self.movements = [movement for movement in self.movements if movement[1] > now - KEPT]
        if any(
            self._is_run(self._during(start, end))
            for start, end, _ in self.movements[-2:]
            if end - start > (RUN - 1) * APART
        ):
            self.run_until = self.movements[-1][1] + HABIT
        for word in [word for word in self.words if not word.settled]:
            if word.start > self.run_until:
                yield from self._alone(word)
            elif stretch := self._around(word, known, moving):
                before = any(start < word.end and word.start - NEAR < end for start, end, _ in self.movements)
                after = any(word.start < end and start < word.end + NEAR for start, end, _ in self.movements)
                word.settled = after or known > word.start + NEAR + AFTER
                if before and after:
                    yield stretch

    def follow(self, stream: str, change: Change) -> None:
        """Mend the labels after a change to a stream's lexicon."""
        for word in list(self.words):
            for label in filter(None, (word.label, word.whole)):
                if label.meaning == (stream, change.symbol) and change.covers(label.take):
                    if change.into is not None:
                        label.symbol = change.into
                    elif label is word.whole:
                        word.whole = None
                    else:
                        self.words.remove(word)

    def due(self, now: float) -> float:
        """When to settle again, if no movement ends before."""
        waiting = any(not word.settled and word.start <= self.run_until for word in self.words)
        return now + NEAR if waiting else math.inf

    def _alone(self, word: Word) -> Iterator[Stretch]:
        """Any other word waits, in case a run soon shows that it was part of one."""
        for start, end, whole in reversed(self.movements):
            if whole and word.start < end and start < word.end and len(self._during(start, end)) == 1:
                word.settled = True
                yield Stretch(word, start, end, anchored=False)
                return

    def _during(self, start: float, end: float) -> list[Word]:
        return [word for word in self.words if word.start < end and start < word.end]

    def _is_run(self, words: list[Word]) -> bool:
        separate = [b for a, b in pairwise(words) if b.start - a.end > APART / 4 and b.start - a.start > APART]
        return len(separate) + 1 >= RUN and len({word.label.meaning for word in words}) > 1

    def _around(self, word: Word, known: float, moving: bool) -> Stretch | None:
        others = [each.start for each in self.words if abs(each.start - word.start) > APART]
        start = max([word.start - BEFORE, *(each for each in others if each < word.start)])
        end = min([word.start + AFTER, *(each for each in others if each > word.start)])
        if end > known:
            return None
        moved = max((end for _, end, _ in self.movements), default=word.end)
        return Stretch(word, start, end if moving else min(end, max(moved, word.end) + APART), anchored=True)

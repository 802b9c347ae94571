"""Gestures in motion that never stops."""

import math
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordbind.data.blocks import Hand
from wordbind.data.events import Event, Finding, Movement, Pair
from wordbind.data.facts import Facts
from wordbind.data.notices import Notice, Revision
from wordbind.display.text import counted
from wordbind.dsl.operator import learned, running
from wordbind.dsl.streams import Stream
from wordbind.models.lexicon import Change
from wordbind.models.motion.gestures import GestureSpotter
from wordbind.models.motion.naming import BEFORE, KEPT, Naming, Stretch, Word
from wordbind.models.motion.regridding import FORESIGHT, Regridder
from wordbind.models.signal.row_buffer import RowBuffer
from wordbind.models.spotting.discovery import Span
from wordbind.models.spotting.following import Follower
from wordbind.models.spotting.lessons import WHOLE, Lesson, Meaning
from wordbind.operators.learners.spotting import Spotting
from wordbind.operators.motion.gesture_frames import REACH, GestureFrames
from wordbind.operators.motion.parts import movement_of

BEAT = 2  # frames between two looks at the motion
LINGER = 8.0  # seconds after a movement for which a gesture may still go on, as one that hardly moves does
SETTLE = 2.0  # seconds after a movement by which its words have come back
LONGER = 1.5  # times the longest gesture that was shown alone, beyond which a movement may be several
ALONE, IN_RUNS = 5, 8  # the first so many gestures with a word are lessons
REFRESH = 32  # and then one in so many, besides those in a run that were not spotted
LEFT = 1.0  # seconds of a movement after its last gesture that are worth an event


class Gestures(Spotting[Movement]):
    """Find gestures that run into each other: `(movements, meaning, hand) | Gestures()`.

    `meaning` is a `Feedback` of the concepts, and `hand` what the gate was given. A gesture is the motion that recurs
    around one word. A movement that holds no known gesture passes as it is.
    """

    model: GestureSpotter = learned(GestureSpotter)
    named: dict[str, int] = learned(dict)  # the number of gestures that came with each word
    longest: float = learned(float)  # seconds of the longest that was shown alone

    grid: Regridder = running(Regridder)
    path: RowBuffer = running(RowBuffer)
    naming: Naming = running(Naming)
    follower: Follower = running(Follower)
    moved: float = running(lambda: -math.inf)  # the end of the latest movement
    spotted: float = running(float)  # and of the latest gesture
    next_settling: float = running(lambda: math.inf)

    @classmethod
    def signature(cls) -> tuple[Any, ...]:
        return Movement, Event, Hand, Movement

    def __ror__(self, streams: tuple[Stream[Any], ...]) -> Stream[Any]:
        return streams[0].through(self, *streams[1:])

    def open(self) -> Facts:
        self.view = view = GestureFrames(self.facts.source)
        self.delay = self.facts.source.lag + FORESIGHT + (REACH * view.hop + 2) / view.rate
        # Gestures that were taught alone are searched only when a run comes, which must not change a frozen model.
        self.own = deepcopy(self) if self.frozen else self
        model = self.own.model
        model.widths = model.widths or view.widths
        model.go_without([name for name in model.widths if name not in view.widths])
        return self.facts.but(origin=self.name)

    def process(self, movement: Movement) -> Iterator[Movement]:
        self.moved = movement.end
        if not self.frozen:
            self.naming.movements.append((movement.start, movement.end, movement.whole))
            self.next_settling = min(self.next_settling, self.now + SETTLE)
        if self.follower.first is not None:
            yield from self._follow(resting=self.now - movement.end > self.facts.lag)
        if self.spotted > movement.start + LEFT / 2 or self.follower.within(self.view.at(movement.end)):
            if movement.end - self.spotted > LEFT:
                yield from self._cut(max(self.spotted, movement.start), movement.end, Finding(nameless=True))
        else:
            yield movement

    def process_second(self, item: Event | Hand) -> tuple[()]:
        if isinstance(item, Hand):
            self.grid.add(item.times, item.values, self.view.parts, self.view.rate)
            index, rows, _ = self.grid.take(item.until, [], self.view.rate, self.facts.source.group("orientation"))
            self.path.append(rows, index)
            self.path.forget(index - round((KEPT + BEFORE) * self.view.rate))
        elif isinstance(item, Pair) and not self.frozen:
            self._hear(item)
        return ()

    def notice_back(self, notice: Notice) -> tuple[()]:
        if isinstance(notice, Revision):
            self.naming.follow(notice.step, Change(notice.change, notice.symbol, notice.into, notice.takes))
        super().notice_back(notice)
        return ()

    def due(self) -> float:
        return min(self.next_review, self.next_settling, self._next_look())

    def wake(self) -> Iterator[Movement | Notice]:
        if self.next_settling <= self.now + 1e-6:
            self._settle(self.now)
        if self.next_review <= self.now + 1e-6:
            yield from super().wake()
        if self._next_look() <= self.now + 1e-6:
            if self.follower.first is None:
                yield from self._begin()
            yield from self._follow(resting=False)

    def flush(self) -> Iterator[Movement | Notice]:
        if not self.frozen:
            self._settle(math.inf)
        while self.next_review < math.inf:
            yield from super().wake()

    def excerpt(self, lesson: Lesson, span: Span) -> NDArray[Any]:
        assert lesson.raw is not None
        return lesson.raw[span[0] * self.view.hop : span[1] * self.view.hop]

    def fills(self, lesson: Lesson, span: Span) -> bool:
        return lesson.anchor is None

    def urgent(self, meaning: Meaning) -> bool:
        return self.naming.run_until >= self.now

    def summary(self) -> list[str]:
        patterns = [self.model.patterns[number] for number in self.inside]
        lines = [
            f"one that goes with {p.meaning[0]} {p.meaning[1]}, found in {counted(len(p.spans), 'lesson')}"
            for p in patterns
        ]
        return [counted(len(patterns), "gesture") + " inside unbroken motion", *lines] if patterns else []

    def _hear(self, pair: Pair) -> None:
        """Movements are known by their stream, since a segment that comes out of a snapshot has lost its class."""
        streams, labels = zip(self.input_facts[1].parts, pair.tokens, strict=False), self.labels(pair)
        ours = [token for part, token in streams if part.kind in ("joints", "hand")]
        moved = ((token.segment.finding, label) for token, label in labels if token.segment and token in ours)
        finding, name = next(moved, (None, None))
        for token, label in labels:
            if label and token not in ours:
                understood = finding is not None and finding.meaning == label.symbol
                self.naming.hear(Word(token.start, token.end, label, None if finding else name, understood))

    def _settle(self, now: float) -> None:
        for stretch in self.naming.settle(min(now, self.now), now, moving=self.underway[0] < now < math.inf):
            if self._worth_keeping(stretch):
                self._learn(stretch)
        self.next_settling = self.naming.due(self.now)

    def _worth_keeping(self, stretch: Stretch) -> bool:
        word = " ".join(map(str, stretch.word.label.meaning))
        count = self.named[word] = self.named.get(word, 0) + 1
        if stretch.anchored:
            return count <= IN_RUNS or not (stretch.word.understood and count % REFRESH)
        self.longest = max(self.longest, stretch.end - stretch.start)
        return count <= ALONE or not count % REFRESH

    def _learn(self, stretch: Stretch) -> None:
        word, view = stretch.word, self.view
        first = max(view.at(stretch.start), -(-self.path.start // view.hop))
        rows = self.path.read(first * view.hop, view.at(min(stretch.end, self.now - self.delay)) * view.hop)
        anchor = view.at(word.start) - first if stretch.anchored else None
        if len(rows) > view.hop * max(4, anchor or 0) and (anchor or 0) >= 0 and np.isfinite(rows).all():
            rows = rows if stretch.anchored else view.core(rows)
            frames, names = view.frames(rows, self.model.widths), [(WHOLE, word.whole)] if word.whole else []
            self.remember(Lesson(frames, rows.astype(np.float32), [deepcopy(word.label)], anchor, deepcopy(names)))

    def _next_look(self) -> float:
        """All motion is followed if the tutor is known not to rest, and otherwise what is too long for one gesture."""
        if self.follower.first is not None:
            return (self.follower.fed + BEAT - 1) * self.view.seconds + self.delay
        if not (self.inside or self.longest):
            return math.inf
        return self.underway[0] + (self.delay if self.inside else LONGER * self.longest + LINGER / 2)

    def _begin(self) -> Iterator[Notice]:
        for meaning in list(self.own.stale):
            located = list(self.own.review(meaning))
            yield from () if self.frozen else located
        self.follower.begin(max(self.view.at(self.underway[0]), self.view.at(self.spotted)))

    def _follow(self, resting: bool) -> Iterator[Movement]:
        view, model = self.view, self.own.model
        until = math.floor((self.now - self.delay) / view.seconds + 1e-4) + 1
        for spot in self.follower.follow(model.patterns, self._frames, until, resting):
            self.spotted = spot.last * view.seconds
            yield from self._cut(spot.first * view.seconds, self.spotted, self.own.finding(spot))
        if self.underway[0] == math.inf and self.now > self.moved + LINGER * bool(self.inside):
            self.follower.stop()

    def _frames(self, first: int, last: int) -> NDArray[np.float32]:
        """From frame `first` on: at least to `last`, and as much further as the rows are there."""
        hop, model = self.view.hop, self.own.model
        last = max(last, self.path.end // hop - REACH)
        rows, start = (
            np.full(((last - first + 2 * REACH) * hop, len(self.facts.source.columns)), np.nan),
            (first - REACH) * hop,
        )
        held = self.path.read(start, start + len(rows))
        rows[max(0, self.path.start - start) :][: len(held)] = held
        return model.scaled(self.view.frames(rows, model.widths)[REACH:-REACH])

    def _cut(self, start: float, end: float, finding: Finding) -> Iterator[Movement]:
        rows = self.path.read(round(start * self.view.rate), round(end * self.view.rate) + 1)
        if movement := movement_of(rows, self.view.parts, start, end, whole=True):
            yield movement.but(finding=finding)

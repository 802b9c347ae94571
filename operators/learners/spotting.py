"""What the steps that find patterns inside segments share: reviewing the lessons, and telling the lexicon."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from numpy.typing import NDArray

from wordbind.data.events import Event, Finding, Pair, Segment, Token
from wordbind.data.notices import Excerpt, Located, Notice, Occurrence, Revision
from wordbind.dsl.join import Join
from wordbind.dsl.operator import learned, running
from wordbind.dsl.streams import Stream
from wordbind.models.lexicon import Change
from wordbind.models.spotting.discovery import FEWEST, Span
from wordbind.models.spotting.lessons import WHOLE, Label, Lesson, Meaning
from wordbind.models.spotting.spotter import SETTLED, Spot, Spotter

Cut = TypeVar("Cut", bound=Segment)
Kind = TypeVar("Kind", bound=Segment)

PACE = 0.1  # seconds between two reviews, so that none of them delays an answer
GROWTH = 1.5  # times as many lessons in all, after which a meaning is reviewed against the new ones


class Spotting(Join[Cut, Event, Cut]):
    """A subclass makes lessons of what comes back along a `Feedback` edge, and gives segments with a `Finding`.

    It calls `remember` for each lesson. This class then reviews the lesson's meanings, and sends `Located` notices,
    from which the lexicon downstream makes entries and the concepts make lessons.
    """

    model: Spotter = learned(Spotter)
    inside: list[int] = learned(list)  # the patterns that were found inside longer segments, not only alone
    stale: list[Meaning] = learned(list)  # to be reviewed
    reviewed: list[tuple[Meaning, int]] = learned(list)  # with the number of lessons that there had been
    next_review: float = running(lambda: math.inf)

    def __ror__(self, streams: tuple[Stream[Kind], Stream[Event]]) -> Stream[Kind]:
        found: Stream[Any] = streams[0].through(self, streams[1])
        return found

    def frames_of(self, lesson: Lesson) -> NDArray[Any]:
        """For a lesson that was remembered without its frames."""
        raise NotImplementedError

    def excerpt(self, lesson: Lesson, span: Span) -> NDArray[Any] | None:
        """The raw signal of a span of frames, as a lexicon keeps it."""
        raise NotImplementedError

    def fills(self, lesson: Lesson, span: Span) -> bool:
        """Whether a span is all there is to a lesson, which the lexicon has then learned well enough as a whole."""
        return False

    def urgent(self, meaning: Meaning) -> bool:
        """Whether to review a meaning soon. Others wait until the subclass calls `review`."""
        return True

    def labels(self, pair: Pair) -> list[tuple[Token, Label | None]]:
        """A pair's tokens. One that is not known has no label."""
        streams = (part.origin for part in self.input_facts[1].parts)
        return [
            (token, None if token.symbol is None else Label(stream, token.symbol, token.take))
            for stream, token in zip(streams, pair.tokens, strict=False)
            if token
        ]

    def remember(self, lesson: Lesson) -> int:
        """Keep a lesson, and give its number. If it changes afterwards, call `learned_more`."""
        number = self.model.remember(lesson)
        self.learned_more(lesson)
        count = self.model.next_lesson
        self._doubt([meaning for meaning, then in self.reviewed if GROWTH * then <= count and then < SETTLED])
        return number

    def learned_more(self, lesson: Lesson) -> None:
        patterns = self.model.patterns
        for partner in lesson.partners:
            self.model.make_room(partner.meaning)
        self._doubt([partner.meaning for partner in lesson.partners])
        self._doubt([patterns[part].meaning for part, _ in lesson.names if part in patterns])

    def symbol_of(self, pattern: int) -> int | None:
        """The lexicon's symbol for a pattern that was also taught alone, if little else has that symbol."""
        lessons = self.model.lessons
        symbols = Counter(label.symbol for number in self._alone(pattern) for label in lessons[number].called(WHOLE))
        for symbol, count in symbols.most_common(1):
            everywhere = sum(label.symbol == symbol for each in lessons.values() for label in each.called(WHOLE))
            if count >= max(FEWEST - 1, everywhere / 2):
                return int(symbol)
        return None

    def finding(self, spot: Spot) -> Finding:
        return Finding(
            pattern=spot.pattern,
            confidence=spot.confidence,
            symbol=self.symbol_of(spot.pattern),
            meaning=self.model.patterns[spot.pattern].meaning[1],
            unrelated=self.model.unrelated(spot.pattern),
        )

    def review(self, meaning: Meaning) -> Iterator[Located]:
        self.stale.remove(meaning)
        self.reviewed = [each for each in self.reviewed if each[0] != meaning]
        earlier, lessons = self.model.patterns_of(meaning), self.model.lessons_of(meaning)
        if len(lessons) >= FEWEST:
            self.reviewed.append((meaning, self.model.next_lesson))
        elif not earlier:
            return
        for lesson in self.model.lessons.values():
            lesson.frames = self.frames_of(lesson) if lesson.frames is None else lesson.frames
        self.model.review(meaning)
        for number in sorted({*earlier, *self.model.patterns_of(meaning)}, reverse=True):
            if number not in self.model.patterns:  # it may have stood in for another meaning's
                heirs = (
                    each for lesson in self.model.lessons.values() if lesson.called(number) for each in lesson.partners
                )
                self._doubt([each.meaning for each in heirs if each.meaning != meaning])
            yield self._located(number, meaning)

    def notice_back(self, notice: Notice) -> Iterable[Notice]:
        if isinstance(notice, Revision) and not self.frozen and notice.step != self.input_facts[1].origin:
            change = Change(notice.change, notice.symbol, notice.into, notice.takes)
            self._doubt(sorted(self.model.follow(notice.step, change)))
        return ()

    def due(self) -> float:
        return self.next_review

    def wake(self) -> Iterator[Cut | Notice]:
        waiting = list(filter(self.urgent, self.stale))
        self.next_review = self.now + PACE if waiting[1:] else math.inf
        for meaning in waiting[:1]:
            yield from self.review(meaning)

    def flush(self) -> Iterator[Cut | Notice]:
        while self.next_review < math.inf:
            yield from self.wake()

    def _doubt(self, meanings: list[Meaning]) -> None:
        self.stale += [meaning for meaning in dict.fromkeys(meanings) if meaning not in self.stale]
        if any(map(self.urgent, meanings)):
            self.next_review = min(self.next_review, self.now + PACE)

    def _alone(self, pattern: int) -> list[int]:
        """The lessons that are nothing but the pattern, and that the lexicon has learned."""
        spans, lessons = self.model.patterns[pattern].spans, self.model.lessons
        return [n for n, span in spans.items() if lessons[n].called(WHOLE) and self.fills(lessons[n], span)]

    def _located(self, number: int, meaning: Meaning) -> Located:
        located, lessons = Located(pattern=number, meaning=Occurrence(*meaning)), self.model.lessons
        wrong = (each for place, each in lessons.items() if each.called(number) and not self.model.holds(place, number))
        withdrawn = [label for lesson in wrong for label in lesson.withdraw(number)]
        self.inside = [each for each in self.inside if each != number]
        if (pattern := self.model.patterns.get(number)) and len(pattern.spans) > len(alone := self._alone(number)) + 1:
            self.inside.append(number)
            symbol, unrelated, excerpts = self.symbol_of(number), self.model.unrelated(number), []
            for place, span in pattern.spans.items():
                if symbol is None or place not in alone:
                    withdrawn += lessons[place].withdraw(WHOLE)
                    excerpts.append(self._excerpt(place, span, number, unrelated))
            located = located.but(symbol=symbol, unrelated=unrelated, excerpts=tuple(excerpts))
        return located.but(withdrawn=_occurrences(withdrawn))

    def _excerpt(self, place: int, span: Span, pattern: int, unrelated: tuple[str, ...]) -> Excerpt:
        lesson = self.model.lessons[place]
        assert lesson.frames is not None
        partners = [] if lesson.called(pattern) else [each for each in lesson.partners if each.stream not in unrelated]
        return Excerpt(place, lesson.frames[slice(*span)], self.excerpt(lesson, span), _occurrences(partners))


def _occurrences(labels: list[Label]) -> tuple[Occurrence, ...]:
    return tuple(Occurrence(label.stream, label.symbol, label.take) for label in labels)

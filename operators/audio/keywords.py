"""Words inside sentences."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordbind.backends.pretrained import load_encoder
from wordbind.data.events import Event, Finding, Pair, Segment
from wordbind.data.facts import Facts
from wordbind.data.notices import Notice, Taught
from wordbind.display.text import counted
from wordbind.dsl.operator import Positive, Seconds, learned, running
from wordbind.models.audio.running_speech import FRAME, RunningSpeech
from wordbind.models.spotting.discovery import Span
from wordbind.models.spotting.lessons import CAPACITY, LESSONS, WHOLE, Label, Lesson, Meaning
from wordbind.models.spotting.spotter import Spot
from wordbind.operators.learners.lexicon import as_int16
from wordbind.operators.learners.spotting import Cut, Spotting

SHORTEST, LONGEST = 10, 50  # frames of a keyword
SURE = 0.9  # the confidence in a spot below which a short utterance is also judged as a whole
REST = 0.4  # seconds of other speech that make a word part of a sentence
PHRASE = 4.0  # seconds beyond which nothing is one word or a fixed phrase
JOINED = 12.0  # seconds up to which the utterances during one gesture are one lesson
ALONE = 6  # lessons that are remembered of a word that is said alone
REFRESH = 8  # a meaning that has its lessons remembers one in so many of those that were understood
RECENT = 16  # utterances whose pairs may still be on their way back


@dataclass
class Heard:
    """A recent utterance, its lesson if it is in one, and the stream and start of each token that came with it."""

    start: float
    end: float
    complete: bool
    lesson: int | None = None
    partners: tuple[tuple[str, float], ...] = ()


class Keywords(Spotting[Cut]):
    """Cut out of each utterance the words that have a meaning: `(utterances, meaning) | Keywords()`.

    `meaning` is a `Feedback` of the concepts or commands. A keyword is a stretch of sound that recurs with one symbol
    of another stream, and not with its others. An utterance with no keyword, or nothing but one word, passes as it is.

    Args:
        word: Seconds up to which speech is taken for one word. Nothing is searched until an utterance is longer.
        preroll: That of the gate. The quiet around an utterance is no part of any word.
        encoder: As for `VoiceFeatures`.
    """

    word: Positive = 1.0
    preroll: Seconds = 0.18
    encoder: str = ""

    digest: str = learned(str)  # of the encoder that made the lessons' frames
    alone: dict[str, int] = learned(dict)  # how often each meaning came with each word that was said alone
    understood: int = learned(int)  # lessons in which a keyword was spotted
    recent: list[Heard] = running(list)
    alerted: bool = running(bool)  # whether a sentence has come
    last_end: float = running(float)  # of a keyword, since the pieces of long talk overlap

    def open(self) -> Facts:
        self.rate = self.facts.source.rate
        encoder = load_encoder(self.encoder) if self.encoder else None
        self.speech = RunningSpeech(self.rate, self.preroll, encoder)
        self._frames: dict[float, NDArray[Any]] = {}
        self._own: Keywords[Cut] | None = None
        self._list_sentences()
        if not self.frozen:
            self._prepare(encoder.digest if encoder else "")
        elif self.model.lessons:  # words that were taught alone are searched only when a sentence comes
            self._own = own = deepcopy(self, {id(self.speech): self.speech})
            own._prepare(encoder.digest if encoder else "")
        return self.facts

    def process(self, utterance: Cut) -> Iterator[Cut | Notice]:
        piece = not utterance.whole and self._is_piece(utterance)
        self.recent = [*self.recent[-RECENT:], Heard(utterance.start, utterance.end, utterance.whole or piece)]
        self.alerted |= self._is_long(utterance.raw)
        searcher = self._own or self
        if self.alerted if self.frozen else self._is_long(utterance.raw):
            for meaning in [each for each in searcher.stale if not searcher.urgent(each)]:
                yield from (notice for notice in searcher.review(meaning) if not self.frozen)
        for each in searcher._search(utterance):
            if each.sentence is each:
                yield each
            elif (each.start + each.end) / 2 > self.last_end:
                self.last_end = each.end
                yield each.but(whole=utterance.whole or piece)

    def process_second(self, pair: Event) -> tuple[()]:
        if isinstance(pair, Pair) and not self.frozen and len(labels := self.labels(pair)) > 1:
            for token, name in labels:
                if isinstance(token.segment, Segment) and (heard := self._heard(token.segment)):
                    partners = {
                        (label.stream, each.start): label for each, label in labels if label and each is not token
                    }
                    self._learn(heard, token.segment, name, partners)
        return ()

    def notice_back(self, notice: Notice) -> Iterable[Notice]:
        if isinstance(notice, Taught) and notice.segment and (heard := self._heard(notice.segment)):
            name, partner = (Label(*each) for each in notice.lessons[0])
            self._learn(heard, notice.segment, name, {(partner.stream, heard.start): partner})
        return super().notice_back(notice)

    def frames_of(self, lesson: Lesson) -> NDArray[Any]:
        assert lesson.raw is not None
        return self.speech(lesson.raw[:, 0] / np.float32(32768)).astype(np.float16)

    def excerpt(self, lesson: Lesson, span: Span) -> NDArray[Any]:
        assert lesson.raw is not None
        return self.speech.cut(lesson.raw, span)[1]

    def fills(self, lesson: Lesson, span: Span) -> bool:
        assert lesson.raw is not None
        return self._is_alone(lesson.raw, span) or not any(self.urgent(each.meaning) for each in lesson.partners)

    def urgent(self, meaning: Meaning) -> bool:
        lessons = self.model.lessons
        return sum(lessons[number].means(meaning) for number in self._sentences if number in lessons) > 1

    def summary(self) -> list[str]:
        found = [pattern for number, pattern in self.model.patterns.items() if number in self.inside]
        lines = [
            f"{len(each.template.frames) * FRAME:.2f} s that go with {each.meaning[0]} {each.meaning[1]}, "
            f"found in {counted(len(each.spans), 'lesson')}"
            for each in found
        ]
        return [counted(len(found), "keyword") + " inside sentences", *lines]

    def _prepare(self, digest: str) -> None:
        model = self.model
        model.shortest, model.longest, model.angular = SHORTEST, LONGEST, True
        model.weights = self.speech.weights
        if digest != self.digest:
            for lesson in model.lessons.values():
                lesson.frames = self.frames_of(lesson) if model.patterns else None
            self.digest, model.scale, model.scaled_at = digest, None, 0
            if model.patterns:
                model.start_afresh()

    def _search(self, utterance: Cut) -> Iterator[Cut]:
        long = self._is_long(utterance.raw)
        if self.model.patterns and (long or self.inside):
            frames = self._frames_of(utterance)
            untried = self.model.patterns.keys() - self.inside if long else ()
            found = self.model.spot(frames, untried)
            if not (long or any(spot.confidence > SURE for spot in found)) and len(frames) >= SHORTEST:
                found = max(found, self.model.recognise(frames), key=lambda each: sum(s.confidence for s in each[:1]))
            spots = {spot: self.finding(spot) for spot in found}
            if spots and not any(self._is_known(utterance, *each, long) for each in spots.items()):
                for spot, finding in spots.items():
                    beside = tuple(each for each in spots.values() if each is not finding)
                    yield self._cut(utterance, frames, spot, replace(finding, within=utterance, beside=beside))
                return
            long = long and not spots
        talk = (long and self.inside) or self.speech.seconds(utterance.raw) > PHRASE
        yield utterance.but(finding=Finding()) if talk else utterance

    def _frames_of(self, sentence: Segment) -> NDArray[Any]:
        """Kept for a while, since the sentence may come back as a lesson."""
        if sentence.start not in self._frames:
            frames = self.frames_of(Lesson(None, as_int16(sentence.raw)))
            self._frames = dict([*self._frames.items(), (sentence.start, frames)][-RECENT:])
        return self._frames[sentence.start]

    def _is_known(self, utterance: Segment, spot: Spot, finding: Finding, long: bool) -> bool:
        """Whether it is one word that the lexicon knows, and can judge better."""
        if spot.pattern not in self.inside and (finding.symbol is None or not long):
            return True
        return finding.symbol is not None and self._is_alone(utterance.raw, (spot.first, spot.last))

    def _cut(self, utterance: Cut, frames: NDArray[Any], spot: Spot, finding: Finding) -> Cut:
        first, raw = self.speech.cut(utterance.raw, (spot.first, spot.last))
        start = utterance.start + first / self.rate
        end = start + len(raw) / self.rate
        return utterance.but(start=start, end=end, raw=raw, features=frames[spot.first : spot.last], finding=finding)

    def _heard(self, segment: Segment) -> Heard | None:
        times = segment.sentence.start, segment.sentence.end
        return next((each for each in reversed(self.recent) if (each.start, each.end) == times), None)

    def _learn(
        self, heard: Heard, segment: Segment, name: Label | None, partners: dict[tuple[str, float], Label]
    ) -> None:
        part = WHOLE if segment.finding is None or segment.finding.pattern is None else segment.finding.pattern
        labels, sentence = list(partners.values()), segment.sentence
        if not labels or not heard.complete:
            return
        heard.partners = tuple(dict.fromkeys([*heard.partners, *partners]))
        if heard.lesson not in self.model.lessons:
            if all(self._has_enough(label.meaning, part, name) for label in labels):
                return
            heard.lesson = self._keep(heard, sentence)
            self._list_sentences()
        lesson = self.model.lessons[heard.lesson]
        lesson.partners += [label for label in labels if not lesson.means(label.meaning)]
        lesson.names += [(part, name)] if name and (part, name) not in lesson.names else []
        self.learned_more(lesson)

    def _has_enough(self, meaning: Meaning, part: int, name: Label | None) -> bool:
        """Whether another lesson like this one would add little."""
        if part == WHOLE:
            if not name or self.urgent(meaning):
                return False
            pair = f"{meaning[0]} {meaning[1]} {name.symbol}"
            self.alone[pair] = self.alone.pop(pair, 0) + 1
            if len(self.alone) > CAPACITY:
                del self.alone[next(iter(self.alone))]
            return self.alone[pair] > ALONE
        self.understood += 1
        pattern = self.model.patterns.get(part)
        explained = bool(pattern and (pattern.meaning == meaning or pattern.meaning[0] != meaning[0]))
        return explained and self.understood % REFRESH > 0 and len(self.model.lessons_of(meaning)) >= LESSONS

    def _keep(self, heard: Heard, sentence: Segment) -> int:
        """A sentence with a pause in it comes as two utterances, and the keyword is in only one."""
        raw = as_int16(sentence.raw)
        for earlier in self.recent:
            if earlier.partners == heard.partners and earlier.lesson in self.model.lessons:
                lesson = self.model.lessons[earlier.lesson]
                assert lesson.raw is not None
                if any(map(self._is_long, (raw, lesson.raw))) and len(lesson.raw) + len(raw) < JOINED * self.rate:
                    lesson.raw = np.concatenate([lesson.raw, raw])
                    lesson.frames = self.frames_of(lesson) if self.model.patterns else None
                    self.model.changed(earlier.lesson)
                    return earlier.lesson
        return self.remember(Lesson(self._frames_of(sentence) if self.model.patterns else None, raw))

    def _list_sentences(self) -> None:
        self._sentences = [number for number, lesson in self.model.lessons.items() if self._is_long(lesson.raw)]

    def _is_piece(self, utterance: Segment) -> bool:
        """Whether it is of long talk that the gate gives in overlapping pieces, and not cut short by missing data."""
        overlaps = bool(self.recent) and utterance.start < self.recent[-1].end - 2 * self.preroll
        return overlaps or self.speech.seconds(utterance.raw) > PHRASE

    def _is_long(self, raw: NDArray[Any] | None) -> bool:
        return raw is not None and self.speech.seconds(raw) > self.word

    def _is_alone(self, raw: NDArray[Any], span: Span) -> bool:
        return self.speech.seconds(raw) - (span[1] - span[0]) * FRAME < REST

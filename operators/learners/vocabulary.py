"""The best taught learner that we can make."""

from collections.abc import Callable, Iterable, Iterator
from typing import Annotated, Any

from msgspec import Meta
from numpy.typing import NDArray

from wordbind.data.events import Command, Finding, Pair, Segment
from wordbind.data.facts import Facts
from wordbind.data.notices import Located, Notice, Occurrence, Taught
from wordbind.display.text import counted
from wordbind.dsl.operator import Count, learned, running
from wordbind.models import vocabulary
from wordbind.models.lexicon import Entry
from wordbind.operators.learners.lexicon import as_int16, as_stated, compact, no_room
from wordbind.operators.pupil import Pupil

SURE = 0.9  # the least confidence in a keyword that is obeyed
VOTES = 16  # lessons of a keyword that count


class Vocabulary(Pupil):
    """A lexicon that keeps apart what its teacher does, outvotes a slip, and follows a change of mind.

    Args:
        leniency: Above 0 accepts more, taught or not, and below 0 less. 0.1 is a lot.
        capacity: The most words.
    """

    leniency: Annotated[float, Meta(ge=-1, le=1)] = 0.0
    capacity: Count = 256

    model: vocabulary.Vocabulary = learned(vocabulary.Vocabulary)
    warned: bool = running(bool)

    def process(self, pair: Pair) -> Iterator[Command | Notice]:
        yield from super().process(pair)
        if pair.second and not (self.warned or self.frozen) and self.model.lexicon.full():
            self.warned = True
            yield no_room(self.name, self.capacity)

    def open(self) -> Facts:
        if not self.frozen:
            self.model.lexicon.capacity = self.capacity
        facts = super().open()
        if (features := self.facts.parts[0]).encoder:
            self.model.lexicon.memory.measure_by("auto", as_stated(features))
        return facts

    def answer(self, segment: Segment) -> tuple[int | None, float]:
        if not segment.finding or segment.finding.pattern is None:
            return self.model.recognise(segment.features, self.leniency)
        label, share = self._label(segment.finding)
        if any(self._label(other)[0] not in (None, label) for other in segment.finding.beside):
            return None, 0.0
        return label if segment.finding.confidence > SURE else None, share * segment.finding.confidence

    def learn(self, segment: Segment, label: int) -> list[Taught]:
        finding, keywords, take = segment.finding, self.model.keywords, None
        if not finding:
            take = self.model.learn(segment.features, label, self._kept(segment))
        elif finding.pattern is not None and not finding.beside:
            keywords[finding.pattern] = [label, *keywords.get(finding.pattern, [])][:VOTES]
        lesson = Occurrence(self.name, label, take), Occurrence(self.facts.parts[1].origin, self.meanings[label])
        return [Taught(lessons=(lesson,), segment=segment)]

    def notice(self, notice: Notice) -> Iterable[Notice]:
        """Where a keyword has been found, its sentences are no words."""
        if isinstance(notice, Located) and not self.frozen:
            if not notice.excerpts:
                self.model.keywords.pop(notice.pattern, None)
            elif notice.meaning.symbol in self.meanings:
                labels = [self.meanings.index(notice.meaning.symbol)] * len(notice.excerpts)
                self.model.keywords.setdefault(notice.pattern, labels)
            for take in (each.take for each in notice.withdrawn if each.take is not None):
                self.model.lexicon.withdraw(None, take)
        return super().notice(notice)

    def convert(self, features: Callable[[NDArray[Any]], NDArray[Any]]) -> None:
        self.open()
        self.model.lexicon.convert(features)

    def entries(self) -> dict[int | str, int | None]:
        lessons = {meaning: self._lessons(meaning) for meaning in self.meanings}
        return {meaning: sum(each) for meaning, each in lessons.items() if each}

    def merge(self, symbol: int | str, into: int | str) -> None:
        for word in self._words(symbol):
            self.model.lexicon.rename(word.symbol, str(self.meanings.index(into)))
        old, new = self.meanings.index(symbol), self.meanings.index(into)
        for labels in self.model.keywords.values():
            labels[:] = [new if label == old else label for label in labels]

    def forget(self, symbol: int | str) -> None:
        for word in self._words(symbol):
            self.model.lexicon.forget(word.symbol)
        for labels in self._keywords(symbol):
            labels.clear()

    def summary(self) -> list[str]:
        lines = [
            f"{meaning}: {counted(len(self._lessons(meaning)), 'word')} from {counted(lessons or 0, 'lesson')}"
            for meaning, lessons in self.entries().items()
        ]
        return [counted(len(lines), "meaning"), *lines]

    def _label(self, finding: Finding) -> tuple[int | None, float]:
        """That of a keyword, and its share of the votes. One that was only ever taught alone has no votes."""
        if finding.pattern in self.model.keywords:
            labels = self.model.keywords[finding.pattern]
            return vocabulary.vote(labels) if labels else (None, 0.0)
        known = finding.meaning is not None and finding.meaning in self.entries()
        return (self.meanings.index(finding.meaning), 1.0) if known and finding.meaning is not None else (None, 0.0)

    def _lessons(self, meaning: int | str) -> list[int]:
        """Of each of a meaning's words."""
        return [*(word.heard for word in self._words(meaning)), *map(len, self._keywords(meaning))]

    def _keywords(self, meaning: int | str) -> list[list[int]]:
        label = self.meanings.index(meaning)
        return [labels for labels in self.model.keywords.values() if labels and vocabulary.vote(labels)[0] == label]

    def _kept(self, segment: Segment) -> NDArray[Any]:
        """A segment that waited in a snapshot no longer shows by its class that it is sound."""
        return as_int16(segment.raw) if self.facts.parts[0].kind == "sound" else compact(segment)

    def _words(self, meaning: int | str) -> list[Entry]:
        label = str(self.meanings.index(meaning))
        return [entry for entry in self.model.lexicon.entries() if entry.name == label]

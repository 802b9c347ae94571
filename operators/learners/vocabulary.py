"""The best taught learner that we can make."""

from collections.abc import Callable, Iterator
from typing import Annotated, Any

from msgspec import Meta
from numpy.typing import NDArray

from wordbind.data.events import Command, Pair, Remark, Segment
from wordbind.data.facts import Facts
from wordbind.display.text import counted
from wordbind.dsl.operator import Count, learned, running
from wordbind.models import vocabulary
from wordbind.models.lexicon import Entry
from wordbind.operators.learners.lexicon import compact, no_room
from wordbind.operators.pupil import Pupil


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

    def process(self, pair: Pair) -> Iterator[Command | Remark]:
        yield from super().process(pair)
        if pair.second and not (self.warned or self.frozen) and self.model.lexicon.full():
            self.warned = True
            yield no_room(self.name, self.capacity)

    def open(self) -> Facts:
        if not self.frozen:
            self.model.lexicon.capacity = self.capacity
        return super().open()

    def answer(self, segment: Segment) -> tuple[int | None, float]:
        return self.model.recognise(segment.features, self.leniency)

    def learn(self, segment: Segment, label: int) -> None:
        self.model.learn(segment.features, label, compact(segment))

    def convert(self, features: Callable[[NDArray[Any]], NDArray[Any]]) -> None:
        self.open()
        self.model.lexicon.convert(features)

    def entries(self) -> dict[int | str, int | None]:
        words = {meaning: self._words(meaning) for meaning in self.meanings}
        return {meaning: sum(word.heard for word in each) for meaning, each in words.items() if each}

    def merge(self, symbol: int | str, into: int | str) -> None:
        for word in self._words(symbol):
            self.model.lexicon.rename(word.symbol, str(self.meanings.index(into)))

    def forget(self, symbol: int | str) -> None:
        for word in self._words(symbol):
            self.model.lexicon.forget(word.symbol)

    def summary(self) -> list[str]:
        lines = [
            f"{meaning}: {counted(len(self._words(meaning)), 'word')} from {counted(lessons or 0, 'lesson')}"
            for meaning, lessons in self.entries().items()
        ]
        return [counted(len(lines), "meaning"), *lines]

    def _words(self, meaning: int | str) -> list[Entry]:
        label = str(self.meanings.index(meaning))
        return [entry for entry in self.model.lexicon.entries() if entry.name == label]

"""A lexicon that finds its own size."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from wordbind.data.events import Pair, Revision, Segment, Token, Utterance
from wordbind.data.facts import Facts
from wordbind.display.text import counted
from wordbind.dsl.join import Join
from wordbind.dsl.operator import Count, learned, running
from wordbind.errors import WordbindError
from wordbind.models import lexicon

AWAITED = 16  # tokens whose pair may still be on its way back


class Lexicon(Join[Segment, Pair, Token]):
    """Name each segment, giving a new symbol to what is new, and merge, split and retire entries as evidence arrives.

    With learning off, and for a segment that was cut short, what is not known gets None. The optional second input
    takes pairs or concepts back along a `Feedback` edge: takes that came with the same partner then tend to be one
    entry, and takes that came with different ones to be two.

    Args:
        takes: The most that an entry remembers, each with its raw signal. Sound is kept as int16.
        capacity: The most entries.
        patience: Repetitions of other entries after which one that was heard only once is retired.
        leniency: With learning off, above 0 accepts more and below 0 less. 0.1 is a lot.
    """

    takes: Annotated[int, Meta(ge=4, le=64)] = 16
    capacity: Count = 256
    patience: Count = 100
    leniency: Annotated[float, Meta(ge=-1, le=1)] = 0.0

    model: lexicon.Lexicon = learned(lexicon.Lexicon)
    awaited: list[tuple[float, float, int | None]] = running(list)

    def open(self) -> Facts:
        if self.facts.alphabet:
            raise WordbindError("it takes continuous features, not phone symbols")
        if not self.frozen:
            self.model.takes, self.model.capacity, self.model.patience = self.takes, self.capacity, self.patience
        return self.facts.but(origin=self.name)

    def process(self, segment: Segment) -> Iterator[Token | Revision]:
        if self.frozen or not segment.whole:
            answer = self.model.recognise(segment.features, self.leniency)
        else:
            answer = self.model.learn(segment.features, compact(segment))
            self.awaited = [*self.awaited[-AWAITED:], (segment.start, segment.end, answer.take)]
        yield from revisions(answer.changes)
        yield Token.of(segment, answer.symbol, answer.confidence, answer.take)

    def process_second(self, pair: Pair) -> Iterator[Revision]:
        for ours, theirs in ((pair.first, pair.second), (pair.second, pair.first)):
            if not ours or not theirs or ours.take is None or not isinstance(theirs.symbol, int):
                continue
            if (ours.start, ours.end, ours.take) in self.awaited:
                yield from revisions(self.model.explain(ours.take, theirs.symbol))

    def summary(self) -> list[str]:
        entries = self.model.entries()
        takes = ", ".join(f"{entry.symbol} ({entry.heard})" for entry in entries)
        return [counted(len(entries), "entry") + (f", with their takes: {takes}" if takes else "")]


def compact(segment: Segment) -> NDArray[Any]:
    """A segment's raw signal as it is remembered."""
    if isinstance(segment, Utterance):
        scale = 32768 / max(1.0, segment.raw.max(), -segment.raw.min())  # a file of floats may go far beyond 1
        scaled = np.rint(segment.raw * scale)
        scaled[scaled > 32767] = 32767
        return np.asarray(scaled, np.int16)
    return segment.raw.astype(np.float32)


def revisions(changes: Iterable[lexicon.Change]) -> Iterator[Revision]:
    return (Revision(**change._asdict()) for change in changes)

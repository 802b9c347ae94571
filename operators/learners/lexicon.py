"""A lexicon that finds its own size."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import Annotated, Any
from zlib import crc32

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from wordbind.data.events import Concept, Notice, Pair, Remark, Revision, Segment, Token, Utterance
from wordbind.data.facts import Facts
from wordbind.display.text import counted
from wordbind.dsl.join import Join
from wordbind.dsl.learner import Exemplar, Learner
from wordbind.dsl.operator import Count, learned, running
from wordbind.errors import WordbindError
from wordbind.models import lexicon
from wordbind.models.lexicon.calibration import MetricChoice
from wordbind.models.lexicon.criteria import Criteria

STATES = 6  # of the HMM that pictures an entry
AWAITED = 16  # tokens whose pair may still be on its way back


class Lexicon(Join[Segment, Pair, Token], Learner, Criteria):
    """Name each segment, giving a new symbol to what is new, and merge, split and retire entries as evidence arrives.

    With learning off, and for a segment that was cut short, what is not known gets None. The optional second input
    takes pairs or concepts back along a `Feedback` edge: takes that came with the same partner then tend to be one
    entry, and takes that came with different ones to be two.

    Args:
        takes: The most that an entry remembers, each with its raw signal. Sound is kept as int16.
        capacity: The most entries.
        patience: Repetitions of other entries after which one that was heard once, unpaired and unnamed, is retired.
        leniency: With learning off, above 0 accepts more and below 0 less. 0.1 is a lot.
        metric: "warping" aligns takes in time, "mean" compares their means, and "auto" chooses from the takes. Or a
            function of two takes of shape `(32, columns)` that gives 0 for copies and about 1 for unrelated ones.

    The further parameters, which only a study of the learner needs, are described by `Criteria`.
    """

    takes: Annotated[int, Meta(ge=4, le=64)] = 16
    capacity: Count = 256
    patience: Count = 100
    leniency: Annotated[float, Meta(ge=-1, le=1)] = 0.0
    metric: MetricChoice = "auto"

    model: lexicon.Lexicon = learned(lexicon.Lexicon)
    partner: int | None = learned(lambda: None)  # the place in a pair of the stream whose symbols are the meanings
    awaited: list[tuple[float, float, int | None]] = running(list)
    warned: bool = running(bool)

    def open(self) -> Facts:
        if self.facts.alphabet:
            raise WordbindError("it takes continuous features, not phone symbols")
        if not (callable(self.metric) or self.metric in ("auto", "warping", "mean")):
            raise WordbindError(f"metric must be auto, warping, mean or a function, not {self.metric!r}")
        self.model.judge_by(self)
        self.model.memory.measure_by(self.metric)
        if not self.frozen:
            self.model.takes, self.model.capacity, self.model.patience = self.takes, self.capacity, self.patience
        return self.facts.but(origin=self.name, encoder="")

    def process(self, segment: Segment) -> Iterator[Token | Notice]:
        if self.frozen or not segment.whole:
            answer = self.model.recognise(segment.features, self.leniency)
        else:
            answer = self.model.learn(segment.features, compact(segment))
            self.awaited = [*self.awaited[-AWAITED:], (segment.start, segment.end, answer.take)]
            if answer.symbol is None and not self.warned:
                self.warned = True
                yield no_room(self.name, self.capacity)
        yield from revisions(answer.changes)
        yield Token.of(segment, answer.symbol, answer.confidence, answer.take)

    def process_second(self, pair: Pair) -> Iterator[Revision]:
        tokens = pair.tokens
        general = pair.general if isinstance(pair, Concept) else ()
        ours = next((each for each in tokens if each and (each.start, each.end, each.take) in self.awaited), None)
        for place, theirs in enumerate(tokens):
            if (
                not (ours and theirs and ours.take is not None)
                or theirs is ours
                or theirs.symbol is None
                or place in general
            ):
                continue
            if self.partner in (None, place):  # meanings of different streams cannot be compared
                self.partner = place
                meaning = crc32(theirs.symbol.encode()) if isinstance(theirs.symbol, str) else theirs.symbol
                yield from revisions(self.model.explain(ours.take, meaning))

    def entries(self) -> dict[int, int | None]:
        return {symbol: usage.heard for symbol, usage in self.model.usage.items()}

    def exemplars(self, symbol: int) -> list[Exemplar]:
        return [Exemplar(take.number, take.raw) for take in self.model.entry(symbol).takes if take.raw is not None]

    def rename(self, symbol: int, name: str | None) -> None:
        self.model.rename(symbol, name)

    def keep(self, token: Token) -> None:
        if token.take is not None:
            self.model.keep(token.take)

    def merge(self, symbol: int, into: int) -> None:
        self.model.merge(symbol, into)

    def forget(self, symbol: int) -> None:
        self.model.forget(symbol)

    def split(self, symbol: int, takes: Collection[int]) -> Revision:
        return Revision(**self.model.split(symbol, takes)._asdict())

    def drop(self, symbol: int, take: int) -> None:
        self.model.drop(symbol, take)

    def convert(self, features: Callable[[NDArray[Any]], NDArray[Any]]) -> None:
        self.open()
        self.model.convert(features)

    def gaussians(self, symbol: int) -> list[tuple[NDArray[Any], NDArray[Any]]]:
        emission = self.model.entry(symbol).hmm(STATES).emission
        return [(emission.means, emission.factors)]

    def summary(self) -> list[str]:
        lines = [listed(self.entries())]
        if self.model.retired:
            lines.append(f"{counted(self.model.retired, 'scrap')} retired: heard once, never paired or named")
        return lines + ["full: nothing new can be learned"] * self.model.full()


def listed(entries: Mapping[int, int | None]) -> str:
    takes = ", ".join(f"{symbol} ({count})" for symbol, count in entries.items())
    return counted(len(entries), "entry") + (f", with their takes: {takes}" if takes else "")


def no_room(step: str, capacity: int) -> Remark:
    return Remark(
        text=f"all {capacity} entries are worth keeping, so nothing new is learned; "
        f"raise {step}.capacity, or forget some with `wordbind repair`"
    )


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

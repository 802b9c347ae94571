"""A lexicon that finds its own size."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from itertools import product
from typing import Annotated, Any
from zlib import crc32

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from wordbind.data.events import Concept, Finding, Pair, Segment, Token, Utterance
from wordbind.data.facts import Facts
from wordbind.data.notices import Located, Notice, Occurrence, Remark, Revision, Taught
from wordbind.display.text import counted
from wordbind.dsl.join import Join
from wordbind.dsl.learner import Exemplar, Learner
from wordbind.dsl.operator import Count, learned, running
from wordbind.errors import WordbindError
from wordbind.models import lexicon
from wordbind.models.lexicon.calibration import Calibration, Calibrator, MetricChoice
from wordbind.models.lexicon.criteria import Criteria
from wordbind.models.lexicon.warping import as_frames
from wordbind.models.lexicon.weighing import rearranged, weighed

STATES = 6  # of the HMM that pictures an entry
TALK = 0.15  # margin more that a sentence with no keyword needs to pass for a phrase that was learned whole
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
    widths: dict[str, int] = learned(dict)  # the groups of the takes' columns, where they are weighed
    lacking: list[str] = learned(list)
    awaited: list[tuple[float, float, int | None]] = running(list)
    warned: bool = running(bool)

    def open(self) -> Facts:
        if self.facts.alphabet:
            raise WordbindError("it takes continuous features, not phone symbols")
        if not (callable(self.metric) or self.metric in ("auto", "warping", "mean")):
            raise WordbindError(f"metric must be auto, warping, mean or a function, not {self.metric!r}")
        self.model.judge_by(self, across_voices=bool(self.facts.encoder))
        self.model.memory.measure_by(self.metric, self._calibrator())
        if not self.frozen:
            self.model.takes, self.model.capacity, self.model.patience = self.takes, self.capacity, self.patience
        return self.facts.but(origin=self.name, encoder="")

    def process(self, segment: Segment) -> Iterator[Token | Notice]:
        if self.widths and self.widths != self.given:
            segment = self._rearranged(segment)
        if segment.finding and segment.finding.pattern is not None:
            answer = self._found(segment, segment.finding.pattern, segment.finding)
        elif segment.finding and segment.finding.nameless:
            answer = lexicon.Answer(None, 0.0)
        elif self.frozen or segment.finding or not segment.whole:
            leniency = self.leniency - (TALK if segment.finding and isinstance(segment, Utterance) else 0)
            answer = self.model.recognise(segment.features, leniency, segment.alternative)
        else:
            answer = self.model.learn(segment.features, compact(segment), alternative=segment.alternative)
            self.awaited = [*self.awaited[-AWAITED:], (segment.start, segment.end, answer.take)]
            if answer.symbol is None and not self.warned:
                self.warned = True
                yield no_room(self.name, self.capacity)
        yield from revisions(answer.changes)
        yield Token.of(segment, answer.symbol, answer.confidence, answer.take)

    def process_second(self, pair: Pair) -> Iterator[Revision]:
        tokens = pair.tokens
        general = pair.general if isinstance(pair, Concept) else ()
        if unrelated := pair.unrelated:
            parts = self.input_facts[1].parts
            tokens = tuple(None if part.origin in unrelated else each for part, each in zip(parts, tokens, strict=True))
        ours = next((each for each in tokens if each and (each.start, each.end, each.take) in self.awaited), None)
        for place, theirs in enumerate(tokens):
            if (
                not (ours and theirs and ours.take is not None)
                or theirs is ours
                or theirs.symbol is None
                or place in general
            ):
                continue
            yield from self._explain(ours.take, place, theirs.symbol)

    def notice_back(self, notice: Notice) -> Iterator[Revision]:
        if isinstance(notice, Taught) and not self.frozen:
            streams = [part.origin for part in self.input_facts[1].parts]
            for theirs, *others in notice.lessons:
                for take in (each.take for each in others if each.stream == self.name and each.take is not None):
                    yield from self._explain(take, streams.index(theirs.stream), theirs.symbol)

    def notice(self, notice: Notice) -> Iterator[Notice]:
        """Follow the step upstream that finds patterns inside segments."""
        if not isinstance(notice, Located) or self.frozen or self.facts.origin not in ("", notice.step):
            return
        earlier = self.model.excerpts.get(notice.pattern)
        lessons = {each.lesson for each in notice.excerpts}
        lost = {lesson: take for lesson, take in earlier.takes.items() if lesson not in lessons} if earlier else {}
        if notice.excerpts:
            earlier, changes = self.model.open_excerpts(notice.pattern, notice.symbol)
            yield from revisions(changes)
            yield self._file(earlier, notice)
        wrong = [(int(each.symbol), each.take) for each in notice.withdrawn if each.take is not None]
        for symbol, take in wrong + [(earlier.symbol, take.number) for take in lost.values() if earlier]:
            yield from revisions(self.model.withdraw(symbol, take))

    def _file(self, excerpts: lexicon.Excerpts, located: Located) -> Taught:
        """Keep a pattern's excerpts as they now are, and say what the new ones came with."""
        symbol, earlier, excerpts.takes, lessons = excerpts.symbol, excerpts.takes, {}, []
        for each in located.excerpts:
            if each.lesson in earlier:
                number = earlier[each.lesson].number
            else:  # one without partners was heard, counted and paired at the time
                number = self.model.count(symbol, heard=bool(each.partners))
                lessons += [(Occurrence(self.name, symbol, number), *each.partners)] if each.partners else []
            excerpts.takes[each.lesson] = _take(number, each.features, each.raw, symbol)
        named = (Occurrence(self.name, symbol), located.meaning)
        return Taught(lessons=tuple(lessons), apart=tuple(product(named, located.unrelated)))

    def _explain(self, take: int, place: int, symbol: int | str) -> Iterator[Revision]:
        if self.partner in (None, place):  # meanings of different streams cannot be compared
            self.partner = place
            yield from revisions(
                self.model.explain(take, crc32(symbol.encode()) if isinstance(symbol, str) else symbol)
            )

    def _found(self, segment: Segment, pattern: int, finding: Finding) -> lexicon.Answer:
        model = self.model
        if finding.symbol is not None and finding.symbol in model.usage:
            symbol = finding.symbol
        elif pattern in model.excerpts or not self.frozen:
            symbol = model.open_excerpts(pattern)[0].symbol
        else:
            return lexicon.Answer(None, 0.0)
        if self.frozen:
            return lexicon.Answer(symbol, finding.confidence)
        take = model.count(symbol)
        if not model.entry(symbol).takes:  # it had been forgotten by hand
            model.excerpts[pattern].takes[-1] = _take(take, segment.features, compact(segment), symbol)
        return lexicon.Answer(symbol, finding.confidence, take)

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

    def splittable(self, symbol: int) -> list[int]:
        """Not those that were found inside longer segments."""
        return [take for take in super().splittable(symbol) if self.model.memory.slot_of(take) is not None]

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

    def _calibrator(self) -> Calibrator | None:
        """A model goes on with the groups that it began with, less any that an input has lacked."""
        self.given = {group.name: len(group.columns) for group in self.facts.groups if self.facts.dimensions}
        widths, lacking = self.widths or self.given, sorted({*self.lacking, *self.widths.keys() - self.given.keys()})
        self.outdated = lacking != self.lacking
        if not self.frozen:
            self.widths, self.lacking = widths, lacking
        if self.metric not in ("auto", "warping"):
            return None
        if self.facts.dimensions and widths:
            return partial(weighed, widths=widths, dimensions=self.facts.dimensions, lacking=lacking)
        return as_stated(self.facts)

    def _rearranged(self, segment: Segment) -> Segment:
        both = (segment.features, segment.alternative)
        features, other = (each if each is None else rearranged(each, self.given, self.widths) for each in both)
        if self.outdated and features is not None:
            self.outdated = False
            self.model.memory.calibrate(as_frames(features))
        return segment.but(features=features, alternative=other)


def _take(number: int, features: NDArray[Any], raw: NDArray[Any] | None, symbol: int) -> lexicon.Take:
    return lexicon.Take(number, as_frames(features), raw, symbol, paired=True)


def as_stated(facts: Facts) -> Calibrator | None:
    """Features that say how many of them are independent need no estimate."""
    return (lambda _: Calibration(dimensions=facts.dimensions)) if facts.dimensions else None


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
    return as_int16(segment.raw) if isinstance(segment, Utterance) else segment.raw.astype(np.float32)


def as_int16(sound: NDArray[Any]) -> NDArray[np.int16]:
    scaled = np.rint(sound * (32768 / max(1.0, sound.max(), -sound.min())))  # a file of floats may go far beyond 1
    scaled[scaled > 32767] = 32767
    return np.asarray(scaled, np.int16)


def revisions(changes: Iterable[lexicon.Change]) -> Iterator[Revision]:
    return (Revision(**change._asdict()) for change in changes)

"""Events: things that happened between two times, and were known at a third."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cache
from itertools import chain, repeat
from typing import Any, Literal, get_args, get_origin, get_type_hints

from numpy.typing import NDArray

from wordbind.data.facts import Facts
from wordbind.data.item import Item

Symbol = int | str | None


@dataclass(frozen=True, kw_only=True, eq=False)
class Event(Item):
    """Times are seconds from the recording's start. Nothing after `decided` had any part in the event."""

    start: float
    end: float
    decided: float

    @classmethod
    def columns(cls, facts: Facts) -> dict[str, type]:
        """The name and type of each field of a record: those that hold a number or text, unless `repr=False`."""
        return {name: _symbol_type(facts) if hint == Symbol else hint for name, hint in _scalar_fields(cls).items()}

    def record(self, facts: Facts) -> dict[str, Any]:
        """The event as a row of a table."""
        return {name: getattr(self, name) for name in _scalar_fields(type(self))}


@dataclass(frozen=True, kw_only=True, eq=False)
class Segment(Event):
    """A stretch that a gate cut out of a stream.

    Attributes:
        features: Shape (frames, columns). Steps replace these on the way to a lexicon.
        raw: Shape (samples, columns): the signal from `start` to `end`, as `facts.raw` describes it.
        whole: False if missing data, a limit or the edge of the recording cut it short.
        alternative: Other features, which a lexicon takes if it knows them and not the first.
        finding: Set by a step that looks for known patterns inside segments.
        evidence: Set by a step that makes symbols of the frames, and has more to say than which one won.
    """

    features: NDArray[Any]
    raw: NDArray[Any]
    whole: bool = True
    alternative: NDArray[Any] | None = None
    finding: Finding | None = None
    evidence: Evidence | None = None

    @property
    def sentence(self) -> Segment:
        """The segment that this one was cut out of, or else itself."""
        return (self.finding and self.finding.within) or self


@dataclass(frozen=True, kw_only=True, eq=False)
class Finding:
    """What a segment is to the step that searched it, such as `Keywords`.

    Attributes:
        pattern: That step's number for it. None if it holds no pattern, and is too long to be a new word itself.
        symbol: The lexicon's symbol for the same pattern, if that was also taught alone.
        within: The segment that it was cut out of.
        meaning: The symbol of another stream by which it was found.
        unrelated: The streams that it has come with, and has shown to have nothing to do with.
        beside: The other findings in the same segment.
        nameless: It is what lies between or inside patterns, and must get no symbol.
    """

    pattern: int | None = None
    confidence: float = 0.0
    symbol: int | None = None
    within: Segment | None = None
    meaning: Symbol = None
    unrelated: tuple[str, ...] = ()
    beside: tuple[Finding, ...] = ()
    nameless: bool = False


@dataclass(frozen=True, eq=False)
class Evidence:
    """How well each symbol fits each frame of a segment.

    Attributes:
        symbols: The features that it came with. If a later step changes those, it no longer holds.
        weights: Shape (frames, alphabet), in rows that sum to 1.
    """

    symbols: NDArray[Any]
    weights: NDArray[Any]


class Utterance(Segment):
    """A segment whose `raw` is sound."""


class Movement(Segment):
    """A segment whose `raw` is the palm's path in metres, then any columns that rode along with it."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Token(Event):
    """One occurrence of a symbol. The symbol is None for "not something I know"; confidence is in 0 .. 1.

    Attributes:
        name: What the user has called the symbol. The runner fills it in from the loaded model.
        take: The number by which a later `Revision` may refer to this occurrence.
    """

    symbol: Symbol
    confidence: float = 1.0
    name: str | None = None
    segment: Segment | None = None
    take: int | None = field(default=None, repr=False)

    @property
    def extent(self) -> tuple[float, float]:
        """The times by which it is paired. For a word in a sentence they are the sentence's."""
        event = self.segment.sentence if self.segment and self.segment.finding else self
        return event.start, event.end

    @staticmethod
    def of(segment: Segment, symbol: Symbol, confidence: float = 1.0, take: int | None = None) -> Token:
        """The token that names a segment."""
        times: dict[str, Any] = {"start": segment.start, "end": segment.end, "decided": segment.decided}
        return Token(**times, symbol=symbol, confidence=round(float(confidence), 4), segment=segment, take=take)


@dataclass(frozen=True, kw_only=True, eq=False)
class Pair(Event):
    """Tokens of several streams that all overlap in time, or a token that overlaps nothing.

    Attributes:
        others: Those of the third stream and on. A stream that has none here gives None.
    """

    first: Token | None = None
    second: Token | None = None
    others: tuple[Token | None, ...] = ()

    @property
    def tokens(self) -> tuple[Token | None, ...]:
        """In the order of `facts.parts`."""
        return self.first, self.second, *self.others

    @property
    def unrelated(self) -> set[str]:
        """The streams whose tokens are here by chance, as a touch is beside a word that names a gesture."""
        findings = (token.segment.finding for token in self.tokens if token and token.segment)
        return {stream for finding in findings if finding for stream in finding.unrelated}

    @property
    def symbols(self) -> tuple[Symbol, ...]:
        return tuple(token.symbol if token else None for token in self.tokens)

    @classmethod
    def columns(cls, facts: Facts) -> dict[str, type]:
        return super().columns(facts) | {part.origin: _symbol_type(part) for part in facts.parts}

    def record(self, facts: Facts) -> dict[str, Any]:
        return super().record(facts) | dict(zip((part.origin for part in facts.parts), self.symbols, strict=False))


@dataclass(frozen=True, kw_only=True, eq=False)
class Concept(Pair, Token):
    """What a pair means.

    Attributes:
        recalled: Where one token came alone, the symbol that goes with it in the first other stream that has one.
        partners: The same for each stream.
        general: The places of the tokens that go with anything, as a filler word does, and so mean nothing.
    """

    recalled: Symbol = None
    partners: tuple[Symbol, ...] = ()
    general: tuple[int, ...] = ()

    @classmethod
    def joining(cls, pair: Pair, symbol: Symbol, confidence: float, recalled: Symbol = None) -> Concept:
        """The concept that a pair of two streams stands for."""
        partners = (None, recalled) if pair.first else (recalled, None)
        confidence = round(float(confidence), 4)
        return cls(**vars(pair), symbol=symbol, confidence=confidence, recalled=recalled, partners=partners)

    @classmethod
    def columns(cls, facts: Facts) -> dict[str, type]:
        recalled = {"recalled": str if any(part.named for part in facts.parts) else int}
        return super().columns(facts) | recalled | {name: _symbol_type(part) for name, part in _recalled(facts).items()}

    def record(self, facts: Facts) -> dict[str, Any]:
        """A column has one type, so where one stream's symbols are names, a number that is recalled becomes text."""
        recalled = None if self.recalled is None else self.columns(facts)["recalled"](self.recalled)
        each = dict(zip(_recalled(facts), chain(self.partners, repeat(None)), strict=False))
        return super().record(facts) | {"recalled": recalled} | each


@dataclass(frozen=True, kw_only=True, eq=False)
class Command(Token):
    """What a word means to a learner that has a teacher.

    Attributes:
        guess: What it took the word for, before learning from it.
        taught: The teacher's symbol during the word, if any. Where that is learned, it is also the `symbol`.
    """

    guess: Symbol = None
    taught: Symbol = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Reply(Token):
    """The robot's answer to something that came alone: do or say entry `symbol` of the step named `lexicon`."""

    lexicon: str


@dataclass(frozen=True, kw_only=True, eq=False)
class Mark(Event):
    """Something that happened around a live session and is kept as input, such as a gap in a stream."""

    kind: str
    detail: str = ""


def _recalled(facts: Facts) -> dict[str, Facts]:
    """With more than two streams, what is recalled has a column for each."""
    return {f"recalled_{part.origin}": part for part in facts.parts} if len(facts.parts) > 2 else {}


def _symbol_type(facts: Facts) -> type:
    return str if facts.named else int


def _find_scalar_fields(kind: type) -> dict[str, Any]:
    found: dict[str, Any] = {}
    hints = get_type_hints(kind)
    for name, hint in ((each.name, hints[each.name]) for each in fields(kind) if each.repr):
        if hint == Symbol:
            found[name] = hint
        elif get_origin(hint) is Literal:
            found[name] = type(get_args(hint)[0])
        elif scalar := next((plain for plain in (bool, int, float, str) if hint in (plain, plain | None)), None):
            found[name] = scalar
    return found


_scalar_fields: Callable[[type], dict[str, Any]] = cache(_find_scalar_fields)

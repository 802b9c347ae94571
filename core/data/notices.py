"""Notices: news about a stream, which travels along it beside its events."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple

from numpy.typing import NDArray

from wordbind.data.events import Event, Segment


@dataclass(frozen=True, kw_only=True, eq=False)
class Notice(Event):
    """News about a stream, not an element of it. Any step may yield one; the runner fills in `step` and the times.

    It is reported on a stream of its own, and passes down through every later step, which may heed it.
    """

    stream: ClassVar[str]

    start: float = 0.0
    end: float = 0.0
    decided: float = 0.0
    step: str = ""


@dataclass(frozen=True, kw_only=True, eq=False)
class Revision(Notice):
    """A learner changed its entries: `symbol` was merged `into` another, had `into` split off, or was retired.

    Or some of its takes were moved `into` another, or dropped. Then, and for a split, `takes` holds their `Token.take`.
    A take that is moved into None was dropped.
    """

    stream = "revision"

    change: Literal["merge", "split", "move", "drop", "retire"]
    symbol: int
    into: int | None = None
    takes: tuple[int, ...] = ()


class Occurrence(NamedTuple):
    """A symbol of a stream, with its `Token.take`."""

    stream: str
    symbol: int | str
    take: int | None = None


class Excerpt(NamedTuple):
    """A pattern in one remembered lesson. `partners` is what came with it, unless it was paired with that already."""

    lesson: int
    features: NDArray[Any]
    raw: NDArray[Any] | None
    partners: tuple[Occurrence, ...]


@dataclass(frozen=True, kw_only=True, eq=False)
class Located(Notice):
    """A pattern was found in earlier lessons, or its edges were revised. With no excerpts and no symbol, it is gone.

    Attributes:
        symbol, unrelated: As for a `Finding`.
        excerpts: All that there now are, the most typical first.
        withdrawn: Earlier tokens that turned out wrong, such as a whole sentence that was taken for a word.
    """

    stream = "located"

    pattern: int
    meaning: Occurrence
    symbol: int | None = None
    unrelated: tuple[str, ...] = ()
    excerpts: tuple[Excerpt, ...] = ()
    withdrawn: tuple[Occurrence, ...] = ()


@dataclass(frozen=True, kw_only=True, eq=False)
class Taught(Notice):
    """What came together at earlier times, though no pair said so then.

    Attributes:
        lessons: Each begins with this step's own symbol.
        apart: Each is a symbol, and a stream whose tokens came with it only by chance.
        segment: What the one lesson was about, if it has only now been settled.
    """

    stream = "taught"

    lessons: tuple[tuple[Occurrence, ...], ...] = ()
    apart: tuple[tuple[Occurrence, str], ...] = ()
    segment: Segment | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Remark(Notice):
    """Something that the user should know."""

    stream = "remark"

    text: str


@dataclass(frozen=True, kw_only=True, eq=False)
class Underway(Notice):
    """A step has an event to come that starts at `since`, as when a gate is open. Infinity means that it has none."""

    stream = "underway"

    since: float

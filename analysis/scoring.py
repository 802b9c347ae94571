"""One stream's symbols against what the tutor meant."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from wordbind.data.events import Symbol
from wordbind.errors import WordbindError

Row = Mapping[str, Any]
STRETCHES = 10  # of the learning curve
INSTANT = 1e-6  # seconds that a label at a point counts for


@dataclass(frozen=True)
class Point:
    """The error in a stretch that ends at `time`, and the labelled takes and different symbols up to then."""

    time: float
    takes: int
    symbols: int
    error: float


@dataclass(frozen=True)
class Confusion:
    """Takes by label and symbol. Each label's own symbol comes in its order, and None, for no symbol, comes last."""

    labels: list[str]
    symbols: list[Symbol]
    counts: list[list[int]]


@dataclass(frozen=True)
class Score:
    """Errors and purity are percentages.

    Attributes:
        takes: Labels. A blank one marks something never taught, and counts only towards `accepted`.
        error: Takes that lack their label's symbol under the best one-to-one `naming`, and surplus events, over takes.
        purity: Of the takes that got a symbol, those whose label is that symbol's commonest.
        symbols: How many different ones were given out.
        missed: Takes that no event of their own overlaps.
        unknown: Takes whose event had no symbol.
        surplus: Events with a symbol that answer no take.
        accepted: Things never taught that got a symbol.
        matches: Each label with its event or None, then None with each surplus event.
    """

    takes: int
    error: float
    purity: float
    symbols: int
    missed: int
    unknown: int
    surplus: int
    accepted: int
    naming: dict[str, Symbol]
    confusion: Confusion
    curve: list[Point]
    matches: list[tuple[Row | None, Row | None]] = field(repr=False)


def score(events: Sequence[Row], labels: Sequence[Row]) -> Score:
    """Score rows of `start`, `end` and `symbol` against rows of `start`, `end` and `label`.

    >>> labels = [{"start": n, "end": n + 1, "label": label} for n, label in enumerate("aabb")]
    >>> events = [{"start": n, "end": n + 1, "symbol": symbol} for n, symbol in enumerate([5, 5, 7, 8])]
    >>> score(events, labels).error, score(events, labels).purity
    (25.0, 100.0)
    """
    events, labels = whole_lessons(events, labels)
    named = [event for event in events if event["symbol"] is not None]
    answers, surplus = claimed(labels, named)
    symbols = [answer and answer["symbol"] for answer in answers]
    taught = [(label, symbol) for label, symbol in zip(labels, symbols, strict=True) if label["label"]]
    if not taught:
        raise WordbindError("every label is blank, so there is nothing to score")
    unanswered = [label for label, symbol in taught if symbol is None]
    shrugs, _ = claimed(unanswered, [event for event in events if event["symbol"] is None])
    pairs = Counter((label["label"], symbol) for label, symbol in taught)
    naming, purity = best_naming(pairs)
    wrong = [symbol is None or naming.get(label["label"]) != symbol for label, symbol in taught]
    late = iter(shrugs)
    found = (answer or (next(late) if label["label"] else None) for label, answer in zip(labels, answers, strict=True))
    return Score(
        takes=len(taught),
        error=100 * (sum(wrong) + len(surplus)) / len(taught),
        purity=purity,
        symbols=len({event["symbol"] for event in named}),
        missed=shrugs.count(None),
        unknown=len(shrugs) - shrugs.count(None),
        surplus=len(surplus),
        accepted=len(named) - len(surplus) - len(taught) + len(unanswered),
        naming=naming,
        confusion=_confusion(pairs, naming),
        curve=_curve([label for label, _ in taught], wrong, named, surplus),
        matches=[*zip(labels, found, strict=True), *((None, event) for event in surplus)],
    )


def whole_lessons(events: Sequence[Row], labels: Sequence[Row]) -> tuple[list[Row], list[Row]]:
    """Leave out each label that is `cut` by the edge of what was replayed, and its events. The labels come in order."""
    cut = [label for label in labels if label.get("cut")]
    kept = [event for event in events if not any(overlap(event, label) for label in cut)]
    return kept, sorted((label for label in labels if not label.get("cut")), key=lambda label: label["start"])


def overlap(event: Row, label: Row) -> bool:
    return bool(event["start"] < max(label["end"], label["start"] + INSTANT) and label["start"] < event["end"])


def claimed(labels: Sequence[Row], events: Sequence[Row]) -> tuple[list[Row | None], list[Row]]:
    """Each label in turn claims the unclaimed event that overlaps it most. Give the claims, and the events left."""
    starts, ends = np.array([(event["start"], event["end"]) for event in events], float).reshape(-1, 2).T
    claims: list[Row | None] = []
    left = dict(enumerate(events))
    for label in labels:
        overlaps = np.minimum(ends, max(label["end"], label["start"] + INSTANT)) - np.maximum(starts, label["start"])
        rivals = [place for place in np.flatnonzero(overlaps > 0).tolist() if place in left]
        claims.append(left.pop(max(rivals, key=overlaps.__getitem__)) if rivals else None)
    return claims, list(left.values())


def best_naming(pairs: Counter[tuple[str, Any]]) -> tuple[dict[str, Symbol], float]:
    """The symbol of each label that gets one, such that the most takes agree; and the purity."""
    labels = sorted({label for label, _ in pairs})
    symbols = sorted({symbol for _, symbol in pairs} - {None})
    counts = np.array([[pairs[label, symbol] for symbol in symbols] for label in labels])
    matches = zip(*linear_sum_assignment(counts, maximize=True), strict=True)
    naming = {labels[row]: symbols[column] for row, column in matches if counts[row, column]}
    return naming, float(100 * counts.max(axis=0).sum() / max(counts.sum(), 1))


def _confusion(pairs: Counter[tuple[str, Any]], naming: dict[str, Any]) -> Confusion:
    labels = [*sorted(naming, key=naming.__getitem__), *sorted({label for label, _ in pairs} - set(naming))]
    given = {symbol for _, symbol in pairs}
    symbols = [*sorted(naming.values()), *sorted(given - {None, *naming.values()}), *(given & {None})]
    return Confusion(labels, symbols, [[pairs[label, symbol] for symbol in symbols] for label in labels])


def _curve(labels: list[Row], wrong: list[bool], events: list[Row], surplus: list[Row]) -> list[Point]:
    points, since = [], -np.inf
    for stretch in np.array_split(np.arange(len(labels)), min(STRETCHES, max(1, len(labels) // 4))):
        first, takes = int(stretch[0]), int(stretch[-1]) + 1
        time = labels[takes - 1]["end"]
        until = time if takes < len(labels) else np.inf
        errors = sum(wrong[first:takes]) + sum(since <= event["start"] < until for event in surplus)
        symbols = {event["symbol"] for event in events if event["start"] < until}
        points.append(Point(time, takes, len(symbols), 100 * errors / len(stretch)))
        since = until
    return points

"""Score a pipeline's events against what the tutor meant."""

from collections import Counter
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from tutoring.sessions import Truth

Event = dict[str, Any]
Figures = dict[str, float]


def answers(truth: list[Truth], events: list[Event]) -> tuple[list[Any], int]:
    """Return each lesson's symbol (that of the event overlapping it most) and the count of surplus symbols."""
    named = [event for event in events if event["symbol"] is not None]
    starts, ends = (np.array([event[key] for event in named], float) for key in ("start", "end"))
    unused = np.ones(len(named), bool)
    symbols = []
    for lesson in truth:
        overlap = (np.minimum(ends, lesson.end) - np.maximum(starts, lesson.start)) * unused
        if (overlap > 0).any():
            unused[overlap.argmax()] = False
            symbols.append(named[overlap.argmax()]["symbol"])
        else:
            symbols.append(None)
    return symbols, int(unused.sum())


def best_naming(truth: list[Truth], symbols: list[Any]) -> dict[Any, str]:
    """Match symbols to labels one to one so that the most lessons agree."""
    pairs = Counter((t.label, s) for t, s in zip(truth, symbols, strict=True) if t.label is not None and s is not None)
    labels, kinds = sorted({label for label, _ in pairs}), sorted({symbol for _, symbol in pairs})
    table = np.array([[pairs[label, kind] for kind in kinds] for label in labels]).reshape(len(labels), len(kinds))
    return {kinds[k]: labels[i] for i, k in zip(*linear_sum_assignment(table, maximize=True), strict=True)}


def clustering_error(truth: list[Truth], events: list[Event]) -> float:
    """Percent wrong under the best one-to-one naming of symbols, as in the thesis's tables 4.1 and 4.2.

    A missed lesson, a surplus event and a second symbol for one label all count as errors.
    """
    symbols, surplus = answers(truth, events)
    names = best_naming(truth, symbols)
    wrong = [names.get(s) != t.label for t, s in zip(truth, symbols, strict=True) if t.label is not None]
    return 100 * (sum(wrong) + surplus) / len(wrong)


def fresh_error(truth: list[Truth], events: list[Event]) -> float:
    """Percent wrong among takes never heard before, with symbols named from the taught takes alone."""
    symbols, _ = answers(truth, events)
    names = best_naming(truth, [None if t.fresh else s for t, s in zip(truth, symbols, strict=True)])
    return 100 * float(
        np.mean([names.get(s) != t.label for t, s in zip(truth, symbols, strict=True) if t.fresh and t.label])
    )


def naming_error(truth: list[Truth], events: list[Event]) -> float:
    """Percent of lessons whose symbol is not the label itself."""
    symbols, surplus = answers(truth, events)
    return 100 * (sum(t.label != s for t, s in zip(truth, symbols, strict=True)) + surplus) / len(truth)


def false_accepts(truth: list[Truth], events: list[Event]) -> float:
    """Percent of never-taught lessons that were given a symbol."""
    symbols, _ = answers(truth, events)
    return 100 * float(np.mean([s is not None for t, s in zip(truth, symbols, strict=True) if t.label is None]))


def misplaced(spans: list[tuple[float, float]], events: list[Event]) -> float:
    """Percent of keywords for which no known word's span shares half of their union."""
    known = [(event["start"], event["end"]) for event in events if event["symbol"] is not None]
    shared = [max([(min(b, d) - max(a, c)) / (max(b, d) - min(a, c)) for c, d in known], default=0) for a, b in spans]
    return 100 * float(np.mean(np.array(shared) < 0.5))

"""Whether what came alone brought the right partner to mind."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from wordbind.analysis.scoring import Row, best_naming, claimed, whole_lessons

Answer = tuple[str, Any]
"""A stream, and a symbol of that stream."""


@dataclass(frozen=True)
class Recall:
    """
    Attributes:
        asked: Labelled takes that came in one stream alone.
        error: The percentage of those that were answered wrongly or not at all.
        accepted: Things never taught, which have a blank label, that got an answer.
        mistakes: The label and the question of each of those three kinds.
    """

    asked: int
    error: float
    wrong: int
    unanswered: int
    accepted: int
    mistakes: list[tuple[str, Row]] = field(repr=False)


def recall(questions: Sequence[Row], labels: Sequence[Row], meanings: Mapping[Answer, str]) -> Recall | None:
    """Score rows of `start`, `end` and a list of `answers`, all of which must be right. None if nothing was asked.

    Args:
        meanings: The label that an answer stands for, where that is known. The rest are named one to one, at best.

    >>> questions = [{"start": n, "end": n + 1, "answers": [("action", k)]} for n, k in enumerate([4, 4, 5])]
    >>> labels = [{"start": n, "end": n + 1, "label": label} for n, label in enumerate("aab")]
    >>> [recall(questions, labels, known).wrong for known in ({}, {("action", 4): "b", ("action", 5): "a"})]
    [0, 3]
    """
    questions, labels = whole_lessons(questions, labels)
    found = zip(labels, claimed(labels, questions)[0], strict=True)
    given = [(label["label"], question) for label, question in found if question]
    if not given:
        return None
    taught, meanings = [(label, question["answers"]) for label, question in given if label], dict(meanings)
    open_to_naming = [(label, each) for label, answers in taught for each in answers if each not in meanings]
    for stream in {stream for _, (stream, _) in open_to_naming}:
        naming, _ = best_naming(Counter((label, each[1]) for label, each in open_to_naming if each[0] == stream))
        meanings |= {(stream, symbol): label for label, symbol in naming.items()}
    mistakes = [
        (label, question)
        for label, question in given
        if {meanings.get(each) for each in question["answers"]} != ({label} if label else set())
    ]
    unanswered, accepted = sum(not answers for _, answers in taught), sum(not label for label, _ in mistakes)
    wrong = len(mistakes) - unanswered - accepted
    return Recall(len(taught), 100 * (wrong + unanswered) / max(len(taught), 1), wrong, unanswered, accepted, mistakes)

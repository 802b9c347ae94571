"""Which takes to look at: those that the labels contradict, and without labels those in doubt."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from wordbind.analysis.recall import Recall
from wordbind.analysis.reports.entries import Entry, Key
from wordbind.analysis.reports.takes import Take
from wordbind.analysis.scoring import Score
from wordbind.data.events import Symbol

SURE = 0.6  # the confidence under which a take is in doubt


@dataclass
class Review:
    """One stream's takes that need a look. With labels, `cells` holds the takes behind the confusion matrix."""

    stream: str
    labelled: bool
    problems: list[Take] = field(default_factory=list)
    cells: dict[tuple[str, Symbol], list[Take]] = field(default_factory=lambda: defaultdict(list))


def against_labels(stream: str, score: Score, takes: list[Take]) -> Review:
    """Give each take its label, and say what is wrong. A label that nothing answered becomes a take of its own."""
    review, by_time = Review(stream, labelled=True), defaultdict(list)
    for take in takes:
        by_time[take.start, take.end, take.given].append(take)
    meanings = {symbol: label for label, symbol in score.naming.items()}
    for label, event in score.matches:
        if event is not None:
            take = by_time[event["start"], event["end"], event["symbol"]].pop(0)
        elif label is not None:
            take = Take(stream, label["start"], label["end"])
        take.label, given = label["label"] if label else None, f"{take.stream} {take.given}"
        if take.label is None:
            take.problem = f"taken for {given}, where there is no label"
        elif not take.label:
            take.problem = "" if take.given is None else f"never taught, but taken for {given}"
        elif take.given is None:
            take.problem = "not recognised" if event else "missed: no event of its own"
        elif take.given not in meanings:
            own = score.naming.get(take.label)
            take.problem = f"taken for {given}" + f", but the label's own entry is {own}" * (own is not None)
        elif meanings[take.given] != take.label:
            take.problem = f"taken for {given}, which is “{meanings[take.given]}”"
        if take.problem and take.label and take.symbol is not None and take.symbol == score.naming.get(take.label):
            take.problem += "; the learner has since mended this"
        if take.label:
            review.cells[take.label, take.given].append(take)
        if take.problem:
            review.problems.append(take)
    review.problems.sort(key=lambda take: take.start or 0)
    return review


def wrong_answers(stream: str, recall: Recall, concepts: list[Take]) -> Review:
    """The concepts' takes that came alone, and that this stream did not answer rightly."""
    review = Review(f"recall by {stream}", labelled=True)
    by_time = {(take.start, take.end): take for take in concepts}
    for label, question in recall.mistakes:
        take = by_time[question["start"], question["end"]]
        answer = " + ".join(map(" ".join, question["answers"]))
        problem = f"{stream} wrongly answered with {answer}" if answer else f"{stream} gave no answer"
        take.label, take.problem = label, "; ".join(filter(None, [take.problem, problem]))
        review.problems.append(take)
    return review


def in_doubt(stream: str, takes: list[Take], entries: dict[Key, Entry]) -> Review:
    usual = sum(len(entry.heard) > 2 for entry in entries.values() if entry.stream == stream)
    for take in takes:
        doubts = _of_concept(take, entries) if take.parts else _of_take(take, entries, rarity_counts=usual > 1)
        take.problem = "; ".join(doubts)
    return Review(stream, labelled=False, problems=[take for take in takes if take.problem])


def _of_take(take: Take, entries: dict[Key, Entry], rarity_counts: bool) -> Iterator[str]:
    entry = entries.get((take.stream, take.symbol))
    if take.given is None:
        yield "not recognised"
    elif take.confidence is not None and take.confidence < SURE:
        yield "a close call"
    if not take.whole:
        yield "cut short"
    if take.symbol != take.given:
        yield f"first taken for {take.stream} {take.given}" + ", and later dropped" * (take.symbol is None)
    if rarity_counts and entry and entry.learned_from == 1:
        yield "like no other take"


def _of_concept(take: Take, entries: dict[Key, Entry]) -> Iterator[str]:
    """Its parts have doubts of their own, so this is only about their coming together."""
    parts = (entries.get((part.stream, part.symbol)) for part in take.parts)
    bound = [part for part in parts if part and part.concept]
    if len({part.concept for part in bound}) > 1:
        yield f"{' and '.join(part.title for part in bound)} came together, but are in different concepts"

"""The lessons and the exam of one lexicon, of words or of actions."""

from typing import Any

from tutoring.bench import Bench
from tutoring.corpus import Takes
from tutoring.scoring import Figures, clustering_error, false_accepts, fresh_error


def lexicon(
    bench: Bench, kind: str, takes: Takes, plan: list[tuple[str, int]], exam_takes: int, unknown: int = 0, **room: Any
) -> Figures:
    """`first` is the error of the symbols as emitted while learning, which is the thesis's figure.

    `settled` is the frozen lexicon's error on taught and fresh takes together, `fresh` on the fresh ones alone.
    """
    pipeline, stream, argument = {"word": ("words", "word", "word"), "action": ("actions", "action", "gesture")}[kind]
    taught = sorted({label for label, _ in plan})
    strangers = bench.pick(sorted(takes.keys() - set(taught)), unknown)
    lessons, exam = bench.session(**room), bench.session(**room)
    for label, take in plan:
        lessons.lesson(label, **{argument: takes[label][take]})
    questions = [(label, take) for label in taught for take in range(exam_takes)] + [(s, 0) for s in strangers]
    for label, take in bench.pick(questions):
        exam.lesson(
            label if label in taught else None, fresh=(label, take) not in plan, **{argument: takes[label][take]}
        )
    heard, examined = bench.teach(pipeline, stream, lessons, exam)
    figures = {
        "first": clustering_error(lessons.truth, heard),
        "settled": clustering_error(exam.truth, examined),
        "fresh": fresh_error(exam.truth, examined),
    }
    return figures | ({"unknown-accepted": false_accepts(exam.truth, examined)} if strangers else {})

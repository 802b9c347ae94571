"""Words said while gestures are shown."""

import json
from collections.abc import Iterator

from tutoring.bench import Bench
from tutoring.corpus import (
    read_motion,
    read_words,
)
from tutoring.scoring import Figures, clustering_error
from tutoring.sessions import Truth


def grounding(bench: Bench, n: int, bilingual: bool = False, sloppy: float = 0) -> Iterator[Figures]:
    """n gestures named six times each while they are shown: the thesis's experiment III.

    `recall` is the concept error on fresh words alone and fresh gestures alone, under one naming of concepts,
    so it is low only if each word and its gesture lead to the same concept. A sloppy tutor says nothing, or the
    wrong word, each with the given probability.
    """
    moves = bench.all_gestures()
    languages = ("arabic", "mandarin") if bilingual else ("arabic",)
    for speakers in zip(*(bench.speakers(language)[:3] for language in languages), strict=False):
        kinds = bench.pick(moves, n)
        voices = [dict(zip(kinds, bench.pick(read_words(s).values()), strict=False)) for s in speakers]
        lessons, exam = bench.session(), bench.session()
        for kind, take, voice in bench.pick((k, t, v) for k in kinds for t in range(6) for v in voices):
            slip = bench.rng.random()
            word = voice[bench.pick(kinds)[0] if slip > 1 - sloppy else kind][take]
            lessons.lesson(kind, word=None if slip < sloppy else word, gesture=moves[kind][take])
        questions = [(k, {"gesture": moves[k][t]}) for k in kinds for t in (6, 7)]
        questions += [(k, {"word": voice[k][t]}) for k in kinds for t in (6, 7, 8, 9) for voice in voices]
        for kind, question in bench.pick(questions):
            exam.lesson(kind, **question)
        yield {"recall": clustering_error(exam.truth, bench.teach("grounding", "concept", lessons, exam)[1])}


def corrected(bench: Bench) -> Iterator[Figures]:
    """Two of four words are taught the wrong way round five times each, then the right way four times."""
    moves = bench.all_gestures()
    for speaker in bench.speakers("arabic")[:3]:
        kinds = bench.pick(moves, 4)
        voice = dict(zip(kinds, bench.pick(read_words(speaker).values()), strict=False))
        lessons, exam = bench.session(), bench.session()
        for named, takes in (([kinds[1], kinds[0], *kinds[2:]], range(5)), (kinds, range(2, 6))):
            for kind, name, take in bench.pick((k, n, t) for k, n in zip(kinds, named, strict=False) for t in takes):
                lessons.lesson(kind, word=voice[name][take], gesture=moves[kind][take])
        questions = [(k, {"gesture": moves[k][t]}) for k in kinds for t in (6, 7)]
        for kind, question in bench.pick(questions + [(k, {"word": voice[k][t]}) for k in kinds for t in (6, 7)]):
            exam.lesson(kind, **question)
        yield {"recall": clustering_error(exam.truth, bench.teach("grounding", "concept", lessons, exam)[1])}


def unbroken(bench: Bench) -> Iterator[Figures]:
    """The hand never stops. Each gesture is named while it is shown; in the exam, gestures run on in silence."""
    for takes, speaker in zip(bench.gestures() * 2, bench.speakers("arabic"), strict=False):
        voice = dict(zip(takes, bench.pick(read_words(speaker).values()), strict=False))
        lessons, exam = bench.flow(), bench.flow()
        for kind, take in bench.pick((kind, take) for kind in takes for take in range(6)):
            lessons.show(kind, takes[kind][take], voice[kind][take], rest=0)
        for kind, take in bench.pick((kind, take) for kind in takes for take in (6, 7)):
            exam.show(kind, takes[kind][take], None, rest=0)
        lessons.now, exam.now = lessons.now + 3, exam.now + 3
        for kind in bench.pick(takes):
            exam.lesson(kind, word=voice[kind][6])
        yield {"recall": clustering_error(exam.truth, bench.teach("grounding", "concept", lessons, exam)[1])}


def surgery(bench: Bench) -> Iterator[Figures]:
    """Real, uncut suturing. Its four main steps are named during three trials, and looked for in the other two."""
    steps = ("G2", "G3", "G4", "G6")
    for surgeon, speaker in zip(sorted((bench.corpus / "surgery").iterdir()), bench.speakers("arabic"), strict=False):
        voice = dict(zip(steps, bench.pick(read_words(speaker).values()), strict=False))
        lessons, exam = bench.flow(), bench.flow()
        for trial, file in enumerate(sorted(surgeon.glob("*.csv"))):
            session = lessons if trial < 3 else exam
            session.show(None, read_motion(file), None, rest=3)
            began = session.truth.pop().start
            for step, start, end in json.loads(file.with_suffix(".json").read_text()):
                session.truth.append(Truth(began + start, began + end, step if step in steps else None, False))
                if session is lessons and step in steps:
                    lessons.name(bench.pick(voice[step][:8])[0])
        for step in steps:
            exam.lesson(step, word=voice[step][8])
        yield {"recall": clustering_error(exam.truth, bench.teach("grounding", "concept", lessons, exam)[1])}

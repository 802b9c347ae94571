"""Words said within whole sentences."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tutoring.bench import Bench
from tutoring.corpus import Sentence, read_sentences
from tutoring.scoring import Figures, clustering_error, false_accepts, misplaced
from tutoring.sessions import Truth


def sentences(bench: Bench, sets: tuple[str, ...], shown: int, options: tuple[str, ...] = ()) -> Iterator[Figures]:
    """Each gesture is shown with a new sentence that holds its keyword somewhere. The keyword is never said alone.

    `recall` is on fresh sentences alone and fresh gestures alone. `misplaced` says whether the word itself was found.
    `unknown-accepted` is the share of the tutor's sentences without a keyword that lead to a concept.
    """
    bench, moves = replace(bench, options=options, patience=8.0), bench.all_gestures()
    for speaker in (each for name in sets for each in sorted((bench.corpus / "sentences" / name).iterdir())):
        keywords, said = read_sentences(speaker)
        holding = {word: bench.pick(s for s in said if s.spans.keys() & set(keywords) == {word}) for word in keywords}
        kinds = dict(zip(keywords, bench.pick(moves), strict=False))
        taught = {word: min(shown, len(holding[word]) - 3) for word in keywords}
        lessons, exam, spans = bench.session(), bench.session(), []
        for word, take in bench.pick((w, take) for w in keywords for take in range(taught[w])):
            lessons.lesson(word, word=holding[word][take].sound(), gesture=moves[kinds[word]][take % 6])
        questions: list[tuple[str | None, Any]] = [(w, s) for w in keywords for s in holding[w][taught[w] :][:6]]
        questions += [(word, moves[kinds[word]][take]) for word in keywords for take in (6, 7)]
        questions += [(None, s) for s in bench.pick((s for s in said if not s.spans.keys() & set(keywords)), 20)]
        for word, question in bench.pick(questions):
            if isinstance(question, Sentence):
                exam.lesson(word, word=question.sound())
                if word and (span := question.spans[word]):
                    spans.append((exam.sounds[-1][0] + span[0], exam.sounds[-1][0] + span[1]))
            else:
                exam.lesson(word, gesture=question)
        events = bench.teach("grounding", None, lessons, exam)[1]
        concepts = [event for event in events if event["stream"] == "concept"]
        figures = {
            "recall": clustering_error(exam.truth, concepts),
            "unknown-accepted": false_accepts(exam.truth, concepts),
        }
        yield figures | ({"misplaced": misplaced(spans, [e for e in events if e["stream"] == "word"])} if spans else {})


def two_keywords(bench: Bench, options: tuple[str, ...] = ()) -> Iterator[Figures]:
    """A sentence's digit goes with a gesture, and its colour with a touch. The exam's pairs are new."""
    bench, moves = replace(bench, options=options, patience=8.0), bench.all_gestures()
    colours = ("blue", "green", "red", "white")
    keywords, said = read_sentences(bench.corpus / "sentences/grid/s1")
    for _ in range(2):
        kinds = dict(zip(bench.pick(keywords, 6), bench.pick(moves), strict=False))
        plan, questions = (
            [],
            [(c, c) for c in colours * 2] + [(d, moves[k][t]) for d, k in kinds.items() for t in (6, 7)],
        )
        for place, digit in enumerate(kinds):
            for colour in colours:
                both = bench.pick((s for s in said if {digit, colour} <= s.spans.keys()), 4)
                if colour == colours[place % 4]:
                    questions += [((colour, digit), sentence) for sentence in both]
                else:
                    plan += [(digit, colour, sentence) for sentence in both]
        lessons, exam = bench.session(sensors=colours), bench.session(sensors=colours)
        for digit, colour, sentence in bench.pick(plan):
            lessons.lesson(digit, word=sentence.sound(), gesture=bench.pick(moves[kinds[digit]][:6])[0])
            lessons.pushes.append((lessons.sounds[-1][0], lessons.sounds[-1][0] + 1.5, colour))
        for label, question in bench.pick(questions):
            if isinstance(question, Sentence):
                exam.lesson(None, word=question.sound())
                onset = exam.truth.pop().start
                exam.truth += [Truth(*(onset + time for time in question.spans[word]), word, True) for word in label]
            elif isinstance(question, str):
                exam.pushes.append((exam.now, exam.now + 1, question))
                exam.truth.append(Truth(exam.now, exam.now + 1, label, True))
                exam.now += 3
            else:
                exam.lesson(label, gesture=question)
        concepts = [event for event in bench.teach("grounding", None, lessons, exam)[1] if event["stream"] == "concept"]
        yield {"recall": clustering_error(exam.truth, concepts)}

"""Words said one at a time."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tutoring.bench import ENCODER, Bench
from tutoring.cases.lexicon import lexicon
from tutoring.corpus import read_words
from tutoring.scoring import Figures, false_accepts, fresh_error


def words(bench: Bench, language: str, n: int, unknown: int = 0, **room: Any) -> Iterator[Figures]:
    """n words said eight times each in random order: the thesis's experiment I."""
    for speaker in bench.speakers(language):
        takes = read_words(speaker)
        plan = bench.pick((word, take) for word in bench.pick(takes, n) for take in range(8))
        yield lexicon(bench, "word", takes, plan, 10, unknown, **room)


def uneven_words(bench: Bench) -> Iterator[Figures]:
    """Twenty words said two to eight times each, in runs, with new ones arriving to the end."""
    for speaker in bench.speakers("arabic"):
        takes = read_words(speaker)
        timed = [
            (arrival + bench.rng.exponential(3), word, take)
            for arrival, word in enumerate(bench.pick(takes, 20))
            for take in range(bench.rng.integers(2, 9))
        ]
        yield lexicon(bench, "word", takes, [(word, take) for _, word, take in sorted(timed)], 10)


def few_words(bench: Bench, n: int, times: int, options: tuple[str, ...] = ()) -> Iterator[Figures]:
    for speaker in bench.speakers("arabic"):
        takes = read_words(speaker)
        plan = bench.pick((word, take) for word in bench.pick(takes, n) for take in range(times))
        yield lexicon(replace(bench, options=options), "word", takes, plan, min(10, times + 3))


def strangers(bench: Bench) -> Iterator[Figures]:
    """One speaker teaches twelve words six times each. Another says them, and twelve others."""
    bench = replace(bench, options=ENCODER)
    for language in ("arabic", "mandarin"):
        voices = [read_words(speaker) for speaker in bench.speakers(language)]
        for tutor, stranger in zip(voices, voices[1:] + voices[:1], strict=False):
            names = bench.pick(tutor, 24)
            lessons, exam = bench.session(), bench.session()
            for word, take in bench.pick((word, take) for word in names[:12] for take in range(6)):
                lessons.lesson(word, word=tutor[word][take])
            for word in names[:12]:
                exam.lesson(word, word=tutor[word][0])
            questions = [(word, take) for word in names[:12] for take in range(3)] + [(word, 0) for word in names[12:]]
            for word, take in bench.pick(questions):
                exam.lesson(word if word in names[:12] else None, word=stranger[word][take], fresh=True)
            examined = bench.teach("words", "word", lessons, exam)[1]
            yield {"fresh": fresh_error(exam.truth, examined), "unknown-accepted": false_accepts(exam.truth, examined)}


def family(bench: Bench) -> Iterator[Figures]:
    """Three speakers take turns to teach twelve words, each of which should get one symbol."""
    bench, speakers = replace(bench, options=ENCODER), bench.speakers("arabic")
    for group in (speakers[:3], speakers[3:], bench.speakers("mandarin")):
        voices = [read_words(speaker) for speaker in group]
        takes = {word: [voice[word][take] for take in range(4) for voice in voices] for word in voices[0]}
        plan = bench.pick((word, take) for word in bench.pick(takes, 12) for take in range(9))
        yield lexicon(bench, "word", takes, plan, 12)

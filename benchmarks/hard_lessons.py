"""The default pipelines on sessions that are harder, or just other, than those of accuracy.py. Percent."""

from functools import partial

import numpy as np
from tutoring import Bench, arguments
from tutoring.cases.lexicon import lexicon
from tutoring.corpus import RATE, if_present, read_audio, read_words
from tutoring.scoring import answers, best_naming

corpus = arguments(__doc__).parse_args().corpus


def dishes():
    sound = read_audio(corpus / "noise/clatter.flac")
    return np.array_split(sound / sound.std(), len(sound) // (RATE // 2))


def spoken(bench, kinds=12, takes=8, runs=False, clatter=0, snr_db=30, other_voice=False):
    """Lessons at 30 dB, perhaps among scraps of clattering dishes, then an exam on two fresh takes of each word."""
    scraps = dishes() if clatter else []
    voices = [read_words(speaker) for speaker in bench.speakers("arabic")]
    for voice, other in zip(voices, np.roll(voices, other_voice), strict=True):
        chosen = bench.pick(voice, kinds)
        plan = [(word, take) for word in chosen for take in voice[word][:takes]]
        lessons, exam = bench.session(), bench.session(snr_db=snr_db)
        for word, take in plan if runs else bench.pick(plan + [(None, scrap) for scrap in bench.pick(scraps, clatter)]):
            lessons.lesson(word, word=take)
        questions = [(word, take) for word in chosen for take in other[word][8:10]]
        for word, take in bench.pick(questions):
            exam.lesson(word, word=take)
        heard, examined = bench.teach("words", "word", lessons, exam)
        names = best_naming(lessons.truth, first := answers(lessons.truth, heard)[0])
        fresh, _ = answers(exam.truth, examined)
        wrong = [
            np.mean([names.get(symbol) != lesson.label for lesson, symbol in zip(*pair, strict=True) if lesson.label])
            for pair in ((lessons.truth, first), (exam.truth, fresh))
        ]
        yield {"first": 100 * wrong[0], "fresh": 100 * wrong[1], "null": 100 * fresh.count(None) / len(fresh)}


def untaught_gestures(bench):
    for takes in bench.gestures():
        plan = bench.pick((kind, take) for kind in bench.pick(takes, 4) for take in range(6))
        yield lexicon(bench, "action", takes, plan, 8, unknown=len(takes) - 4)


SESSIONS = {
    "One word": partial(spoken, kinds=1),
    "Each word taught once": partial(spoken, takes=1),
    "Each word taught twice": partial(spoken, takes=2),
    "Each word eight times in a row": partial(spoken, runs=True),
    "Among 30 scraps of clatter": partial(spoken, clatter=30),
    "Examined at 20 dB": partial(spoken, snr_db=20),
    "Examined at 12 dB": partial(spoken, snr_db=12),
    "Examined by another speaker": partial(spoken, other_voice=True),
    "Four gestures taught, the others not": untaught_gestures,
}
for name, session in SESSIONS.items():
    with if_present(corpus, name):
        runs = [run for seed in range(4) for run in session(Bench(corpus, seed))]
        print(f"{name}:", ", ".join(f"{key} {np.mean([run[key] for run in runs]):.1f}" for key in runs[0]), flush=True)

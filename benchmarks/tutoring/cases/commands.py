"""Words said while a sensor is pushed, and sounds that should be ignored."""

from collections.abc import Iterator

import numpy as np

from tutoring.bench import Bench
from tutoring.corpus import RATE, read_audio, read_words
from tutoring.scoring import Figures, answers, false_accepts, naming_error

SENSORS = ("forward", "back", "left", "right", "straight", "stop")


def commands(bench: Bench) -> Iterator[Figures]:
    """Six commands in three languages, each said five times during a push: Liu's experiment."""
    for tutors in zip(*map(bench.speakers, ("arabic", "mandarin", "digits")), strict=False):
        said = [pair for tutor in tutors for pair in zip(SENSORS, bench.pick(read_words(tutor).values()), strict=False)]
        lessons, exam = bench.session(sensors=SENSORS), bench.session(sensors=SENSORS)
        for sensor, word in bench.pick((sensor, word) for sensor, takes in said for word in takes[:5]):
            lessons.lesson(sensor, word=word, push=sensor)
        for sensor, word in bench.pick((sensor, word) for sensor, takes in said for word in takes[5:10]):
            exam.lesson(sensor, word=word)
        events = bench.teach("commands", "command", lessons, exam)[1]
        wrong = [s not in (None, t.label) for t, s in zip(exam.truth, answers(exam.truth, events)[0], strict=False)]
        yield {"error": naming_error(exam.truth, events), "wrong": 100 * float(np.mean(wrong))}


def chatter(bench: Bench, pipeline: str, stream: str) -> Iterator[Figures]:
    """Scraps of other people's talk and of clattering dishes, played after six words were taught."""
    sounds = [read_audio(bench.corpus / f"noise/{name}.flac") for name in ("chatter", "clatter")]
    scraps = np.concatenate([sound / sound.std() for sound in sounds])
    sensors = SENSORS if pipeline == "commands" else ()
    for speaker in bench.speakers("arabic")[:3]:
        said = dict(zip(SENSORS, bench.pick(read_words(speaker).values()), strict=False))
        lessons, exam = bench.session(sensors=sensors), bench.session(sensors=sensors)
        for name, take in bench.pick((name, take) for name in said for take in range(8)):
            lessons.lesson(name, word=said[name][take], push=name if sensors else None)
        for start in range(0, len(scraps) - RATE, RATE):
            exam.lesson(None, word=scraps[start : start + int(bench.rng.uniform(0.4, 1) * RATE)])
        yield {"unknown-accepted": false_accepts(exam.truth, bench.teach(pipeline, stream, lessons, exam)[1])}


def untaught_commands(bench: Bench) -> Iterator[Figures]:
    """After six commands were taught five times each, the same tutor says them again among other words."""
    for speaker in (speaker for language in ("arabic", "mandarin", "digits") for speaker in bench.speakers(language)):
        takes = bench.pick(read_words(speaker).values())
        lessons, exam = bench.session(sensors=SENSORS), bench.session(sensors=SENSORS)
        for sensor, word in bench.pick(
            (sensor, word) for sensor, said in zip(SENSORS, takes, strict=False) for word in said[:5]
        ):
            lessons.lesson(sensor, word=word, push=sensor)
        questions = [(sensor, word) for sensor, said in zip(SENSORS, takes, strict=False) for word in said[5:10]]
        for sensor, word in bench.pick(questions + [(None, word) for said in takes[6:] for word in said[:2]]):
            exam.lesson(sensor, word=word)
        events = bench.teach("commands", "command", lessons, exam)[1]
        taught = [(t, s) for t, s in zip(exam.truth, answers(exam.truth, events)[0], strict=False) if t.label]
        yield {
            "unknown-accepted": false_accepts(exam.truth, events),
            "missed": 100 * float(np.mean([symbol is None for _, symbol in taught])),
            "wrong": 100 * float(np.mean([symbol not in (None, truth.label) for truth, symbol in taught])),
        }

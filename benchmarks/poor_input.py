"""Percent error while learning real words in simulated rooms, and real gestures through simulated trackers."""

import io
import tempfile
from pathlib import Path

import numpy as np
import soundfile
from scipy import signal
from tutoring import Bench, arguments
from tutoring.corpus import if_present, read_audio, read_words
from tutoring.scoring import clustering_error

from wordbind.pipelines import actions, words
from wordbind.sources import Arrays

RATE = 16_000
SPEECH = 0.05  # the level of a session's words

corpus = arguments(__doc__).parse_args().corpus
rng = np.random.default_rng(0)
bench = Bench(corpus, 0)


def under(decibels: float, noise: np.ndarray) -> np.ndarray:
    return noise / noise.std() * SPEECH * 10 ** (-decibels / 20)


def recorded(name: str, length: int, copies: int = 1) -> np.ndarray:
    sound = read_audio(bench.corpus / f"noise/{name}.flac")
    return sum(np.resize(np.roll(sound, rng.integers(len(sound))), length) for _ in range(copies))


def echoing(sound: np.ndarray, time: np.ndarray) -> np.ndarray:
    tail = rng.normal(0, 10 ** (-3 * time[time < 0.6] / 0.6))
    return (sound + signal.fftconvolve(sound, tail / np.linalg.norm(tail))[: len(sound)]) / 2


def levelled(sound: np.ndarray, _: np.ndarray) -> np.ndarray:
    power = signal.lfilter([1 / 6400], [1, 1 / 6400 - 1], sound**2)
    return np.clip(sound * SPEECH / np.sqrt(power + (SPEECH / 20) ** 2), -1, 1)


def compressed(sound: np.ndarray, _: np.ndarray) -> np.ndarray:
    soundfile.write(file := io.BytesIO(), sound, RATE, format="MP3", compression_level=0.9)
    return soundfile.read(io.BytesIO(file.getvalue()))[0]


ROOMS = {
    "Steady noise, 40 dB under the words": lambda x, t: x,
    "Six voices, 20 dB under": lambda x, t: x + under(20, recorded("chatter", len(x), 6)),
    "One voice, 30 dB under": lambda x, t: x + under(30, recorded("chatter", len(x))),
    "Dishes, 25 dB under": lambda x, t: x + under(25, recorded("clatter", len(x))),
    "A swelling fan, 20 dB under": lambda x, t: x + under(20, rng.normal(0, 2 + np.sin(2 * t))),
    "A motor that whines now and then": lambda x, t: x + under(20, np.sin(1e4 * t + 600 * np.sin(t)) * (t % 5 < 2)),
    "A click every two seconds": lambda x, t: rng.normal(x, 0.1 * (t % 2 < 0.003)),
    "An echo of 0.6 s, as loud as the word": echoing,
    "Automatic gain control": levelled,
    "MP3 at a low bit rate": compressed,
}
TRACKERS = {
    "100 Hz, 0.1 mm of noise": lambda t, x: (t, x),
    "100 Hz, 3 mm": lambda t, x: (t, rng.normal(x, 0.003)),
    "20 Hz, 3 mm": lambda t, x: (t[::5], rng.normal(x[::5], 0.003)),
    "10 Hz, 3 mm": lambda t, x: (t[::10], rng.normal(x[::10], 0.003)),
    "Whole centimetres": lambda t, x: (t, rng.normal(x, 5e-4).round(2)),
    "A spike of 10 cm a second": lambda t, x: (t, rng.normal(x, 0.06 * (rng.random((len(x), 1)) < 0.01))),
    "2 mm of sway at rest": lambda t, x: (t, x + 0.002 * np.sin(t[:, None] * [3, 5, 8])),
}


def first_file(session, read):
    with tempfile.TemporaryDirectory() as scratch:
        return session.truth, read(session.write(Path(scratch, "session"))[1])


def spoken(speaker: Path):
    takes, session = read_words(speaker), bench.session(snr_db=40)
    for word, take in bench.pick((word, take) for word in bench.pick(takes, 12) for take in range(8)):
        session.lesson(word, word=takes[word][take])
    return first_file(session, lambda path: soundfile.read(path)[0])


def shown(takes):
    session = bench.session()
    for kind, take in bench.pick((kind, take) for kind in takes for take in range(6)):
        session.lesson(kind, gesture=takes[kind][take])
    return first_file(session, lambda path: np.loadtxt(path, delimiter=",", skiprows=1))


def error(pipeline, stream: str, truth, **inputs) -> float:
    return clustering_error(truth, pipeline.run(Arrays(**inputs))[stream].to_pylist())


said = [spoken(speaker) for speaker in bench.speakers("arabic")]
print("| Room | Error |\n|---|--:|")
for title, room in ROOMS.items():
    with if_present(corpus, title):
        errors = [error(words, "word", truth, audio=(room(x, np.arange(len(x)) / RATE), RATE)) for truth, x in said]
        print(f"| {title} | {np.mean(errors):.1f} |", flush=True)

moved = [shown(takes) for takes in bench.gestures() * 3]
print("\n| Tracker | Error |\n|---|--:|")
for title, tracker in TRACKERS.items():
    errors = [error(actions, "action", truth, hand=tracker(rows[:, 0], rows[:, 1:])) for truth, rows in moved]
    print(f"| {title} | {np.mean(errors):.1f} |", flush=True)

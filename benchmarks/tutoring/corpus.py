"""Read a corpus of real recordings.

speech/SET/SPEAKER/WORD/TAKE.flac
sentences/SET/SPEAKER/NNN.flac, beside an index.json of the keywords and of each sentence's words
gestures/SET/KIND/TAKE.csv: time in seconds, and x, y, z in metres
noise/NAME.flac
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile as sf
from scipy.signal import resample_poly

RATE = 16_000
HAND_RATE = 100

Takes = dict[str, list[np.ndarray]]


@contextmanager
def if_present(corpus: Path, title: str) -> Iterator[None]:
    """Make a row of a table, or else say what data it needs."""
    try:
        yield
    except FileNotFoundError as error:
        if not Path(error.filename).is_relative_to(corpus):
            raise
        print(f"| {title} | needs {Path(error.filename).relative_to(corpus)}, which this corpus lacks |")


def read_audio(path: Path) -> np.ndarray:
    with path.open("rb") as file:
        samples, rate = sf.read(file)
    return resample_poly(samples, RATE, rate) if rate != RATE else samples


def read_words(speaker: Path) -> Takes:
    """Read one speaker's takes, with one gain that gives the median take unit level."""
    takes = {
        f"{speaker.parent.name}/{word.name}": [read_audio(take) for take in sorted(word.iterdir())]
        for word in sorted(speaker.iterdir())
    }
    level = np.median([take.std() for word in takes.values() for take in word])
    return {name: [take / level for take in word] for name, word in takes.items()}


def read_gestures(folder: Path, size: float) -> Takes:
    """Centre a gesture set and scale it so that the whole set spans `size` metres."""
    takes = {
        f"{folder.name}/{kind.name}": [
            np.loadtxt(take, delimiter=",", skiprows=1)[:, 1:] for take in sorted(kind.iterdir())
        ]
        for kind in sorted(folder.iterdir())
    }
    points = np.vstack([path for paths in takes.values() for path in paths])
    centre, scale = points.mean(0), size / np.ptp(points, axis=0).max()
    return {kind: [(path - centre) * scale for path in paths] for kind, paths in takes.items()}


def read_motion(file: Path) -> np.ndarray:
    """The columns after the time, at HAND_RATE, with no jump from a quaternion to its negative."""
    rows = np.loadtxt(file, delimiter=",", skiprows=1)
    if rows.shape[1] > 4:
        rows[1:, 4:8] *= np.cumprod(np.sign(np.sum(rows[1:, 4:8] * rows[:-1, 4:8], axis=1)))[:, None]
    time = np.arange(0, rows[-1, 0], 1 / HAND_RATE)
    return np.column_stack([np.interp(time, rows[:, 0], column) for column in rows.T[1:]])


@dataclass(frozen=True)
class Sentence:
    file: Path
    spans: dict[str, tuple[float, float] | None]
    """Each word, with its times where the data set gives them."""

    def sound(self) -> np.ndarray:
        samples = read_audio(self.file)
        return samples / samples.std()


def read_sentences(speaker: Path) -> tuple[list[str], list[Sentence]]:
    """The keywords to teach, and all that the speaker said."""
    index = json.loads((speaker / "index.json").read_text(encoding="utf-8"))
    return index["keywords"], [
        Sentence(speaker / file, {word: None if start is None else (start, end) for word, start, end in words})
        for file, words in index["said"].items()
    ]

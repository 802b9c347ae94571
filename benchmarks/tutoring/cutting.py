"""Cut each openly licensed data set, as its repository has it, into the layout of a corpus."""

import json
from collections import defaultdict
from pathlib import Path

import numpy as np
import soundfile

from tutoring.corpus import HAND_RATE, RATE, read_audio

SPEAKERS = ("01", "06", "10", "14", "20", "24")
QUIET = 32  # dB under a clip's loudest 10 ms
BEFORE, AFTER = 0.06, 0.08  # seconds that are kept around speech
STILL = 0.1  # of a gesture's top speed

Words = list[tuple[str, float | None, float | None]]


def arabic(source: Path, corpus: Path) -> None:
    for file in source.glob("dataset/*/*.wav"):
        speaker, _, take = file.stem.split("_")
        sound, word = read_audio(file), file.parent.name.replace(" ", "-")
        _write_speech(corpus / "speech/arabic" / speaker[-2:] / word / f"{take}.flac", sound, *_loud_span(sound))
    (corpus / "noise").mkdir()
    soundfile.write(corpus / "noise/room.flac", read_audio(source / "background_noise/boiler.wav"), RATE)


def tasks(source: Path, corpus: Path) -> None:
    """The source is in centimetres and has no times, so each take is given 4 s."""
    for file in source.glob("datasets/robottasks/pos_ori/*.npy"):
        for take, poses in enumerate(np.load(file)):
            _write_gesture(corpus / "gestures/tasks" / file.stem / f"{take:02}.csv", poses[:, :3] / 100, len(poses) / 4)


def kinect(source: Path, corpus: Path) -> None:
    """The first ten takes of each shape. The source is scaled to 0..1 and has no times: taken as 0.3 m and 30 Hz."""
    takes = defaultdict(list)
    for block in (source / "grufba_origin.txt").read_text().split("end")[:-1]:
        title, *rows = block.strip().splitlines()
        takes[title.split()[1]].append(rows)
    for kind, blocks in takes.items():
        for take, rows in enumerate(blocks[:10]):
            _write_gesture(corpus / "gestures/kinect" / kind / f"{take:02}.csv", 0.3 * np.loadtxt(rows)[:, 3:], 30)


def coffee(source: Path, corpus: Path) -> None:
    """The first 18 orders of each of seven drinks, of which one is left untaught. An order's slots are its words."""
    keywords = ["cappuccino", "latte", "espresso", "mocha", "house coffee", "drip coffee"]
    labels, said = json.loads((source / "data/label/label.json").read_text()), []
    for drink in (*keywords, "americano"):
        for name in sorted(name for name in labels if labels[name]["slots"].get("coffeeDrink") == drink)[:18]:
            sound, slots = read_audio(source / "data/speech/clean" / name), labels[name]["slots"]
            said.append((sound, _loud_span(sound), [(slot.strip(), None, None) for slot in slots.values()]))
    _write_sentences(corpus / "sentences/coffee/many", keywords, said)


def objects(source: Path, corpus: Path) -> None:
    said = []
    for file in sorted(source.glob("data/murakami_dataset/*.wav")):
        rows = map(str.split, file.with_suffix(".lab2").read_text().strip().splitlines())
        words = [(word, float(start), float(end)) for start, end, word in rows if word not in ("silB", "silE", "sp")]
        said.append((read_audio(file), (words[0][1], words[-1][2]), words))
    _write_sentences(corpus / "sentences/objects/a", ["chiisai", "oishii", "ookii", "omocha"], said)


def _loud_span(sound: np.ndarray) -> tuple[float, float]:
    hop = RATE // 100
    power = sound[: len(sound) // hop * hop].reshape(-1, hop).var(axis=1)
    loud = np.flatnonzero(power >= power.max() / 10 ** (QUIET / 10))
    return loud[0] / 100, (loud[-1] + 1) / 100


def _write_speech(file: Path, sound: np.ndarray, start: float, end: float) -> float:
    """Return the seconds that were cut off its beginning."""
    file.parent.mkdir(parents=True, exist_ok=True)
    start = max(0, start - BEFORE)
    soundfile.write(file, np.clip(sound[round(start * RATE) : round((end + AFTER) * RATE)], -1, 1), RATE)
    return start


def _write_sentences(folder: Path, keywords: list[str], said: list[tuple[np.ndarray, tuple[float, float], Words]]):
    index = {}
    for number, (sound, span, words) in enumerate(said):
        cut = _write_speech(file := folder / f"{number:03}.flac", sound, *span)
        index[file.name] = [(word, *(t if t is None else round(t - cut, 3) for t in times)) for word, *times in words]
    (folder / "index.json").write_text(json.dumps({"keywords": keywords, "said": index}), encoding="utf-8")


def _write_gesture(file: Path, path: np.ndarray, rate: float) -> None:
    """Without its still ends, and at HAND_RATE."""
    speed = np.linalg.norm(np.diff(path, axis=0), axis=1)
    moving = np.flatnonzero(speed >= STILL * np.percentile(speed, 95))
    path = path[moving[0] : moving[-1] + 2]
    known = np.arange(len(path)) / rate
    time = np.arange(0, known[-1], 1 / HAND_RATE)
    rows = np.column_stack([time, *(np.interp(time, known, axis) for axis in path.T)])
    file.parent.mkdir(parents=True, exist_ok=True)
    np.savetxt(file, rows, fmt="%.5f", delimiter=",", header="time,x,y,z", comments="")

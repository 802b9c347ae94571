"""Make a synthetic demo session: a tutor names four arm movements, then tries each word and movement alone.

Needs ``pip install piper-tts huggingface_hub``. See README.md in this folder.
"""

import argparse
import subprocess
import sysconfig
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
from scipy.interpolate import PchipInterpolator
from scipy.ndimage import gaussian_filter1d
from scipy.signal import lfilter, resample_poly

from wordbind.models.arrays import Floats
from wordbind.models.kinematics import Arm
from wordbind.models.robots.icub import JOINTS

VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
NOTE = "Synthetic: speech from the Piper voice en_US-ljspeech-medium, and generated joint angles."
AUDIO_RATE = 16_000
JOINT_RATE = 100
ENCODER_STEP = 360 / 4096  # degrees
SHOWINGS = 6

REST = (-25, 25, 15, 70, 0, -10, 0)  # the forearm forward, as over a table
GREET = [(-75, 70, -15, 90, 30, -10, -15), (-75, 70, 5, 80, 30, -10, 15)]
SWEEP = [(-45, 20, 60, 45, 35, -10, 15), (-35, 50, -20, 35, 35, -10, -15)]
DRINK = [(-55, 22, 30, 95, -20, -20, 0), (-75, 25, 45, 100, 25, -35, 10)]
ATTENTION = [(-2, 14, 10, 14, 0, -5, 0)]
MOVEMENTS = {"greet": (GREET, 2.4), "sweep": (SWEEP, 2.8), "drink": (DRINK, 2.4), "attention": (ATTENTION, 1.9)}
"""The poses that each movement passes through from rest and back, in degrees, and its usual length in seconds."""

SENTENCES = (
    "okay now {} for me",
    "this is how you {}",
    "{} is what we call this",
    "could you {} like so",
    "watch me {} once more",
    "and here comes {} again",
    "let us {} together",
)
REQUESTS = ("go on and {} please", "I want you to {} right away", "{} if you can", "it is time to {}")
TALK = ("the weather is lovely today", "could you wait for me")


class Lesson(NamedTuple):
    label: str
    spoken: str
    shown: bool


class Take(NamedTuple):
    """One word or one movement, placed in time."""

    label: str
    start: float
    end: float
    samples: Floats


def load_voice(rng: np.random.Generator) -> Callable[[str], Floats]:
    """Return a function that says a word or a sentence, never twice in the same way."""
    import onnxruntime  # type: ignore[import-not-found, import-untyped, unused-ignore]
    from huggingface_hub import hf_hub_download  # type: ignore[import-not-found, unused-ignore]
    from piper import PiperVoice, SynthesisConfig  # type: ignore[import-not-found, unused-ignore]

    onnxruntime.disable_telemetry_events()
    onnxruntime.set_seed(int(rng.integers(2**31)))  # the voice draws its own noise
    voice = PiperVoice.load(*(hf_hub_download("rhasspy/piper-voices", VOICE + suffix) for suffix in ("", ".json")))

    def say(word: str) -> Floats:
        manner = SynthesisConfig(length_scale=rng.uniform(1.0, 1.25), noise_scale=0.5, noise_w_scale=0.5)
        (speech,) = voice.synthesize(f"{word[0].upper()}{word[1:]}.", manner)
        pitch = rng.uniform(0.98, 1.02)
        sound = resample_poly(speech.audio_float_array, AUDIO_RATE // 50, round(speech.sample_rate * pitch / 50))
        loud = np.flatnonzero(np.abs(sound) > 0.02 * np.abs(sound).max())
        sound = sound[max(loud[0] - 160, 0) : loud[-1] + 160]
        fade = np.minimum(np.arange(len(sound)) / 160, 1)
        return np.asarray(sound * fade * fade[::-1] / sound.std() * 0.05 * 10 ** (rng.uniform(-3, 3) / 20))

    return say


def move(label: str, origin: Floats, rng: np.random.Generator) -> Floats:
    """Guide the arm from where it is through a movement and back to about the rest pose, ``(samples, 7)`` degrees."""
    poses, seconds = MOVEMENTS[label]
    reached = REST + (np.array(poses) - REST) * rng.uniform(0.92, 1.05) + rng.normal(0, 2, (len(poses), 7))
    waypoints = np.vstack([origin, reached, REST + rng.normal(0, 1, 7)])
    legs = np.linalg.norm(np.diff(waypoints, axis=0), axis=1) ** 0.5 * rng.uniform(0.85, 1.15, len(waypoints) - 1)
    progress = np.linspace(0, 1, round(seconds * rng.uniform(0.85, 1.15) * JOINT_RATE))
    eased = progress - np.sin(2 * np.pi * progress) / (2 * np.pi) * np.abs(2 * progress - 1) ** 2
    path = PchipInterpolator(np.append(0, legs.cumsum()) / legs.sum(), waypoints)(eased)
    wobble = gaussian_filter1d(rng.normal(0, 5, path.shape), 12, axis=0)
    return np.asarray(path + wobble * np.sin(np.pi * progress)[:, None])


def in_words(rng: np.random.Generator) -> list[Lesson]:
    labels = list(MOVEMENTS)
    lessons = [Lesson(label, label, True) for label in rng.permutation(labels * SHOWINGS)]
    lessons += [Lesson(label, label, False) for label in rng.permutation(labels)]
    return lessons + [Lesson(label, "", True) for label in rng.permutation(labels)]


def in_sentences(rng: np.random.Generator) -> list[Lesson]:
    """No word is ever said alone, and each request is a sentence that no lesson had."""
    labels = list(MOVEMENTS)
    said = [(label, each.format(label)) for label in labels for each in rng.permutation(SENTENCES)[:SHOWINGS]]
    lessons = [Lesson(label, text, True) for label, text in rng.permutation(said)]
    lessons += [Lesson(label, each.format(label), False) for label, each in zip(labels, REQUESTS, strict=True)]
    lessons += [Lesson("", text, False) for text in TALK]
    return lessons + [Lesson(label, "", True) for label in rng.permutation(labels)]


def teach(lessons: list[Lesson], say: Callable[[str], Floats], rng: np.random.Generator) -> dict[str, list[Take]]:
    """Lay out the lessons. Return the takes of the streams ``word``, ``action`` and ``concept``."""
    takes: dict[str, list[Take]] = {"word": [], "action": [], "concept": []}
    now, pose = 2.0, np.array(REST, np.float64)
    for label, spoken, shown in lessons:
        end = now
        if shown:
            path = move(label, pose, rng)
            end, pose = now + len(path) / JOINT_RATE, path[-1]
            takes["action"].append(Take(label, now, end, path))
        if spoken:
            sound, onset = say(spoken), now + rng.uniform(0.15, 0.45) * (end - now)
            takes["word"].append(Take(label, onset, onset + len(sound) / AUDIO_RATE, sound))
            end = max(end, takes["word"][-1].end)
        takes["concept"].append(Take(label, now, end, np.empty(0)))
        now = round(end + rng.uniform(1.5, 2.0), 2)
    return takes


def write_audio(path: Path, words: list[Take], seconds: float, rng: np.random.Generator) -> None:
    room = lfilter([1.0], [1.0, -0.9], rng.standard_normal(round(seconds * AUDIO_RATE)))
    audio = room / room.std() * 0.05 / 10 ** (38 / 20)  # 38 dB below the speech
    for word in words:
        audio[round(word.start * AUDIO_RATE) :][: len(word.samples)] += word.samples
    soundfile.write(path, audio, AUDIO_RATE, "PCM_16")


def write_joints(path: Path, actions: list[Take], seconds: float, rng: np.random.Generator) -> None:
    time = np.arange(round(seconds * JOINT_RATE)) / JOINT_RATE
    angles = np.tile(np.array(REST, np.float64), (len(time), 1))
    for action in actions:
        onward = angles[round(action.start * JOINT_RATE) :]
        onward[:] = action.samples[-1]
        onward[: len(action.samples)] = action.samples
    low, high = Arm("right", "2").limits.T
    angles = np.clip(angles, low + 1, high - 1) + rng.normal(0, 0.02, angles.shape)
    rows = np.column_stack([time, np.round(angles / ENCODER_STEP) * ENCODER_STEP])
    np.savetxt(path, rows, fmt="%.4f", delimiter=",", header=",".join(["time", *JOINTS]), comments="")


def write_labels(path: Path, takes: dict[str, list[Take]]) -> None:
    rows = sorted(
        (take.start, take.end, take.label, stream) for stream in takes for take in takes[stream] if take.label
    )
    lines = [f"{start:.3f},{end:.3f},{label},{stream}\n" for start, end, label, stream in rows]
    path.write_text("".join(["start,end,label,stream\n", *lines]))


def write_session(folder: Path, seed: int, sentences: bool) -> list[str]:
    """Write the session as a user's files, and return the options of ``wordbind import`` that name them."""
    rng = np.random.default_rng(seed)
    say = load_voice(rng)
    takes = teach((in_sentences if sentences else in_words)(rng), say, rng)
    seconds = takes["concept"][-1].end + 2.5
    audio, joints, labels = folder / "audio.wav", folder / "joints.csv", folder / "labels.csv"
    write_audio(audio, takes["word"], seconds, rng)
    write_joints(joints, takes["action"], seconds, rng)
    write_labels(labels, takes)
    return ["--audio", str(audio), "--joints", str(joints), "--labels", str(labels)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", default="recordings/demo", help="the recording to make, which must not exist yet")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sentences", action="store_true", help="the tutor speaks in whole sentences")
    arguments = parser.parse_args()
    wordbind = Path(sysconfig.get_path("scripts"), "wordbind")
    with tempfile.TemporaryDirectory() as folder:
        files = write_session(Path(folder), arguments.seed, arguments.sentences)
        facts = ["--side", "right", "--hardware", "2", "--note", NOTE]
        raise SystemExit(subprocess.call([wordbind, "import", *files, *facts, "--out", arguments.out]))


if __name__ == "__main__":
    main()

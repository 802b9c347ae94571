"""Lay real clips and gestures out in time as one continuous tutoring session."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import soundfile as sf

from tutoring.corpus import HAND_RATE, RATE

TOUCH_RATE = 50
ENCODER_STEP = 360 / 4096
JOINTS = "shoulder_pitch,shoulder_roll,shoulder_yaw,elbow,wrist_prosup,wrist_pitch,wrist_yaw"
POSE = "time,x,y,z,qx,qy,qz,qw,gripper"


def minimum_jerk(start: np.ndarray, end: np.ndarray, seconds: float) -> np.ndarray:
    s = np.linspace(0, 1, int(seconds * HAND_RATE))[:, None]
    return start + (end - start) * (10 * s**3 - 15 * s**4 + 6 * s**5)


@dataclass(frozen=True)
class Truth:
    """What the tutor meant between two times. The label is None for something never taught."""

    start: float
    end: float
    label: str | None
    fresh: bool


@dataclass
class Session:
    """Lessons one after another, over continuous room noise."""

    noise: np.ndarray
    rng: np.random.Generator
    snr_db: float = 30.0
    gain: float = 1.0
    size: float = 0.4
    joints: bool = False
    sensors: tuple[str, ...] = ()
    now: float = 2.0
    truth: list[Truth] = field(default_factory=list)
    sounds: list[tuple[float, np.ndarray]] = field(default_factory=list)
    moves: list[tuple[float, np.ndarray]] = field(default_factory=list)
    pushes: list[tuple[float, float, str]] = field(default_factory=list)

    def _perform(self, gesture: np.ndarray) -> np.ndarray:
        """Go from rest through the gesture, a little displaced and at a new tempo, to a slightly different rest."""
        steps = np.arange(0, len(gesture) - 1, self.rng.uniform(0.8, 1.25))
        path = np.column_stack([np.interp(steps, np.arange(len(gesture)), axis) for axis in gesture.T])
        path += self.rng.normal(0, 0.01 * self.size, 3)
        home = np.array([0, 0, -self.size / 2])
        before = self.moves[-1][1][-1] if self.moves else home
        after = home + self.rng.normal(0, 0.02 * self.size, 3)
        return np.vstack([minimum_jerk(before, path[0], 0.8), path, minimum_jerk(path[-1], after, 0.8)])

    def lesson(
        self,
        label: str | None,
        word: np.ndarray | None = None,
        gesture: np.ndarray | None = None,
        push: str | None = None,
        fresh: bool = False,
    ) -> None:
        """Say a word, move from rest and back to it, or both at once; then pause."""
        start = end = self.now
        if gesture is not None:
            path = self._perform(gesture)
            self.moves.append((start, path))
            end += len(path) / HAND_RATE
        if word is not None:
            onset = start + self.rng.uniform(0.1, 0.7) * (end - start)
            self.sounds.append((onset, word * 10 ** (self.rng.uniform(-3, 3) / 20)))
            end = max(end, onset + len(word) / RATE)
        if push is not None:
            pressed = start + self.rng.uniform(-0.2, 0.2)
            self.pushes.append((pressed, pressed + self.rng.uniform(0.5, 0.9), push))
        self.truth.append(Truth(start, end, label, fresh))
        self.now = end + self.rng.uniform(1.0, 1.8) + (0.5 if gesture is not None else 0)

    def write(self, folder: Path) -> list[str]:
        """Write the streams as a user's files and return the `import` options that name them."""
        folder.mkdir(parents=True)
        writers = [
            ("audio", "wav", bool(self.sounds), self._write_audio),
            ("hand", "csv", bool(self.moves) and not self.joints, self._write_hand),
            ("joints", "csv", bool(self.moves) and self.joints, self._write_joints),
            ("touch", "csv", bool(self.sensors), self._write_touch),
        ]
        options = []
        for stream, suffix, present, write in writers:
            if present:
                write(folder / f"{stream}.{suffix}")
                options += [f"--{stream}", str(folder / f"{stream}.{suffix}")]
        return options

    def _write_audio(self, path: Path) -> None:
        level = 0.05 / np.median([np.std(sound) for _, sound in self.sounds])
        audio = np.resize(np.roll(self.noise, self.rng.integers(len(self.noise))), int(self.now * RATE))
        audio *= 0.05 / 10 ** (self.snr_db / 20) / np.std(self.noise)
        for onset, sound in self.sounds:
            fade = np.minimum(1, np.minimum(np.arange(len(sound)), np.arange(len(sound))[::-1]) / 160)
            audio[int(onset * RATE) :][: len(sound)] += sound * fade * level
        sf.write(path, np.clip(audio * self.gain, -1, 1), RATE, "PCM_16")

    def _hand(self) -> tuple[np.ndarray, np.ndarray]:
        time = np.arange(int(self.now * HAND_RATE)) / HAND_RATE
        known = np.concatenate([onset + np.arange(len(move)) / HAND_RATE for onset, move in self.moves])
        hand = np.column_stack([np.interp(time, known, axis) for axis in np.vstack([m for _, m in self.moves]).T])
        return time, hand + self.rng.normal(0, 1e-4, hand.shape)

    def _write_hand(self, path: Path) -> None:
        np.savetxt(path, np.column_stack(self._hand()), fmt="%.5f", delimiter=",", header="time,x,y,z", comments="")

    def _write_joints(self, path: Path) -> None:
        """Let the path's three axes drive three joints of a right arm, read by encoders with sometimes stale stamps."""
        time, hand = self._hand()
        angles = np.tile([-40.0, 50, 15, 60, 0, -10, 0], (len(time), 1))
        angles[:, [0, 1, 3]] += 60 * hand / self.size
        stale = np.flatnonzero(self.rng.random(len(time) - 1) < 0.05)
        time[stale + 1] = time[stale]
        rows = np.column_stack([time, np.round(angles / ENCODER_STEP) * ENCODER_STEP])
        np.savetxt(path, rows, fmt="%.4f", delimiter=",", header=f"time,{JOINTS}", comments="")

    def _write_touch(self, path: Path) -> None:
        time = np.arange(int(self.now * TOUCH_RATE)) / TOUCH_RATE
        touch = np.zeros((len(time), len(self.sensors)))
        for start, end, sensor in self.pushes:
            touch[(time >= start) & (time < end), self.sensors.index(sensor)] = 1
        header = ",".join(["time", *self.sensors])
        formats = ["%.2f"] + ["%d"] * len(self.sensors)
        np.savetxt(path, np.column_stack([time, touch]), fmt=formats, delimiter=",", header=header, comments="")


@dataclass
class Flow(Session):
    """The hand goes from the end of one movement to the start of the next, and has no home."""

    def show(
        self, label: str | None, path: np.ndarray, word: np.ndarray | None, rest: float, fresh: bool = False
    ) -> None:
        approach = minimum_jerk(self.moves[-1][1][-1] if self.moves else path[0], path[0], 0.6)
        self.moves.append((self.now, np.vstack([approach, path])))
        start = self.now + len(approach) / HAND_RATE
        self.now = start + len(path) / HAND_RATE
        self.truth.append(Truth(start, self.now, label, fresh))
        if word is not None:
            self.name(word)
        self.now += rest

    def name(self, word: np.ndarray) -> None:
        """Say a word during the first half of the latest movement."""
        shown = self.truth[-1]
        self.sounds.append((shown.start + self.rng.uniform(0.05, 0.5) * (shown.end - shown.start), word))

    def _write_hand(self, path: Path) -> None:
        time, hand = self._hand()
        if hand.shape[1] > 3:
            hand[:, 3:7] *= np.sign(hand[:, 6:7]) / np.linalg.norm(hand[:, 3:7], axis=1, keepdims=True)
        header = ",".join(POSE.split(",")[: 1 + hand.shape[1]])
        np.savetxt(path, np.column_stack([time, hand]), fmt="%.5f", delimiter=",", header=header, comments="")

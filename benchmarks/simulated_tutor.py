"""A scripted tutor for the simulated arm, with the demo's synthetic words and with synthetic gestures."""

import threading
import time
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from wordbind import Live, Model
from wordbind.data.blocks import Sound
from wordbind.pipelines import tutor
from wordbind.recordings import DEMO
from wordbind.sinks import Perform
from wordbind.sources import Arrays, Pushed, Recording, SimulatedArm

RATE, VOICE_RATE = 100, 16_000
GESTURES = {  # forwards, sideways and upwards, by an angle that goes once round
    "greet": lambda a: (0 * a, np.sin(a), 1 - np.cos(a)),
    "sweep": lambda a: (0 * a, 1.6 * np.sin(a), -0.6 * np.sin(2 * a)),
    "drink": lambda a: (0.6 * (np.cos(a) - 1), 0 * a, 0.7 * (1 - np.cos(a)) + 0.4 * np.sin(a)),
    "attention": lambda a: (0.6 * (np.cos(a) - 1), -np.sin(a), 0.3 * (np.cos(a) - 1)),
}


class Lesson(NamedTuple):
    word: str
    rows: slice


class Tutor:
    """Attributes: `joints` and `poses` hold each row of the lessons, as the stream and as MuJoCo have it."""

    def __init__(self, arm: SimulatedArm, seed: int = 0) -> None:
        self.arm, self.rng, self.rest = arm, np.random.default_rng(seed), arm.physics.hand
        demo = Recording(DEMO)
        sound = Sound.join(list(demo.read("audio"))).values[:, 0]
        self.hum, self.takes = sound[: VOICE_RATE * 3 // 2].std(), {word: [] for word in GESTURES}
        for row in demo.labels().to_pylist():
            if row["stream"] == "word":
                first, last = int((row["start"] - 0.1) * VOICE_RATE), int((row["end"] + 0.1) * VOICE_RATE)
                self.takes[row["label"]].append(sound[first:last])
        self.joints, self.poses, self.lessons = [], [], []

    def path(self, word: str, seconds: float = 3.0, size: float = 1.0) -> np.ndarray:
        progress = np.linspace(0, 2 * np.pi, int(seconds * RATE))
        return self.rest + 0.12 * size * self.arm.physics.model.stat.extent * np.transpose(
            GESTURES[word](progress - np.sin(progress))
        )

    def teach(self, words: Iterable[str]) -> Model:
        """Pull the hand through each word's gesture while saying it, as fast as the physics runs."""
        self._pull([None] * 2 * RATE)
        for word in words:
            first = len(self.joints)
            self._pull(self.path(word, self.rng.uniform(2.7, 3.3), self.rng.uniform(0.96, 1.04)))
            self.lessons.append(Lesson(word, slice(first, len(self.joints))))
            self._pull([self.rest] * (RATE // 4) + [None] * 2 * RATE)
        audio = self._quiet(len(self.joints) / RATE)
        for word, rows in self.lessons:
            said = self.takes[word].pop(0)
            audio[(rows.start + RATE) * VOICE_RATE // RATE :][: len(said)] = said
        source = Arrays(audio=(audio, VOICE_RATE), joints=(np.arange(len(self.joints)) / RATE, self.joints))
        source.facts["joints"] = self.arm.facts
        return tutor.run(source).model

    def tell(self, model: Model, words: Iterable[str], sinks: Iterable[object] = ()) -> dict[str, np.ndarray]:
        """In a live session, say a fresh take of each word and wait. Gives MuJoCo's poses, 50 a second, after each."""
        microphone, poses = Pushed(VOICE_RATE), {}
        live = Live({"audio": microphone, "joints": self.arm})

        def speak() -> None:
            try:
                due = time.monotonic()
                for word in (None, *words):
                    sound = np.concatenate([self.takes[word].pop(), self._quiet(10)]) if word else self._quiet(4)
                    for piece in sound[: len(sound) // 320 * 320].reshape(-1, 320):
                        time.sleep(max(0.0, (due := due + 320 / VOICE_RATE) - time.monotonic()))
                        microphone.push_sound(piece)
                        with self.arm.lock:
                            poses.setdefault(word, []).append(self.arm.physics.data.qpos.copy())
            finally:
                live.stop()

        threading.Thread(target=speak, daemon=True).start()
        tutor.run(live, load=model, sinks=[*sinks, Perform(self.arm, move=True, tell=print, stop=self.arm.stop)])
        return {word: np.array(poses[word]) for word in words}

    def _pull(self, places: Iterable[np.ndarray | None]) -> None:
        for place in places:
            self.arm.hold(place)
            self.joints.append(self.arm.advance())
            self.poses.append(self.arm.physics.data.qpos.copy())

    def _quiet(self, seconds: float) -> np.ndarray:
        return self.rng.normal(0, self.hum, int(seconds * VOICE_RATE))

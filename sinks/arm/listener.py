"""Hearing that someone speaks while the robot's motors run. It listens to the capture, so no slow step delays it."""

import math
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wordbind.data.blocks import Sound
from wordbind.models.arrays import Floats, Singles
from wordbind.models.audio.periodicity import Periodicity

FRAME = 0.04  # seconds
EDGES = np.geomspace(150, 3800, 9)  # Hz, of eight bands
BACKGROUND, MEMORY = 50, 500  # frames from which the noise is estimated, and that are kept
MARGIN, RANGE = 6.0, 1e-3  # the least power of a band that counts, against its noise and against the strongest band
VOICED = 0.6  # the least periodicity of a vowel
SOFTER = 20.0  # dB under the sentence that started a movement, down to which a voice stops it
AS_LOUD = 4.0  # the same for any sound at all, such as a scream or a crash
ECHO = 0.1  # seconds after that sentence that are still its own


class Frame(NamedTuple):
    end: float
    level: float
    speech: bool


class Listener:
    """Call it with each block of sound."""

    def __init__(self, rate: float) -> None:
        self.size = round(FRAME * rate)
        self._window = np.hanning(self.size)[:, None]
        self._edges = np.searchsorted(np.fft.rfftfreq(self.size, 1 / rate), np.minimum(EDGES, rate / 2 - 50))
        self._periodicity = Periodicity(rate, self.size)
        self._periodicity(np.zeros(self.size, np.float32), 1)  # compile it now
        self._waiting: Singles | None = None
        self._like_speech = False
        self._bands: deque[Floats] = deque(maxlen=BACKGROUND)
        self._frames: deque[Frame] = deque(maxlen=MEMORY)

    def __call__(self, sound: Sound) -> None:
        samples = sound.values if self._waiting is None else np.vstack([self._waiting, sound.values])
        first = sound.index + len(sound.values) - len(samples)
        for end in range(self.size, len(samples) + 1, self.size):
            self._frames.append(Frame((first + end) / sound.rate, *self._judge(samples[end - self.size : end])))
        self._waiting = samples[len(samples) - len(samples) % self.size :]

    def after(self, start: float, end: float) -> Callable[[], str | None]:
        """A function that says whether anyone has spoken since the sentence of these times, or could not be heard."""
        peak = max((frame.level for frame in self._frames.copy() if start < frame.end < end + FRAME), default=-math.inf)

        def objection() -> str | None:
            frames = [frame for frame in self._frames.copy() if frame.end > end + ECHO]
            if frames and math.isnan(frames[-1].level):
                return "the microphone is lost, so a call to stop would not be heard"
            heard = any(frame.level > peak - (SOFTER if frame.speech else AS_LOUD) for frame in frames)
            return "someone spoke, or there was a loud noise" if heard else None

        return objection

    def _judge(self, frame: Singles) -> tuple[float, bool]:
        """Its level in dB, and whether both it and the frame before are like speech."""
        if np.isnan(frame).any():
            return math.nan, False
        frame = frame - frame.mean(axis=0)
        power = np.abs(np.fft.rfft(frame * self._window, axis=0)) ** 2
        bands = np.add.reduceat(power.sum(axis=1), self._edges)[:-1] + 1e-9
        self._bands.append(bands)
        lifted = (bands > MARGIN * np.median(self._bands, axis=0)) & (bands > RANGE * bands.max())
        loudest = np.ascontiguousarray(frame[:, power.sum(axis=0).argmax()], np.float32)
        # A voice lifts many bands, or a few and a low one, unlike a whine; and it is periodic, unlike gears.
        speech = lifted.sum() >= (3 if lifted[:2].any() else 5) and self._periodicity(loudest, 1)[0][0] > VOICED
        before, self._like_speech = self._like_speech, bool(speech)
        return 10 * math.log10(bands.sum()), before and self._like_speech

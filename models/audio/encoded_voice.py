"""Features of a spoken word that change little with who says it."""

from typing import Any

import numpy as np

from wordbind.models.arrays import Floats, Singles
from wordbind.models.audio.voice import AUDIBLE, NOISE
from wordbind.models.audio.whisper import Whisper
from wordbind.models.signal.filters import centred
from wordbind.models.signal.pacing import FRAMES, pace

DIMENSIONS = 60.0  # independent features that its columns are worth
SHARES = 0.6, 0.5, 1.0  # of the last three layers
WORD, QUIET = 150, 60  # rows of 10 ms: up to the first, sound is followed by the second of its own background
CENTRING = 0.7  # of each column's mean over the word, which tells more of the voice than of the word


class EncodedVoice:
    """Three layers of an encoder, for a word with a little of the room either side.

    The later ones know speech sounds, and the first finer detail, which parts words that are nearly the same. They are
    added up, which keeps distances almost as well as setting them side by side.
    """

    def __init__(self, encoder: Whisper) -> None:
        self.encoder = encoder

    def __call__(self, samples: Singles) -> Floats:
        """Shape `(samples,)` at 16 kHz to `(FRAMES, encoder.width)`."""
        spectra = self.encoder.spectra(samples)
        ranked, weights = np.sort(spectra, axis=0), _audible(spectra)
        if len(spectra) < WORD:  # the encoder has never heard sound end so soon
            spectra = np.vstack([spectra, np.tile(ranked[len(spectra) // 8], (QUIET, 1))])
        layers = [
            pace(rows[: len(weights)].astype(float), weights, FRAMES) for rows in self.encoder.encode(spectra)[-3:]
        ]
        early, middle, late = (frames - CENTRING * frames.mean(axis=0) for frames in layers)
        spread = early.std(axis=0)
        early /= spread + np.median(spread) / 2 + 1e-6  # a few of its columns are far louder than the rest
        middle[:, ::2] *= -1  # or it would only repeat its neighbours
        return _unit(sum(share * _unit(each) for share, each in zip(SHARES, (early, middle, late), strict=True)))


def _unit(frames: Any) -> Floats:
    return np.asarray(frames / np.sqrt(frames.var(axis=0).sum() + 1e-6))


def _audible(spectra: Singles) -> Floats:
    """How far each of the encoder's rows stands above the background, from near 0 to near 1."""
    power = 10 ** (4 * spectra.astype(np.float64))
    excess = np.maximum(power - 2 * NOISE * np.sort(power, axis=0)[len(power) // 4], 1e-12)
    loudness = centred(excess.mean(axis=1, keepdims=True), np.array([0.25, 0.5, 0.25]))[::2, 0]
    return np.asarray(loudness / (loudness + AUDIBLE * loudness.max()) + 1e-6)

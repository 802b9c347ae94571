"""Features of a spoken word that change little with who says it."""

import numpy as np

from wordbind.models.arrays import Floats, Singles
from wordbind.models.audio.voice import AUDIBLE, NOISE
from wordbind.models.audio.whisper import Whisper
from wordbind.models.signal.filters import centred
from wordbind.models.signal.pacing import FRAMES, pace

WIDTH = 256  # columns into which the encoder's are summed, which keeps distances and saves time
WORD, QUIET = 150, 60  # rows of 10 ms: up to the first, sound is followed by the second of its own background
CENTRING = 0.7  # of each column's mean over the word, which tells more of the voice than of the word


class EncodedVoice:
    """Two layers of an encoder, for a word with a little of the room either side.

    The later layer knows speech sounds, and the earlier one finer detail, which parts words that are nearly the same.
    Each gets half of the variance.
    """

    def __init__(self, encoder: Whisper) -> None:
        self.encoder = encoder

    def __call__(self, samples: Singles) -> Floats:
        """Shape `(samples,)` at 16 kHz to `(FRAMES, WIDTH)`."""
        spectra = self.encoder.spectra(samples)
        ranked, weights = np.sort(spectra, axis=0), _audible(spectra)
        if len(spectra) < WORD:  # the encoder has never heard sound end so soon
            spectra = np.vstack([spectra, np.tile(ranked[len(spectra) // 8], (QUIET, 1))])
        early, late = (
            pace(rows[: len(weights)].astype(float), weights, FRAMES) for rows in self.encoder.encode(spectra)
        )
        early, late = (frames - CENTRING * frames.mean(axis=0) for frames in (early, late))
        spread = early.std(axis=0)
        early /= spread + np.median(spread) / 2 + 1e-6  # a few of its columns are far louder than the rest
        both = np.hstack([frames / np.sqrt(frames.var(axis=0).sum() + 1e-6) for frames in (late, early)])
        return np.asarray(np.pad(both, ((0, 0), (0, -both.shape[1] % WIDTH))).reshape(FRAMES, -1, WIDTH).sum(axis=1))


def _audible(spectra: Singles) -> Floats:
    """How far each of the encoder's rows stands above the background, from near 0 to near 1."""
    power = 10 ** (4 * spectra.astype(np.float64))
    excess = np.maximum(power - 2 * NOISE * np.sort(power, axis=0)[len(power) // 4], 1e-12)
    loudness = centred(excess.mean(axis=1, keepdims=True), np.array([0.25, 0.5, 0.25]))[::2, 0]
    return np.asarray(loudness / (loudness + AUDIBLE * loudness.max()) + 1e-6)

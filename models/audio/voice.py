"""Features of a spoken word that change little with gain, background noise and tempo."""

import math

import numpy as np

from wordbind.models.arrays import Floats, Singles
from wordbind.models.audio.periodicity import Periodicity
from wordbind.models.audio.spectra import FAINTEST, Cepstra
from wordbind.models.compiled import fast_kernel, mean
from wordbind.models.signal.filters import centred, gaussian
from wordbind.models.signal.pacing import FRAMES, pace

FILTERS = 40
HOP = 0.01  # seconds
LOWEST, HIGHEST = 40.0, 7600.0  # Hz
NARROWEST = 180.0  # Hz either side: a narrower filter would pick out single harmonics, which move with the pitch
NOISE = 1.7  # the mean of steady noise, as a multiple of its lower quartile
DEPTH = 10 ** (-28 / 10)  # what lies this far under the word's peak is heard in one room and lost in the next
AUDIBLE = 10 ** (-27 / 10)  # a frame this far under the peak has half the weight
SETTLE = gaussian(0.6)
SLOPE, BEND = 4 * gaussian(1.8, derivative=1), 25 * gaussian(2.4, derivative=2)  # each about as large as the cepstra
VOICING, PITCH = 25.0, 30.0


class Voice:
    """Cepstra, their first and second derivatives, and voicing, for a word with a little of the room either side.

    1. Each mel band is raised to its noise level, and to a floor that is tied to the word's peak.
    2. Cepstrum k is scaled by sqrt(k), and half of its mean over the word is taken off.
    3. Frames are merged so that silence gets none and fast changes get more than steady sounds.
    4. Each frame is scaled towards unit length, so that no single sound decides a distance.
    """

    def __init__(self, rate: float, coefficients: int = 16, pitch: bool = False) -> None:
        size = 2 ** round(np.log2(0.03 * rate))
        weights = _mel_filters(np.linspace(0, rate / 2, size // 2 + 1), FILTERS)
        hop = round(HOP * rate)
        self.cepstra = Cepstra(rate, coefficients, FILTERS, size, hop, emphasis=0.8, liftering=0, weights=weights)
        self.cepstra.transform *= np.sqrt(np.maximum(np.arange(coefficients), 0.5))[:, None]
        self.periodicity, self.pitch = Periodicity(rate, hop), pitch

    def __call__(self, samples: Singles) -> Floats:
        """Shape `(samples,)` to `(FRAMES, 3 * coefficients + 1)`, and one column more with `pitch`."""
        power = centred(self.cepstra.power(samples), SETTLE)
        floored, audible = _floored(power, np.sort(power, axis=0)[len(power) // 4])
        cepstra = self.cepstra.of_power(floored)
        slope, source = centred(cepstra, SLOPE), self._source(samples, audible)
        rows = np.concatenate([cepstra, slope, centred(cepstra, BEND), source], axis=1)
        frames = pace(rows, audible * (_energy(slope) + FAINTEST) ** 0.25, FRAMES)
        _normalise(frames, cepstra.shape[1])
        return frames

    def running(self, samples: Singles) -> Singles:
        """Shape `(samples,)` to `(frames, 3 * coefficients)`: a frame each 20 ms, for speech of any length."""
        power = centred(self.cepstra.power(samples), SETTLE)
        cepstra = self.cepstra.of_power(_floored(power, np.sort(power, axis=0)[len(power) // 10])[0])
        rows = np.concatenate([cepstra, centred(cepstra, SLOPE), centred(cepstra, BEND)], axis=1)
        return rows[::2].astype(np.float32)

    def _source(self, samples: Singles, audible: Floats) -> Floats:
        """Voicing, and perhaps pitch. Pitch is an angle from the word's mean, so that an octave's error is none."""
        strength, octaves = self.periodicity(samples, len(audible))
        voicing = strength**4 * audible
        columns = np.empty((len(voicing), 1 + self.pitch))
        columns[:, 0] = VOICING * voicing
        if self.pitch:
            angle = 2 * np.pi * octaves
            columns[:, 1] = PITCH * voicing * np.sin(angle - np.angle(np.sum(voicing * np.exp(1j * angle))))
        return centred(columns, SETTLE)


def _mel_filters(frequencies: Floats, count: int) -> Floats:
    """Triangles, evenly spaced in mel, of shape `(count, frequencies)`. Each has the area of its share of the band."""
    edges = np.geomspace(700 + LOWEST, 700 + min(HIGHEST, frequencies[-1]), count + 2) - 700
    widths = (edges[2:] - edges[:-2])[:, None] / 2
    triangles = np.maximum(0, 1 - np.abs(frequencies - edges[1:-1, None]) / np.maximum(widths, NARROWEST))
    return np.asarray(triangles / triangles.sum(axis=1, keepdims=True) * widths / frequencies[1])


@fast_kernel
def _floored(power: Floats, quartile: Floats) -> tuple[Floats, Floats]:
    """Power `(frames, bands)` as a share of the word's peak, raised to its floors; and how audible each frame is."""
    frames, bands = power.shape
    floored, loudness, peak = np.empty(power.shape), np.zeros(frames), 0.0
    for t in range(frames):
        for band in range(bands):
            loudness[t] += max(power[t, band] - 2 * NOISE * quartile[band], FAINTEST) / bands
        peak = max(peak, loudness[t])
    audible = np.empty(frames)
    for t in range(frames):
        audible[t] = loudness[t] / (loudness[t] + AUDIBLE * peak)
        for band in range(bands):
            floored[t, band] = max(power[t, band], NOISE * quartile[band]) / peak + DEPTH
    return floored, audible


@fast_kernel
def _normalise(frames: Floats, coefficients: int) -> None:
    """Take off half of the cepstra's mean and all of the source's. Then scale each frame towards unit length."""
    for column in range(frames.shape[1]):
        share = 0.5 if column < coefficients else 1.0 if column >= 3 * coefficients else 0.0
        offset = share * mean(frames[:, column])
        for t in range(len(frames)):
            frames[t, column] -= offset
    energy = _energy(frames)
    cushion = mean(energy) / 2
    for t in range(len(frames)):
        gain = 1 / math.sqrt(energy[t] + cushion)
        for column in range(frames.shape[1]):
            frames[t, column] *= gain


@fast_kernel
def _energy(rows: Floats) -> Floats:
    squares = np.zeros(len(rows))
    for t in range(len(rows)):
        for column in range(rows.shape[1]):
            squares[t] += rows[t, column] ** 2
    return squares

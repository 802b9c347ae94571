"""Short-time spectra of sound: band energies and mel-frequency cepstra."""

import lazy_loader
import numpy as np
from numpy.lib.stride_tricks import as_strided

from wordbind.models.arrays import Floats, Ints, Singles
from wordbind.models.compiled import fast_kernel

speech_features = lazy_loader.load("python_speech_features")  # it brings a quarter of a second of scipy with it

BATCH = 256  # frames at a time, which then stay in the processor's cache
FAINTEST = 1e-13  # below the rounding noise of 16 bits; keeps the logarithm of digital silence in range


def frames_of(samples: Singles, size: int, hop: int) -> Singles:
    """Every whole frame of a one-dimensional signal, as a read-only view of shape (frames, size)."""
    count, (step,) = max(0, (len(samples) - size) // hop + 1), samples.strides
    return as_strided(samples, (count, size), (hop * step, step), writeable=False)


class FilterBank:
    """Weighted sums of a windowed frame's power spectrum.

    Args:
        window: Shape (size,).
        weights: Shape (filters, size // 2 + 1).
    """

    def __init__(self, window: Floats, weights: Floats) -> None:
        self.window = window.astype(np.float32)
        # The FFT below divides by the size, and each of its bins is a real and an imaginary part.
        self.weights = np.repeat(weights * len(window) ** 2, 2, axis=1).astype(np.float32)
        used = self.weights > 0
        self.spans = np.column_stack([used.argmax(axis=1), used.shape[1] - used[:, ::-1].argmax(axis=1)])

    @classmethod
    def bands(cls, size: int, rate: float, edges: Floats) -> "FilterBank":
        """Mean power between each two edges, in Hz. The Hann window keeps a DC offset out of all but two bins."""
        window = np.hanning(size + 1)[:-1]
        frequencies = np.fft.rfftfreq(size, 1 / rate)
        inside = (frequencies >= edges[:-1, None]) & (frequencies < edges[1:, None])
        return cls(window, inside * 2 / (size * np.sum(window**2)))

    def __call__(self, frames: Singles) -> Floats:
        """Shape (frames, size) to (frames, filters)."""
        out = np.empty((len(frames), len(self.weights)))
        for first in range(0, len(frames), BATCH):
            # Unless it is asked to divide by the size, numpy works in double precision, and takes eight times as long.
            spectrum = np.fft.rfft(frames[first : first + BATCH] * self.window, norm="forward")
            parts = spectrum.astype(np.complex64, copy=False).view(np.float32)
            _weigh(parts, self.weights, self.spans, out[first : first + BATCH])
        return out


class Cepstra:
    """Mel-frequency cepstral coefficients, as `python_speech_features.mfcc` defines them with a Hamming window.

    c = lifter(DCT(log(mel power))). The first coefficient is the transform's own, not the frame's energy.
    `weights`, of shape (filters, size // 2 + 1), take the place of the standard mel filters.
    """

    def __init__(
        self,
        rate: float,
        coefficients: int = 15,
        filters: int = 30,
        size: int = 512,
        hop: int = 256,
        low: float = 0.0,
        high: float | None = None,
        emphasis: float = 0.97,
        liftering: int = 22,
        weights: Floats | None = None,
    ) -> None:
        self.size, self.hop, self.emphasis = size, hop, np.float32(emphasis)
        weights = speech_features.get_filterbanks(filters, size, rate, low, high) if weights is None else weights
        self.bank = FilterBank(np.hamming(size), weights / size)
        cosines = np.cos(np.pi / filters * np.outer(np.arange(filters) + 0.5, np.arange(coefficients)))
        cosines /= np.linalg.norm(cosines, axis=0)
        self.transform = np.ascontiguousarray((speech_features.lifter(cosines, liftering) if liftering else cosines).T)

    def __call__(self, samples: Singles) -> Floats:
        """Shape (samples,) to (frames, coefficients)."""
        return self.of_power(self.power(samples))

    def power(self, samples: Singles) -> Floats:
        """Mel power, of shape (frames, filters). The last frame is filled up with zeros."""
        count = 1 + max(0, -((self.size - len(samples)) // self.hop))
        emphasised = np.zeros(max(len(samples), (count - 1) * self.hop + self.size), np.float32)
        np.multiply(samples[:-1], -self.emphasis, out=emphasised[1 : len(samples)])
        emphasised[: len(samples)] += samples
        return self.bank(frames_of(emphasised, self.size, self.hop))

    def of_power(self, power: Floats) -> Floats:
        return _project(np.log(np.maximum(power, FAINTEST)), self.transform)


@fast_kernel
def _weigh(parts: Singles, weights: Singles, spans: Ints, out: Floats) -> None:
    for t in range(len(parts)):
        for f in range(len(weights)):
            total = np.float32(0)
            for k in range(np.uint64(spans[f, 0]), np.uint64(spans[f, 1])):
                total += weights[f, k] * parts[t, k] * parts[t, k]
            out[t, f] = total


@fast_kernel
def _project(rows: Floats, basis: Floats) -> Floats:
    """rows @ basis.T, which from BLAS would change in its last bit with the number of threads."""
    out = np.empty((len(rows), len(basis)))
    for t in range(len(rows)):
        for c in range(len(basis)):
            total = 0.0
            for f in range(rows.shape[1]):
                total += rows[t, f] * basis[c, f]
            out[t, c] = total
    return out

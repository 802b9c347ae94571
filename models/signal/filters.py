"""Filters over rows. Those for a stream are causal and carry their history, so that block size changes no bit."""

import math
from dataclasses import dataclass, field

import numpy as np

from wordbind.models.arrays import Floats
from wordbind.models.compiled import kernel


def lowpass(order: int, cutoff: float) -> Floats:
    """The order + 1 taps of a Hamming-windowed FIR low-pass of unit gain. The cutoff is a fraction of Nyquist."""
    taps = np.sinc(cutoff * (np.arange(order + 1) - order / 2)) * np.hamming(order + 1)
    return np.asarray(taps / taps.sum())


def gaussian(width: float, derivative: int = 0) -> Floats:
    """The taps of a Gaussian whose standard deviation is `width` rows, or of its first or second derivative."""
    x = np.arange(-math.ceil(3 * width), math.ceil(3 * width) + 1) / width
    bell = np.exp(-(x**2) / 2) / np.exp(-(x**2) / 2).sum()
    return np.asarray(bell * (1, -x, x**2 - bell @ x**2)[derivative] / width**derivative)


def centred(rows: Floats, taps: Floats) -> Floats:
    """Filter a whole segment without delay, repeating its first and last row. The number of taps is odd."""
    return _centred(np.array(rows, order="C"), taps)


@dataclass
class Window:
    """The last rows of a stream of shape (rows, columns). Rows before its beginning are NaN, that is, missing."""

    history: Floats = field(default_factory=lambda: np.empty(0))

    def fir(self, rows: Floats, taps: Floats) -> Floats:
        """y[t] = sum over k of taps[k] x[t - k]. It is missing if any of those rows is."""
        return _fir(self._extended(rows, len(taps)), taps)

    def mean(self, rows: Floats, length: int) -> Floats:
        """y[t] = the mean of x[t - length + 1 .. t]."""
        return self.fir(rows, np.full(length, 1 / length))

    def minimum(self, rows: Floats, length: int) -> Floats:
        """y[t] = the least of x[t - length + 1 .. t], passing over missing rows."""
        least, covered = np.fmin(self._extended(rows, length), np.inf), 1
        while covered < length:  # each pass joins two windows into one of up to twice the length
            step = min(covered, length - covered)
            least, covered = np.minimum(least[:-step], least[step:]), covered + step
        return least

    def _extended(self, rows: Floats, length: int) -> Floats:
        past = self.history if len(self.history) else np.full((length - 1, rows.shape[1]), np.nan)
        extended = np.ascontiguousarray(np.concatenate([past, rows]))
        self.history = extended[len(rows) :]
        return extended


@kernel
def _fir(rows: Floats, taps: Floats) -> Floats:
    last, width = len(taps) - 1, rows.shape[1]
    out = np.zeros((len(rows) - last) * width)
    for k in range(len(taps)):
        delayed = rows.reshape(-1)[(last - k) * width :]  # all columns in one run, which vectorises
        for n in range(len(out)):
            out[n] += taps[k] * delayed[n]
    return out.reshape(-1, width)


@kernel
def _centred(rows: Floats, taps: Floats) -> Floats:
    reach = len(taps) // 2
    padded = np.empty((len(rows) + 2 * reach, rows.shape[1]))
    for t in range(len(padded)):
        source = min(max(t - reach, 0), len(rows) - 1)
        for column in range(rows.shape[1]):
            padded[t, column] = rows[source, column]
    return _fir(padded, taps)

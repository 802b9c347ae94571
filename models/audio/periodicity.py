"""How periodic a sound is, frame by frame, and at what pitch."""

import math

import numpy as np

from wordbind.models.arrays import Floats, Singles
from wordbind.models.compiled import fast_kernel
from wordbind.models.signal.filters import gaussian

RATE = 4000  # Hz: enough for the first few harmonics
SHORTEST, LONGEST = 8, 60  # periods, in samples at that rate: 500 down to 67 Hz
LAGS = 64  # those periods, filled up to whole vector registers
WINDOW = 112  # samples at that rate
SHORT_FIRST = 0.003  # a multiple of the period correlates as well as the period: this much a sample settles it


class Periodicity:
    """r(lag) = <x[t], x[t + lag]> / (|x[t]| |x[t + lag]|) over 28 ms of the sound's lowest harmonics."""

    def __init__(self, rate: float, hop: int) -> None:
        self.stride = max(1, round(rate / RATE))
        self.hop = hop / self.stride
        narrow, wide = gaussian(0.65 * self.stride), gaussian(8 * self.stride)
        self.taps = (np.pad(narrow, (len(wide) - len(narrow)) // 2) - wide).astype(np.float32)

    def __call__(self, samples: Singles, frames: int) -> tuple[Floats, Floats]:
        """For each frame, the highest peak of r, in 0 .. 1, and its pitch in octaves above an arbitrary one."""
        low = np.empty(math.ceil(frames * self.hop) + WINDOW + LAGS, np.float32)
        padded = np.zeros(len(low) * self.stride + len(self.taps) + len(samples), np.float32)
        padded[len(self.taps) // 2 :][: len(samples)] = samples
        strength, period = np.zeros(frames), np.ones(frames)
        _correlate(padded, self.taps, self.stride, self.hop, low, strength, period)
        return strength, -np.log2(period)


@fast_kernel
def _correlate(
    samples: Singles, taps: Singles, stride: int, hop: float, low: Singles, strength: Floats, period: Floats
) -> None:
    energy, products, r = np.zeros(len(low) + 1), np.empty(LAGS, np.float32), np.zeros(LONGEST)
    for n in range(len(low)):
        total = np.float32(0)
        for k in range(len(taps)):
            total += samples[np.uint64(n * stride + k)] * taps[k]
        low[n], energy[n + 1] = total, energy[n] + total**2
    for frame in range(len(strength)):
        start, best = int(frame * hop), 0.0
        _lagged_products(low[start:], products)
        before, after = energy[start:], energy[start + WINDOW :]
        for lag in range(SHORTEST, LONGEST):
            r[lag] = products[lag] / math.sqrt((after[0] - before[0]) * (after[lag] - before[lag]) + 1e-30)
        for lag in range(SHORTEST + 1, LONGEST - 1):
            left, peak, right = r[lag - 1], r[lag], r[lag + 1]
            if peak - SHORT_FIRST * lag > best and left < peak >= right:
                best, strength[frame] = peak - SHORT_FIRST * lag, min(peak, 1.0)
                period[frame] = lag + (left - right) / (left - 2 * peak + right) / 2


@fast_kernel
def _lagged_products(x: Singles, out: Singles) -> None:
    """<x[t], x[t + lag]> over the window, for all lags side by side and eight samples to a pass."""
    out[:] = 0
    for first in range(0, WINDOW, 8):
        rest = x[first:]
        for lag in range(LAGS):
            total = out[lag]
            for t in range(8):
                total += rest[t] * rest[t + lag]
            out[lag] = total

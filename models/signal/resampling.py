"""Changing the rate of a signal: a polyphase filter for sound, interpolation for rows with their own times."""

import math

import numpy as np

from wordbind.models.arrays import Floats, Singles
from wordbind.models.compiled import fast_kernel, kernel

ZERO_CROSSINGS = 12
KAISER_BETA = 7.0  # about 70 dB of rejection


class Polyphase:
    """Windowed-sinc resampling. Output m lies at input position m down / up, and reads `reach` samples either side."""

    def __init__(self, old_rate: int, new_rate: int) -> None:
        common = math.gcd(old_rate, new_rate)
        self.up, self.down = new_rate // common, old_rate // common
        cutoff = min(1.0, self.up / self.down)
        self.reach = 4 * math.ceil(ZERO_CROSSINGS / cutoff / 4)  # rows of taps fill whole vector registers
        offsets = np.arange(1 - self.reach, self.reach + 1) - np.arange(self.up)[:, None] / self.up
        taps = np.sinc(cutoff * offsets) * np.i0(KAISER_BETA * np.sqrt(1 - (offsets / self.reach) ** 2))
        self.taps = (taps / taps.sum(axis=1, keepdims=True)).astype(np.float32)

    def first_output(self, sample: int) -> int:
        """The first output at or after this input sample."""
        return -(-sample * self.up // self.down)

    def first_input(self, output: int) -> int:
        """The first input sample that this output reads."""
        return output * self.down // self.up - self.reach + 1

    def apply(self, samples: Singles, index: int, start: int, end: int) -> Singles:
        """Outputs `start` up to `end`, from samples of shape (n, channels) that begin at input `index`."""
        out = np.empty((samples.shape[1], end - start), np.float32)
        for channel, row in zip(samples.T, out, strict=True):
            rest = np.array(channel[self.first_input(start) - index :])
            _polyphase(rest, self.taps, start * self.down % self.up, self.down, row)
        return np.ascontiguousarray(out.T)


def resample(samples: Singles, old_rate: int, new_rate: int) -> Singles:
    """A whole sound of shape (n, channels) at another rate."""
    polyphase = Polyphase(old_rate, new_rate)
    padded = np.pad(samples, ((polyphase.reach, polyphase.reach), (0, 0)))
    return polyphase.apply(padded, -polyphase.reach, 0, polyphase.first_output(len(samples)))


@fast_kernel
def _polyphase(samples: Singles, taps: Singles, phase: int, down: int, out: Singles) -> None:
    up, width = taps.shape
    stride, carry = down // up, down % up
    position = 0
    for m in range(len(out)):
        total = np.float32(0)
        for k in range(width):
            total += taps[np.uint64(phase), np.uint64(k)] * samples[np.uint64(position + k)]
        out[m] = total
        position, phase = position + stride, phase + carry
        if phase >= up:
            position, phase = position + 1, phase - up


@kernel
def interpolate(times: Floats, values: Floats, grid: Floats, foresight: float, patience: float) -> Floats:
    """Values of shape (n, columns) at the grid's times, in seconds, looking at most `foresight` ahead.

    Between rows it is linear. With no later row in sight the last one is held, and after `patience` it is NaN.
    """
    out = np.zeros((len(grid), values.shape[1]))
    after = 0
    for g in range(len(grid)):
        while after < len(times) and times[after] <= grid[g]:
            after += 1
        known = after > 0 and grid[g] - times[after - 1] <= patience
        between = known and after < len(times) and times[after] <= grid[g] + foresight
        for column in range(values.shape[1]):
            out[g, column] = values[after - 1, column] if known else np.nan
            if between:
                share = (grid[g] - times[after - 1]) / (times[after] - times[after - 1])
                out[g, column] += share * (values[after, column] - values[after - 1, column])
    return out

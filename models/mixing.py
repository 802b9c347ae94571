"""Several channels of sound to one."""

import math
from dataclasses import dataclass, field

import numpy as np

from wordbind.models.arrays import Floats, Singles
from wordbind.models.compiled import kernel

OPPOSED = -0.8  # the correlation with the first channel under which another is its mirror image
EVIDENCE = 1000  # samples before that is believed


@dataclass
class Mixer:
    """The mean of the channels, after turning over any that would cancel the first.

    A balanced microphone on a stereo input gives such a pair. Changes from sample to sample are compared, so that DC
    offsets count for nothing.

    >>> tone = np.sin(np.arange(2000, dtype=np.float32))
    >>> np.array_equal(Mixer().mix(np.column_stack([tone, -tone]))[EVIDENCE:], tone[EVIDENCE:])
    True
    """

    sums: Floats = field(default_factory=lambda: np.empty((0, 3)))
    """For each channel: its last sample, and the sums of its squared changes and of their products with the first's."""
    count: int = 0

    def mix(self, samples: Singles) -> Singles:
        """Shape `(n, channels)` to `(n,)`."""
        if not len(self.sums):
            self.sums = np.zeros((samples.shape[1], 3))
        mixed, self.count = _mix(np.array(samples, order="C"), self.sums, self.count)
        return mixed


@kernel
def _mix(samples: Singles, sums: Floats, count: int) -> tuple[Singles, int]:
    mixed = np.empty(len(samples), np.float32)
    for n in range(len(samples)):
        total, first_change = 0.0, samples[n, 0] - sums[0, 0]
        for channel in range(len(sums)):
            sample, (last, squares, products) = samples[n, channel], sums[channel]
            if math.isfinite(sample + first_change):
                sums[channel, 0] = sample
                if count:
                    sums[channel, 1] = squares = squares + (sample - last) ** 2
                    sums[channel, 2] = products = products + (sample - last) * first_change
            total += -sample if count >= EVIDENCE and products < OPPOSED * (squares + sums[0, 1]) / 2 else sample
        mixed[n], count = total / len(sums), count + math.isfinite(total)
    return mixed, count

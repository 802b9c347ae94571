"""Several channels of sound to one."""

from dataclasses import dataclass, field

import numpy as np

from wordbind.models.arrays import Floats, Singles
from wordbind.models.signal.filters import Window

OPPOSED = -0.8  # the correlation with the first channel under which another is its mirror image
PROBE = 61  # one sample in so many is looked at
EVIDENCE = 64 * PROBE  # samples before they are believed


@dataclass
class Mixer:
    """The mean of the channels, after turning over any that would cancel the first.

    A balanced microphone on a stereo input gives such a pair. Changes are compared, so that DC offsets do not count.

    >>> tone = np.sin(np.arange(5000, dtype=np.float32))
    >>> np.array_equal(Mixer().mix(np.column_stack([tone, -tone]))[EVIDENCE:], tone[EVIDENCE:])
    True
    """

    probes: Window = field(default_factory=Window)
    balance: Floats = field(default_factory=lambda: np.empty(0))
    """For each channel, the sum of a b - OPPOSED (a^2 + b^2) / 2, where a is the first's change and b its own."""
    count: int = 0

    def mix(self, samples: Singles) -> Singles:
        """Shape `(n, channels)` to `(n,)`."""
        places = np.arange(-self.count % PROBE, len(samples), PROBE)
        changes = np.nan_to_num(self.probes.fir(samples[places].astype(np.float64), np.array([1.0, -1.0])))
        terms = changes[:, :1] * changes - OPPOSED * (changes[:, :1] ** 2 + changes**2) / 2
        balances = np.vstack([self.balance if self.count else np.zeros(samples.shape[1]), terms]).cumsum(axis=0)
        opposed = (balances < 0) & (self.count + np.append(-1, places) >= EVIDENCE)[:, None]
        self.balance, self.count = balances[-1], self.count + len(samples)
        if opposed.any():
            samples = np.where(opposed.repeat(np.diff(places, prepend=0, append=len(samples)), 0), -samples, samples)
        mixed: Singles = sum(samples.T[1:], samples.T[0]) / np.float32(samples.shape[1])
        return mixed

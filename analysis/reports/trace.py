"""A gate's level over a whole session, within a bound."""

import numpy as np

from wordbind.data.blocks import Level

LEVEL_RATE, LEVEL_ROWS = 40, 150_000  # the most a second, and in all


class Trace:
    """A gate's level and threshold, as the peaks of even bins. Missing data is NaN."""

    def __init__(self, start: float, end: float) -> None:
        self.start, self.rate = start, min(LEVEL_RATE, LEVEL_ROWS / (end - start))
        self.times = start + (np.arange(int((end - start) * self.rate) + 1) + 0.5) / self.rate
        self.level, self.threshold = np.full((2, len(self.times)), np.nan)
        self.quantity, self._latest = "", -1

    def add(self, block: Level) -> None:
        bins = ((block.times - self.start) * self.rate).astype(int).clip(0, len(self.times) - 1)
        if not len(bins):
            return
        # A row also stands for the bins since the one before, so a gate that is slower than the bins leaves no holes.
        skipped = np.setdiff1d(np.arange(self._latest + 1 if self._latest >= 0 else bins[0], bins[-1]), bins)
        rows, bins = np.r_[np.arange(len(bins)), np.searchsorted(bins, skipped)], np.r_[bins, skipped]
        for peaks, values in zip((self.level, self.threshold), block.values[rows].T, strict=True):
            np.fmax.at(peaks, bins, np.where(np.isfinite(values), values, np.nan))
        self.quantity, self._latest = block.quantity, int(bins.max())

    def limits(self) -> tuple[float, float]:
        """A range that shows both, and that a few spikes do not stretch."""
        known = np.concatenate([self.level, self.threshold])
        known = known[np.isfinite(known)]
        low, high = np.percentile(known, [0.1, 99.9]) if len(known) else (0, 1)
        return float(low), float(high + 0.05 * (high - low) + 1e-9)

    def power(self) -> float:
        """Of the scale: a square root where a linear one would press the threshold against zero."""
        low, high = self.limits()
        return 0.5 if low >= 0 and not (self.threshold > 0.05 * high).any() else 1.0

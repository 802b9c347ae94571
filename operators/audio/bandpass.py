"""The energy of speech frequencies."""

from collections.abc import Iterator

import numpy as np

from wordbind.data.blocks import Energy, Frames
from wordbind.data.facts import Facts, numbered
from wordbind.dsl.operator import Count, Operator, Positive
from wordbind.errors import WordbindError
from wordbind.models.audio.spectra import FilterBank


class Bandpass(Operator[Frames, Energy]):
    """Each frame's mean power between two frequencies, from its FFT.

    Args:
        low, high: In Hz.
        bands: Split the range into this many, evenly in pitch, so that a gate can follow the noise in each.
    """

    low: Positive = 100.0
    high: Positive = 4000.0
    bands: Count = 1

    def open(self) -> Facts:
        rate = self.facts.source.rate
        edges = np.geomspace(self.low, min(self.high, rate / 2), self.bands + 1)
        self.bank = FilterBank.bands(len(self.facts.columns), rate, edges)
        if not self.bank.weights.any(axis=1).all():
            raise WordbindError(
                f"frames of {len(self.facts.columns)} samples at {rate:g} Hz "
                f"do not resolve {self.bands} band(s) from {self.low:g} to {self.high:g} Hz"
            )
        return self.facts.but(columns=numbered("band", self.bands))

    def process(self, frames: Frames) -> Iterator[Energy]:
        power = self.bank(frames.values)
        yield Energy(values=power, rate=frames.rate, index=frames.index, until=frames.until, sound=frames.sound)

"""Features of speech of any length, in which a word can be searched for."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from wordbind.models.arrays import Singles
from wordbind.models.audio.voice import Voice

if TYPE_CHECKING:
    from wordbind.models.audio.whisper import Whisper

FRAME = 0.02  # seconds
COEFFICIENTS = 20
CEPSTRA = 0.25  # their share of the variance beside an encoder, which blurs where a word begins and ends


class RunningSpeech:
    """Cepstra and their two derivatives, and after them an encoder's row, if there is one.

    Attributes:
        weights: For the columns, once they are standardised.
    """

    def __init__(self, rate: float, encoder: Whisper | None = None) -> None:
        self.rate, self.encoder = rate, encoder
        self.weights = np.ones(3 * COEFFICIENTS + (encoder.width if encoder else 0), np.float32)
        if encoder:
            self.weights[: 3 * COEFFICIENTS] = np.sqrt(CEPSTRA / (1 - CEPSTRA) * encoder.width / (3 * COEFFICIENTS))

    def __call__(self, samples: Singles) -> Singles:
        """Shape `(samples,)` to `(frames, columns)`."""
        rows = self._voice.running(samples)
        return np.hstack([rows, self.encoder(samples)[: len(rows)]]) if self.encoder else rows

    @cached_property
    def _voice(self) -> Voice:
        return Voice(self.rate, COEFFICIENTS)

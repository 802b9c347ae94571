"""Features of speech of any length, in which a word can be searched for."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from wordbind.models.arrays import Singles
from wordbind.models.audio.voice import Voice

if TYPE_CHECKING:
    from wordbind.models.audio.whisper import Whisper

FRAME = 0.02  # seconds
EDGE = 1  # frames by which a word outlasts what its takes have in common
FADE = 0.005  # seconds at each end of a cut, so that it does not click when played
COEFFICIENTS = 20
CEPSTRA = 0.25  # their share of the variance beside an encoder, which blurs where a word begins and ends


class RunningSpeech:
    """Cepstra and their two derivatives, and after them an encoder's row, if there is one.

    The `preroll`, seconds of quiet before and after the speech, gets no frames.

    Attributes:
        weights: For the columns, once they are standardised.
    """

    def __init__(self, rate: float, preroll: float, encoder: Whisper | None = None) -> None:
        self.rate, self.preroll, self.encoder, self._quiet = rate, preroll, encoder, round(preroll / FRAME)
        self.weights = np.ones(3 * COEFFICIENTS + (encoder.width if encoder else 0), np.float32)
        if encoder:
            self.weights[: 3 * COEFFICIENTS] = np.sqrt(CEPSTRA / (1 - CEPSTRA) * encoder.width / (3 * COEFFICIENTS))

    def __call__(self, samples: Singles) -> Singles:
        """Shape `(samples,)` to `(frames, columns)`."""
        rows = self._voice.running(samples)
        rows = np.hstack([rows, self.encoder(samples)[: len(rows)]]) if self.encoder else rows
        return rows[min(self._quiet, len(rows) - 1) : max(len(rows) - self._quiet, self._quiet + 1)]

    def seconds(self, sound: NDArray[Any]) -> float:
        """Of the speech itself."""
        return len(sound) / self.rate - 2 * self.preroll

    def cut(self, sound: NDArray[Any], frames: tuple[int, int]) -> tuple[int, NDArray[Any]]:
        """The first sample of a span of frames, and that part of a sound `(samples, channels)`."""
        edges = max(0, self._quiet + frames[0] - EDGE), self._quiet + frames[1] + EDGE
        first, last = (round(edge * FRAME * self.rate) for edge in edges)
        steps = np.arange(len(part := sound[first:last])) / (FADE * self.rate)
        return first, np.asarray(part * np.minimum(1, np.minimum(steps, steps[::-1]))[:, None], sound.dtype)

    @cached_property
    def _voice(self) -> Voice:
        return Voice(self.rate, COEFFICIENTS)

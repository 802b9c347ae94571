"""Telling a click from a word."""

from collections.abc import Iterator

import numpy as np

from wordbind.data.events import Utterance
from wordbind.dsl.operator import Operator, Positive

FRAME = 0.01  # seconds
CREST = 10 ** (20 / 10)  # a click's peak is at least this far over the power that it sustains
FAINT = 10 ** (10 / 10)  # and what it sustains at most this far over the noise


class ClickFilter(Operator[Utterance, Utterance]):
    """Drop an utterance that is a sharp peak and little else, such as a key going down and coming up.

    Taken for a word, it would come to mean whatever push or movement went with it. The noise is measured in the
    utterance itself, so give the gate a `preroll`.

    Args:
        sustain: Seconds in all for which any word is loud.
    """

    sustain: Positive = 0.08

    def process(self, utterance: Utterance) -> Iterator[Utterance]:
        size = round(FRAME * self.facts.source.rate)
        frames = utterance.raw[: len(utterance.raw) // size * size].reshape(-1, size)
        frames = frames - np.einsum("tn->t", frames)[:, None] / size
        power = np.sort(np.einsum("tn,tn->t", frames, frames))
        sustained = power[-round(self.sustain / FRAME) - 1 :]
        if len(power) and (sustained[-1] < CREST * sustained[0] or sustained[0] > FAINT * power[len(power) // 4]):
            yield utterance

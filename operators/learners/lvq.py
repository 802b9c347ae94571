"""Liu's learner."""

import math
from typing import Annotated

import numpy as np
from msgspec import Meta

from wordbind.data.events import Segment
from wordbind.display.text import counted
from wordbind.dsl.operator import Count, Positive, learned
from wordbind.models.arrays import Floats
from wordbind.models.lvq import Codebook, EntropyLVQ
from wordbind.models.signal.pacing import pace
from wordbind.operators.pupil import Pupil

Share = Annotated[float, Meta(ge=0, le=1)]


class LVQ(Pupil):
    """Entropy-guided LVQ on segments, which are stretched to one length and warped onto each representation vector.

    A cell's label counts are its memory association with the second stream: it answers with the likeliest.

    Args:
        frames: Of a representation vector.
        threshold: The information in nats (eq. 2) above which a cell splits.
        alpha, beta: The steps of eq. 3, for the second nearest vector and for the nearest.
        refine: False gives entropy-guided VQ.
        radius: The distance a frame, in the features' units, beyond which a segment is unknown. None is no limit.
        lifetime: Lessons after which a cell that won none of them is removed.
        capacity: The most cells.
    """

    frames: Count = 32
    threshold: Positive = 1.0
    alpha: Share = 0.3
    beta: Share = 0.3
    refine: bool = True
    radius: Positive | None = None
    lifetime: Count = 2000
    capacity: Annotated[int, Meta(ge=2)] = 256

    codebook: Codebook = learned(Codebook)

    sizes = ("frames",)

    def answer(self, segment: Segment) -> tuple[int | None, float]:
        (shares,) = self._model().predict_proba([self._stretched(segment)])
        return int(shares.argmax()) if shares.any() else None, shares.max()

    def learn(self, segment: Segment, label: int) -> None:
        self._model().partial_fit([self._stretched(segment)], [label])

    def entries(self) -> dict[int | str, int | None]:
        totals = zip(self.meanings, self.codebook.counts.sum(axis=0).tolist(), strict=False)
        return {meaning: total for meaning, total in totals if total}

    def merge(self, symbol: int | str, into: int | str) -> None:
        counts, label = self.codebook.counts, self.meanings.index(symbol)
        counts[:, self.meanings.index(into)] += counts[:, label]
        counts[:, label] = 0

    def forget(self, symbol: int | str) -> None:
        book, label = self.codebook, self.meanings.index(symbol)
        kept = np.flatnonzero(book.counts.argmax(axis=1) != label)
        book.counts[:, label] = 0
        book.vectors, book.counts, book.won = book.vectors.take(kept, axis=1), book.counts[kept], book.won[kept]

    def summary(self) -> list[str]:
        cells = np.bincount(self.codebook.counts.argmax(axis=1), minlength=len(self.meanings))
        each = (f"{meaning}: {counted(count, 'cell')}" for meaning, count in zip(self.meanings, cells, strict=False))
        return [counted(self.codebook.samples, "lesson"), *each]

    def _stretched(self, segment: Segment) -> Floats:
        return pace(np.array(segment.features, float), np.ones(len(segment.features)), self.frames)

    def _model(self) -> EntropyLVQ:
        radius = self.radius or math.inf
        return EntropyLVQ(
            self.threshold, self.alpha, self.beta, self.refine, radius, self.lifetime, self.capacity, self.codebook
        )

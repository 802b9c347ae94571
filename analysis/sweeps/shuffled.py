"""A session of labelled sounds in another order."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa

from wordbind.data.blocks import Sound
from wordbind.errors import WordbindError
from wordbind.runtime.source import Stored
from wordbind.storage.format import LABELS


class Shuffled(Stored):
    """The same takes, each with half the pause on either side. Labels that overlap stay together."""

    def __init__(self, session: Stored, seed: int) -> None:
        labels = session.labels()
        if labels is None or not len(labels) or list(session.facts) != ["audio"]:
            # An arm would jump wherever two pieces meet, and that would count as a movement.
            raise WordbindError("only a session of labelled sound alone, as `assemble` makes, can be shuffled")
        self.facts, self.end = session.facts, session.end
        self._session, self._rows = session, labels.sort_by("start").to_pylist()
        self._rate = session.facts["audio"].rate
        starts = np.array([row["start"] for row in self._rows])
        ends = np.maximum.accumulate([row["end"] for row in self._rows])
        middles = ((ends[:-1] + starts[1:]) / 2)[ends[:-1] <= starts[1:]]
        cuts = np.array([starts[0] / 2, *middles, self.end]).clip(0, self.end)
        self._pieces = list(pairwise([0, *np.rint(cuts * self._rate).astype(int).tolist()]))
        # The quiet at the start stays there, since the gates measure the noise by it.
        self._order = [0, *(1 + np.random.default_rng(seed).permutation(len(self._pieces) - 1))]

    def labels(self) -> pa.Table:
        rows = []
        for first, last, index in self._placed():
            shift = (index - first) / self._rate
            inside = (row for row in self._rows if first <= round(row["start"] * self._rate) < last)
            rows += [row | {"start": row["start"] + shift, "end": row["end"] + shift} for row in inside]
        return pa.Table.from_pylist(rows, LABELS)

    def read(self, stream: str) -> Iterator[Sound]:
        samples = Sound.join(list(self._session.read(stream))).values
        for first, last, index in self._placed():
            yield Sound(values=samples[first:last], rate=self._rate, index=index)

    def _placed(self) -> Iterator[tuple[int, int, int]]:
        """The samples at which each piece began and ended, and that at which it now begins."""
        index = 0
        for first, last in map(self._pieces.__getitem__, self._order):
            yield first, last, index
            index += last - first

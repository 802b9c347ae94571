"""Resampling a segment to a fixed number of frames, spending them where something happens."""

import numpy as np

from wordbind.models.arrays import Floats
from wordbind.models.compiled import kernel

FRAMES = 32  # a few for each phone of a word, or each stroke of a gesture


@kernel
def pace(rows: Floats, weights: Floats, frames: int) -> Floats:
    """Cut rows `(n, d)` into `frames` stretches of equal weight, and give the weighted mean of each: `(frames, d)`.

    The weights `(n,)` are positive. A row that straddles two stretches is shared between them.
    """
    out = np.zeros((frames, rows.shape[1]))
    total = 0.0
    for weight in weights:
        total += weight
    begin = 0.0
    for row in range(len(rows)):
        end = begin + weights[row] * frames / total
        for frame in range(int(begin), min(int(end) + 1, frames)):
            share = min(end, frame + 1.0) - max(begin, frame + 0.0)
            for column in range(rows.shape[1]):
                out[frame, column] += share * rows[row, column]
        begin = end
    return out

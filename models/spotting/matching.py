"""Matching a template into longer frames by subsequence time warping.

Each frame of the template takes one frame of the other, 0, 1 or 2 frames on from the last. A match's score is minus
half the sum of their squared distances, less `BEND` for each step that is not 1. Scale the features so that two
unrelated frames score about -1, as rows of unit length do.
"""

import numpy as np

from wordbind.models.arrays import Ints, Singles
from wordbind.models.compiled import fast_kernel

BEND = np.float32(0.15)
NEVER = np.float32(-1e9)


class Searched:
    """Frames `(n, d)`, laid out for matching templates `(m, d)` into them."""

    def __init__(self, frames: Singles) -> None:
        self._columns = np.zeros((-(-frames.shape[1] // 4) * 4, -(-len(frames) // 16) * 16), np.float32)
        self._columns[: frames.shape[1], : len(frames)] = frames.T
        self.frames = self._columns[: frames.shape[1], : len(frames)].T

    def __len__(self) -> int:
        return len(self.frames)

    def match(self, template: Singles) -> tuple[float, Ints]:
        """The best match's score for each frame of the template, and the frame that each takes: `(m,)`.

        >>> frames = np.float32([[0], [0], [3], [4], [5], [0]])
        >>> score, path = Searched(frames).match(np.float32([[3], [4], [5]]))
        >>> score, path.tolist()
        (0.0, [2, 3, 4])
        """
        totals = self.totals(template)
        end = int(totals[-1].argmax())
        return float(totals[-1, end]) / len(template), trace(totals, end)

    def totals(self, template: Singles) -> Singles:
        """`(m, n)`: the score of the best match of the template up to each of its frames that ends at each frame."""
        return _accumulate(self._scores(template), len(self))

    def windows(self, template: Singles, starts: int, longest: int, stride: int) -> Singles:
        """The best score of each window of a template, or NaN where it would run off the template's end.

        Row r starts at frame `r * stride`, below `starts`. Column c is `(c + 1) * stride` long, up to `longest`.
        """
        return _windows(self._scores(template), len(self), starts, longest, stride)

    def _scores(self, template: Singles) -> Singles:
        return _scores(np.array(template, np.float32, order="C"), self._columns)


@fast_kernel
def trace(totals: Singles, end: int) -> Ints:
    """The frames taken by the match that ends at a frame, given `Searched.totals`."""
    path = np.empty(len(totals), np.int64)
    path[-1] = end
    for i in range(len(totals) - 2, -1, -1):
        best = NEVER
        for step in (1, 2, 0):
            j = path[i + 1] - step
            total = totals[i, j] - BEND * np.float32(step != 1) if j >= 0 else NEVER
            if total > best:
                best, path[i] = total, j
    return path


@fast_kernel
def _scores(template: Singles, columns: Singles) -> Singles:
    """Of each two frames. BLAS would be quicker, but its last bit changes with the number of threads."""
    scores, row = np.zeros((len(template), columns.shape[1]), np.float32), np.zeros(len(columns), np.float32)
    for i in range(len(template)):
        for k in range(template.shape[1]):
            row[k] = template[i, k]
        out = scores[i]
        for k in range(0, len(columns), 4):
            a, b, c, d = row[k], row[k + 1], row[k + 2], row[k + 3]
            w, x, y, z = columns[k], columns[k + 1], columns[k + 2], columns[k + 3]
            for j in range(len(out)):
                out[j] += (a - w[j]) ** 2 + (b - x[j]) ** 2 + (c - y[j]) ** 2 + (d - z[j]) ** 2
        for j in range(len(out)):
            out[j] *= np.float32(-0.5)
    return scores


@fast_kernel
def _accumulate(scores: Singles, frames: int) -> Singles:
    totals = np.empty((len(scores), frames), np.float32)
    before, now = np.zeros(scores.shape[1] + 2, np.float32), np.zeros(scores.shape[1] + 2, np.float32)
    for i in range(len(scores)):
        _advance(before, scores[i], now)
        for j in range(frames):
            totals[i, j] = now[j + 2]
        before, now = now, before
    return totals


@fast_kernel
def _windows(scores: Singles, frames: int, starts: int, longest: int, stride: int) -> Singles:
    best = np.full((-(-starts // stride), longest // stride), np.nan, np.float32)
    for row in range(len(best)):
        before, now = np.zeros(scores.shape[1] + 2, np.float32), np.zeros(scores.shape[1] + 2, np.float32)
        for i in range(min(longest, len(scores) - row * stride)):
            _advance(before, scores[row * stride + i], now)
            if (i + 1) % stride == 0:
                best[row, i // stride] = _highest(now[2 : frames + 2])
            before, now = now, before
    return best


@fast_kernel
def _advance(before: Singles, scores: Singles, now: Singles) -> None:
    """Totals have two places before the first frame. Begun as zeros, they let a match begin anywhere."""
    now[0] = now[1] = NEVER
    skipped, stepped, stalled, out = before[:-2], before[1:-1], before[2:], now[2:]
    for j in range(len(scores)):
        out[j] = scores[j] + max(stepped[j], max(skipped[j], stalled[j]) - BEND)


@fast_kernel
def _highest(totals: Singles) -> np.float32:
    """Of totals, which are negative or 0. Their bits order as integers do, and the least of those vectorises."""
    bits, least = totals.view(np.uint32), np.uint32(0xFFFFFFFF)
    for j in range(len(bits)):
        least = min(least, bits[j])
    return np.uint32(least).view(np.float32)

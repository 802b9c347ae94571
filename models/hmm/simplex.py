"""Keeping probabilities valid: the projection of eq. 3.20."""

import numpy as np

from wordbind.models.arrays import Floats, Ints
from wordbind.models.compiled import fast_kernel


@fast_kernel
def project(values: Floats, first: int, stop: int, floor: float) -> None:
    """Move ``values[first:stop]`` to the nearest point that sums to 1 with no entry below ``floor``.

    That point is ``max(values - shift, floor)`` for one shift, which Michelot's iteration finds exactly. Clipping and
    rescaling instead would make gradient ascent settle on the square roots of the frequencies.

    >>> values = np.array([0.9, 0.5, -0.2])
    >>> project(values, 0, 3, 0.1)
    >>> values
    array([0.65, 0.25, 0.1 ])
    """
    span = range(np.uint64(first), np.uint64(stop))  # unsigned, so that numba need not test for negative indices
    size = stop - first
    floor = min(floor, 1 / size)
    level, above = -np.inf, size + 1
    while True:
        total, count = 0.0, 0
        for k in span:
            free = values[k] > level
            total += values[k] if free else 0.0
            count += free
        if count == 0 or count >= above:
            break
        level, above = (total - 1 + size * floor) / count, count
    for k in span:
        values[k] = min(max(values[k] - level, 0.0) + floor, 1.0)


def normalise(counts: Floats, previous: Floats, floor: float, allowed: Floats | None = None) -> Floats:
    """Turn rows of counts into floored probabilities.

    A row without counts keeps its ``previous`` values, and an entry stays zero where ``allowed`` is zero.
    """
    totals = counts.sum(axis=1, keepdims=True)
    rows: Floats = np.divide(counts, totals, out=np.array(previous, np.float64), where=totals > 0)
    free = np.ones(rows.shape, bool) if allowed is None else allowed > 0
    values, edges = rows[free], np.cumsum(free.sum(axis=1)).tolist()
    for first, stop in zip([0, *edges], edges, strict=False):
        project(values, first, stop, float(floor))
    rows[free] = values
    return rows


def check_distributions(name: str, rows: Floats, floor: float) -> None:
    """Raise ValueError unless the last axis holds probabilities and the floor is a usable one."""
    if not ((rows >= 0).all() and (np.abs(rows.sum(axis=-1) - 1) < 1e-6).all()):
        raise ValueError(f"{name} must be non-negative and sum to 1 along the last axis")
    if not 0 < floor < 1:
        raise ValueError(f"the probability floor must lie between 0 and 1, not {floor}")


def draw(rows: Floats, rng: np.random.Generator) -> Ints:
    """Draw one index from each row of probabilities."""
    bounds = rows.cumsum(axis=-1)
    return np.asarray((bounds <= rng.random((*rows.shape[:-1], 1)) * bounds[..., -1:]).sum(axis=-1), np.int64)

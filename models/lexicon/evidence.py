"""Whether two groups of takes are one thing or two. docs/learning.md explains the test.

Distances are those of `metric.standardised`. Each is taken relative to the background: how far the same takes are
from all other groups. That cancels the level of a noisy or a bland take, which is far from, or near to, everything.
"""

import math
from typing import NamedTuple

from wordbind.models.compiled import kernel
from wordbind.models.lexicon.criteria import Criteria
from wordbind.models.lexicon.tally import AGREED, DISTANCE, NONE, SQUARE, WITNESSED, Tally


class Norms(NamedTuple):
    """What the groups so far say of this tutor."""

    contrast: float
    """By how much takes of one thing are closer than the background."""
    scatter: float
    """The standard deviation of the distances within groups."""
    doubt: float
    """The extra tolerance for a single take."""
    criteria: Criteria


def norms_of(tally: Tally, criteria: Criteria, learning: bool, echoes: float) -> Norms:
    """Learning must choose between old and new, and so leans on habit. Recognition may say that it does not know.

    `echoes` is the share of takes that repeated the one just before. They count half: a tutor who teaches in runs
    repeats a lot, and yet what differs from the last take is likely to be new.
    """
    return Norms(*_norms(tally, criteria, learning, echoes), criteria)  # a kernel is slow to give a named tuple


@kernel
def _norms(tally: Tally, criteria: Criteria, learning: bool, echoes: float) -> tuple[float, float, float]:
    contrast = criteria.contrast * criteria.contrast_weight
    groups, repeats, total, squares = 0, 0, 0.0, 0.0
    for group, size in enumerate(tally.sizes):
        groups += size > 0
        if size > 1:
            within = _mean(tally, group, group)
            repeats += size - 1
            contrast += (size - 1) * (_background(tally, group, group, criteria) - within)
            total += (size - 1) * within
            squares += tally.sums[group, group, SQUARE] / size
    deviations = criteria.scatter**2 * criteria.scatter_weight + squares - total**2 / max(repeats, 1)
    scatter = math.sqrt(deviations / (criteria.scatter_weight + max(repeats - 1, 0)))
    habit = criteria.habit * math.log((1 + repeats / (groups + 2)) * (1 - echoes / 2))
    habit -= criteria.choice * math.log((groups + 1) / 10)
    doubt = criteria.doubt + (habit if learning else criteria.trust)
    return contrast / (criteria.contrast_weight + repeats), scatter, doubt


@kernel
def margin(tally: Tally, a: int, b: int, norms: Norms) -> float:
    """Above 0 if groups a and b are one thing, below if they are two."""
    criteria, own, cross = norms.criteria, 0.0, -_mean(tally, a, b)
    for group, other in ((a, b), (b, a)):
        background, repeats = _background(tally, group, other, criteria), tally.sizes[group] - 1
        seen = repeats * (background - _mean(tally, group, group)) if repeats else 0.0
        own += (criteria.contrast_weight * norms.contrast + seen) / (criteria.contrast_weight + repeats) / 2
        cross += background / 2
    unit = max(own, 0.5) ** (2 / 3) * (4 * norms.scatter) ** (1 / 3)
    tolerance = criteria.tolerance + norms.doubt / min(tally.sizes[a], tally.sizes[b]) ** 0.7
    witnessed, agreed = tally.sums[a, b, WITNESSED], tally.sums[a, b, AGREED]
    return float(tolerance - (own - cross) / unit + criteria.meaning * (2 * agreed - witnessed) / (witnessed + 4))


@kernel
def best_match(tally: Tally, group: int, norms: Norms) -> tuple[int, float]:
    """Of the two nearest groups that a group may join, the one that suits it better, and the margin. NONE if none."""
    nearest, second, least, next_least = NONE, NONE, math.inf, math.inf
    for other, size in enumerate(tally.sizes):
        named = tally.labels[group] != NONE and tally.labels[other] != NONE
        if size and other != group and not (named and tally.labels[group] != tally.labels[other]):
            distance = _mean(tally, group, other)
            if distance < least:
                nearest, least, second, next_least = other, distance, nearest, least
            elif distance < next_least:
                second, next_least = other, distance
    best, best_margin, best_merit = NONE, -math.inf, -math.inf
    for other in (nearest, second):
        if other != NONE:
            found = margin(tally, group, other, norms)
            merit = found + norms.criteria.popularity * math.log(tally.sizes[other])
            if merit > best_merit:
                best, best_margin, best_merit = other, found, merit
    return best, best_margin


@kernel
def recognition(tally: Tally, guest: int, norms: Norms) -> tuple[int, float]:
    """As `best_match`, for a single take that may be answered with "not known"."""
    group, found = best_match(tally, guest, norms)
    if group == NONE:
        return group, found
    if tally.sizes[group] > 1:
        found += norms.criteria.novice / (tally.sizes[group] - 1) ** 2
    closer = _background(tally, guest, group, norms.criteria) - _mean(tally, guest, group)
    return group, max(found, (closer - norms.criteria.enough) / max(norms.contrast, 1.0))


@kernel
def _mean(tally: Tally, a: int, b: int) -> float:
    return float(tally.sums[a, b, DISTANCE] / (tally.sizes[a] * (tally.sizes[b] - (a == b))))


@kernel
def _background(tally: Tally, group: int, ignored: int, criteria: Criteria) -> float:
    sums, sizes = tally.sums, tally.sizes
    weight, least = criteria.background_weight, criteria.background
    total = weight * least
    for other in range(len(sizes)):
        if sizes[other] and other != group and other != ignored:
            distance = max(criteria.sibling, sums[group, other, DISTANCE] / (sizes[group] * sizes[other]))
            total, weight, least = total + distance, weight + 1, min(least, distance)
    return (1 - criteria.rival) * total / weight + criteria.rival * least

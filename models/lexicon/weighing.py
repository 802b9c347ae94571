"""Weighing groups of columns, such as a hand's position and its orientation, by how well each repeats."""

import math
from collections.abc import Collection, Mapping

import numpy as np

from wordbind.models.arrays import Floats, Singles
from wordbind.models.lexicon.calibration import FEWEST, Calibration

# A group's stray is the share of its variance by which repetitions differ in it.
TIMES = 2.5  # the first group's stray at which another counts half,
STRAYS = 0.12, 0.4  # within these bounds
SHARPNESS = 6.0  # of that step
LOOSE = 0.1  # the stray of a tutor who stands and holds the hand a little differently each time
OFFSET = 0.55  # what such a tutor's means count for, where further groups tell the takes apart
MORE = 0.5  # independent features that those then add, as a share of the first's
REPEATED = -7.5  # the distance at which the closer repetitions should lie
FAR = 1e3  # a take's distance from itself, so that it is not its own neighbour

Widths = Mapping[str, int]
"""The number of columns in each group, in their order."""


def weighed(takes: Singles, widths: Widths, dimensions: float, lacking: Collection[str] = ()) -> Calibration:
    """For takes `(n, FRAMES, d)`, whose first group is worth up to so many independent features.

    A group is scaled down until it varies no more than the first, in all or for each column. It counts less if it
    differs between takes that are otherwise repetitions, and not at all if it is `lacking` in some.
    """
    columns, present = np.array(list(widths.values())), np.array([name not in lacking for name in widths])
    groups = np.split(takes.astype(np.float64), columns.cumsum()[:-1], axis=2)
    variances = np.array([group.var(axis=(0, 1)).sum() for group in groups]) + 1e-18
    strays = _strays(np.array([_apart(groups[place]) / (2 * variances[place]) for place in np.flatnonzero(present)]))
    shares = np.minimum(variances / variances[0], np.minimum(columns / columns[0], 1)) * present
    shares[present] *= _trust(strays)
    stray = float(strays[shares[present] > 0.1 * shares.max()].min())
    # The repetitions of a precise tutor would all count as copies, and so would two gestures that are nearly alike.
    precise = 2 * (REPEATED / math.log(min(max(stray, 1e-9), 0.5))) ** 2
    dimensions = float(min(max(precise, FEWEST), dimensions))
    if len(groups) == 1:
        return Calibration(dimensions=dimensions)
    support = min(1.0, 2 * float(shares.sum() / shares.max() - 1)) * min(1.0, float(strays[0]) / LOOSE) ** 2
    factors = np.sqrt(shares / variances / (shares / variances).max()).round(9)
    weights = tuple(np.repeat(factors, columns).tolist())
    return Calibration("warping", dimensions * (1 + MORE * support), 0.0, weights, 1 - (1 - OFFSET) * support)


def rearranged(features: Floats, given: Widths, wanted: Widths) -> Floats:
    """Features `(frames, d)` in other groups. One that is not given is all zeros."""
    groups = dict(zip(given, np.split(features, np.cumsum(list(given.values()))[:-1], axis=1), strict=True))
    return np.hstack([groups.get(name, np.zeros((len(features), width))) for name, width in wanted.items()])


def _apart(group: Floats) -> Floats:
    """The mean squared distance between each two takes' frames."""
    rows = group.reshape(len(group), -1)
    products = np.einsum("id,jd->ij", rows, rows)  # BLAS would change the last bits with the number of threads
    return np.asarray((products.diagonal() + products.diagonal()[:, None] - 2 * products) / group.shape[1])


def _strays(distances: Floats) -> Floats:
    """For distances `(groups, n, n)`, each group's mean in the closer half of the pairs of nearest neighbours.

    The neighbours are chosen by the groups that repeat well, or noise would choose them.
    """
    places, unlike = np.arange(distances.shape[1]), distances.clip(0) + np.diag(np.full(distances.shape[1], FAR))
    strays = np.zeros(len(distances))
    for _ in range(3 if len(distances) > 1 else 1):
        joint = np.einsum("g,gij->ij", _trust(strays), unlike)
        closer = joint.min(axis=1).argsort(kind="stable")[: (len(places) + 1) // 2]
        strays = unlike[:, closer, joint.argmin(axis=1)[closer]].mean(axis=1)
    return strays


def _trust(strays: Floats) -> Floats:
    """From 0 to 1. Until anything has been repeated all groups stray, and count alike."""
    half = max(np.clip(TIMES * strays[0], *STRAYS), 1.5 * strays.min())
    return np.asarray(1 / (1 + (strays / half) ** SHARPNESS))

"""What a sample of takes says about their features: which metric suits them, and how many are independent."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from wordbind.models.arrays import Floats, Singles
from wordbind.models.lexicon.metric import Comparison, Means, Metric, Pairwise, standardised
from wordbind.models.lexicon.warping import Warping

MetricChoice = Literal["auto", "warping", "mean"] | Comparison
Calibrator = Callable[[Singles], "Calibration"]
"""Takes the place of `calibrated`, for features of which more is known."""

ROWS = 96  # from which correlations are measured
FEWEST = 6  # independent features that are assumed in what changes over time, since even one has many frames
WIDE = 64  # columns beyond which features are likely to be an embedding
GAP = 40.0  # the factor between two eigenvalues that parts signal from rounding or noise
DIRECTIONS = 4.5  # features that tell takes apart, for each that holds a full share of the variance
REDUNDANT = 4.0  # columns to an independent feature, up to which the estimate is too rough to improve on their number
SETTLED = 1.2  # the factor by which an estimate must change before all distances are measured again
ROUGH = 0.6  # the correlation of neighbouring frames under which their changes may be mere noise
ALIKE = -3.0  # a distance that chance seldom gives
REPEATED = -7.0  # and that of a usual repetition


@dataclass(frozen=True)
class Calibration:
    """How a lexicon measures distance at present.

    Attributes:
        metric: "warping", "mean", or the name of the user's function.
        dimensions: The number of independent features. None is as many as there are columns.
        chance: For "mean", the squared distance between unrelated takes. For "warping", what is added to the takes'
            variances where they differ much more in their means than they change.
        weights: A factor for each column, if any.
        offset: With weights, a further factor for a take's means.
    """

    metric: str = "warping"
    dimensions: float | None = None
    chance: float = 0.0
    weights: tuple[float, ...] = ()
    offset: float = 1.0

    def new_metric(self, choice: MetricChoice) -> Metric:
        allowed = (choice,) if choice in ("warping", "mean") else ("warping", "mean") if choice == "auto" else ()
        if callable(choice) and self.metric == _name(choice):
            return Pairwise(choice)
        if self.metric not in allowed:
            raise ValueError(f"the takes so far were compared by the metric '{self.metric}', not '{_name(choice)}'")
        return Warping(self.chance) if self.metric == "warping" else Means(self.chance)

    def weighted(self, frames: Singles) -> Singles:
        if not self.weights:
            return frames
        return np.asarray((frames - (1 - self.offset) * frames.mean(axis=0)) * self.weights, np.float32)

    def serves_for(self, other: "Calibration") -> bool:
        """Whether the two are so alike that a change is not worth its cost."""
        ours, theirs = ((each.dimensions or 0, each.chance, each.offset, *each.weights) for each in (self, other))
        if (self.metric, len(ours)) != (other.metric, len(theirs)):
            return False
        return all(max(pair) <= SETTLED * min(pair) for pair in zip(ours, theirs, strict=True))


def calibrated(takes: Singles, choice: MetricChoice) -> Calibration:
    """For takes of shape `(n, FRAMES, d)`."""
    means = takes.mean(axis=1, dtype=np.float64)
    changes, width = takes - means[:, None].astype(np.float32), takes.shape[2]
    dimensions = _dimensions(changes)
    change, spread, size = _power(changes), _power(means - means.mean(axis=0)), _power(means)
    constant = change <= 1e-12 * size  # but for rounding
    jittering = change < 4 * size and _power(np.diff(changes, axis=1)) > 2 * (1 - ROUGH) * change
    steady = constant or jittering or (width > WIDE and 4 * change < size)
    still = choice == "mean" or (
        choice != "warping"
        and (steady or spread > 2 * change)
        and (constant or not _repeat_in_time(takes, dimensions or width))
    )
    metric = _name(choice) if callable(choice) else "mean" if still else "warping"
    if still:
        return Calibration(metric, *_scale_of_means(means, size if steady else 0.0))
    return Calibration(metric, dimensions, 2 * max(0.0, spread - 2 * change))


def _dimensions(changes: Singles) -> float | None:
    """The number of independent columns in takes that have lost their means, or None if all may be.

    Copies and mixtures of columns give a rank that more takes do not raise. Otherwise the estimate is from the
    eigenvalues' participation ratio, which is their sum squared over the sum of their squares.
    """
    if (width := changes.shape[2]) <= FEWEST or not (values := _eigenvalues(changes)).any():
        return None if width >= FEWEST else float(FEWEST)
    estimate = round(DIRECTIONS * values.sum() ** 2 / np.sum(values**2))
    if len(changes) > 1 and (rank := _rank(values)) and rank == _rank(_eigenvalues(changes[: len(changes) // 2])):
        return float(max(rank, FEWEST))
    if (distinct := _distinct(changes)) > REDUNDANT * estimate:
        return float(max(estimate, FEWEST))
    return float(max(distinct, FEWEST)) if 2 * distinct <= width else None


def _distinct(changes: Singles) -> int:
    """The number of columns that are no multiple of another, which even one take shows."""
    columns = changes[:2].reshape(-1, changes.shape[2]).astype(np.float64)
    along = np.einsum("t,td->d", np.sin(np.arange(len(columns)) ** 2), columns)  # any direction without a pattern
    cosines = np.abs(along) / np.sqrt(np.einsum("td,td->d", columns, columns) + 1e-300)
    return 1 + int(np.count_nonzero(np.diff(np.sort(cosines)) > 1e-6))


def _eigenvalues(changes: Singles) -> Floats:
    """Of the covariance, the largest first, without those that are zero for want of rows."""
    rows = changes[:, 1:].reshape(-1, changes.shape[2])
    rows = rows[np.arange(ROWS) * len(rows) // ROWS] if len(rows) > ROWS else rows
    short = np.ascontiguousarray(rows if len(rows) < rows.shape[1] else rows.T, np.float64)
    return np.asarray(np.linalg.eigvalsh(np.einsum("id,jd->ij", short, short))[::-1])  # BLAS would vary with threads


def _rank(values: Floats) -> int:
    """The number of eigenvalues before the last gap, or 0 if there is none."""
    gaps = np.flatnonzero((values[1:] * GAP < values[:-1]) & (values[:-1] * GAP**3 > values[0]))
    return int(gaps[-1]) + 1 if len(gaps) else 0


def _repeat_in_time(takes: Singles, dimensions: float) -> bool:
    """Whether time warping finds a repetition for a quarter of the takes."""
    warping = Warping()
    for slot, frames in enumerate(takes):
        warping.put(slot, frames)
    nearest = _nearest(np.array([warping.ratios(frames, len(takes)) for frames in takes]))
    return bool(standardised(np.array([nearest], np.float32), dimensions)[0] < ALIKE)


def _scale_of_means(means: Floats, size: float) -> tuple[float, float]:
    """The dimensions, and chance. Within bounds, both are what makes the nearest neighbours usual repetitions.

    Chance is at least the mean squared distance between takes. If they are all of one thing, that is only noise. So it
    may be more, up to a share of `size`, which is their squared distance from zero.
    """
    apart = np.array([np.sum((means - mean) ** 2, axis=1) for mean in means])
    spread, nearest = apart.sum() / max(1, len(means) * (len(means) - 1)), _nearest(apart)
    fewest, most = min(means.shape[1], FEWEST), min(means.shape[1], WIDE)
    usual = math.exp(REPEATED / math.sqrt(math.sqrt(fewest * most) / 2))
    chance = float(max(spread, min(nearest / usual, size if most == WIDE else size / 2), 1e-30))
    closeness = math.log(min(max(nearest / chance, 1e-9), 0.9))
    return float(np.clip(2 * (REPEATED / closeness) ** 2, fewest, most)), chance


def _nearest(distances: Floats) -> float:
    """The lower quartile of each take's distance to its nearest neighbour."""
    np.fill_diagonal(distances, np.inf)
    return float(np.sort(distances.min(axis=1))[(len(distances) - 1) // 4])


def _power(rows: Floats | Singles) -> float:
    """The mean squared length of vectors along the last axis."""
    return float(np.einsum("i,i", rows.ravel(), rows.ravel()) * rows.shape[-1] / rows.size)


def _name(choice: MetricChoice) -> str:
    return choice if isinstance(choice, str) else getattr(choice, "__name__", type(choice).__name__) + "()"

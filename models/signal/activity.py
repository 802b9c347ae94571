"""Telling activity from rest in a signal of which nothing is known."""

import math
from dataclasses import dataclass, field

import numpy as np

from wordbind.models.arrays import Floats
from wordbind.models.compiled import kernel

SETTLING = 0.5  # seconds in which the resting level and the noise are first measured
MEMORY = 2.0  # seconds over which they are then averaged
RESIDUE = 0.1  # of an activity's peak: a sensor seldom comes back to just where it was
RESOLUTION = 0.002  # of a column's greatest departure from rest, which stands in for noise where there is none
GEOMETRIC = 3.56  # a Gaussian's variance over the geometric mean of its squares
OUTLIER = 10.0  # times the noise's variance, which is the most that one row counts for in it
REST, VARIANCE, GREATEST, FLICKER, LAST, BEFORE_LAST = range(6)
RESTED, ACTIVE, PEAK = range(3)


@dataclass
class Activity:
    """Follows each column's resting level and noise. The level of a row is its RMS distance from rest, in noises.

    Attributes:
        columns: Shape `(6, d)`: the resting level, the noise's variance, the greatest departure from rest, the
            smallest step that was undone at once, as a converter's last digit is, and the last two rows.
        counts: Rows so far at rest, rows of the present activity, and its highest level.
    """

    columns: Floats = field(default_factory=lambda: np.empty(0))
    counts: Floats = field(default_factory=lambda: np.zeros(3))

    def measure(self, rows: Floats, rate: float, margin: float, longest: int) -> Floats:
        """Each row's level and threshold, `(rows, 2)`. A row that holds a NaN has no level.

        Activity that lasts beyond `longest` rows is taken for a new state of rest.
        """
        if not self.columns.size:
            self.columns = np.zeros((6, rows.shape[1]))
        return _measure(np.array(rows, np.float64, order="C"), self.columns, self.counts, rate, margin, longest)


@kernel
def _measure(rows: Floats, columns: Floats, counts: Floats, rate: float, margin: float, longest: int) -> Floats:
    out, memory = np.empty((len(rows), 2)), MEMORY * rate
    for t, row in enumerate(rows):
        _note_flicker(row, columns)
        level, settling = _level(row, columns), counts[RESTED] < max(SETTLING * rate, 8)
        if settling and not math.isnan(level):
            level = counts[PEAK] = 0.0
        out[t, 0], out[t, 1] = level, max(margin, RESIDUE * counts[PEAK])
        if level > out[t, 1]:
            for k in range(len(row)):
                columns[GREATEST, k] = max(columns[GREATEST, k], abs(row[k] - columns[REST, k]))
            counts[ACTIVE], counts[PEAK] = counts[ACTIVE] + 1, max(counts[PEAK], _level(row, columns))
            if counts[ACTIVE] > longest:
                counts[RESTED] = 0
        elif not math.isnan(level):
            counts[RESTED], counts[ACTIVE], counts[PEAK] = counts[RESTED] + 1, 0, counts[PEAK] * (1 - 1 / memory)
            for k in range(len(row)):
                departure, variance = row[k] - columns[REST, k], columns[VARIANCE, k]
                columns[REST, k] += departure / min(counts[RESTED], memory)
                if settling and counts[RESTED] > 1:
                    columns[VARIANCE, k] += (departure**2 - variance) / (counts[RESTED] - 1)
                elif not settling and level <= margin and variance:
                    # A geometric mean soon forgets activity that it took for noise, and a slow onset hardly raises it.
                    columns[VARIANCE, k] *= min(max(GEOMETRIC * departure**2 / variance, 1e-4), OUTLIER) ** (1 / memory)
    return out


@kernel
def _level(row: Floats, columns: Floats) -> float:
    squares = 0.0
    for k in range(len(row)):
        least = max(RESOLUTION * columns[GREATEST, k], columns[FLICKER, k] / 2, 1e-12)
        squares += (row[k] - columns[REST, k]) ** 2 / max(columns[VARIANCE, k], least**2)
    return math.sqrt(squares / len(row))


@kernel
def _note_flicker(row: Floats, columns: Floats) -> None:
    for k in range(len(row)):
        step = abs(row[k] - columns[LAST, k])
        if row[k] == columns[BEFORE_LAST, k] and step > 0 and not 0 < columns[FLICKER, k] < step:
            columns[FLICKER, k] = step
        columns[BEFORE_LAST, k], columns[LAST, k] = columns[LAST, k], row[k]

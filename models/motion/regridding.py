"""A tracker's uneven readings as even rows, without their spikes."""

import math
from dataclasses import dataclass, field
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from wordbind.models.arrays import Floats
from wordbind.models.compiled import kernel
from wordbind.models.motion.pose import Part, lengths, same_sign
from wordbind.models.motion.tracking import DROPPED, JUMP, SpikeFilter
from wordbind.models.signal.resampling import interpolate

FORESIGHT = 0.11  # seconds to wait for the next reading, which serves trackers down to 10 Hz
PATIENCE = 0.5  # seconds without a reading that count as a gap


@dataclass
class Regridder:
    """Is causal, and carries its state. Row r is for the time r / rate."""

    filters: dict[str, SpikeFilter] = field(default_factory=dict)
    times: Floats = field(default_factory=lambda: np.empty(0))
    values: Floats = field(default_factory=lambda: np.empty(0))
    jumps: NDArray[np.bool_] = field(default_factory=lambda: np.empty(0, np.bool_))
    next_row: int = 0

    def add(self, times: Floats, values: Floats, parts: list[Part], rate: float) -> None:
        """Take readings of shape `(n, columns)`."""
        verdicts = [self.filters.setdefault(part.name, SpikeFilter()).judge(times, values, part) for part in parts]
        kept, jumps = reduce(np.minimum, verdicts) != DROPPED, reduce(np.maximum, verdicts) == JUMP
        if not kept.all():
            times, values, jumps = times[kept], values.compress(kept, axis=0), jumps[kept]
        if not len(self.times):
            self.values, self.next_row = values[:0], math.ceil(times[0] * rate) if len(times) else 0
        self.times, self.jumps = np.concatenate([self.times, times]), np.concatenate([self.jumps, jumps])
        self.values = np.ascontiguousarray(np.concatenate([self.values, values]), np.float64)

    def take(
        self, until: float, parts: list[Part], rate: float, orientation: slice | None
    ) -> tuple[int, Floats, list[Floats]]:
        """The rows that can be known by a time: the first one's index, the rows, and these parts' roughness."""
        first = self.next_row
        grid = np.arange(first, math.ceil((until - FORESIGHT) * rate) if len(self.times) else first) / rate
        # The hair keeps a reading exactly FORESIGHT ahead from counting in one cut of the input and not in another.
        reach = grid, FORESIGHT - 1e-7, PATIENCE
        if orientation:
            self.values[:, orientation] = same_sign(self.values[:, orientation])
        rows = interpolate(self.times, self.values, *reach)
        if orientation:
            rows[:, orientation] /= lengths(rows[:, orientation])
        # Between readings the grid is straight, so noise shows in the second differences of the readings themselves.
        bends = (_bends(self.values, self.jumps, part.columns.start, part.columns.stop) for part in parts)
        roughness = [interpolate(self.times[2:], each, *reach) for each in bends]
        self.next_row += len(grid)
        needed = max(0, int(np.searchsorted(self.times, self.next_row / rate)) - 3)
        self.times, self.values, self.jumps = self.times[needed:], self.values[needed:], self.jumps[needed:]
        return first, rows, roughness


@kernel
def _bends(values: Floats, jumps: NDArray[np.bool_], first: int, end: int) -> Floats:
    """The lengths `(n - 2, 1)` of some columns' second differences. A jump says nothing of the noise, and gives 0."""
    bends = np.zeros((max(len(values) - 2, 0), 1))
    for n in range(len(bends)):
        if not (jumps[n + 1] or jumps[n + 2]):
            squares = 0.0
            for column in range(first, end):
                squares += (values[n + 2, column] - 2 * values[n + 1, column] + values[n, column]) ** 2
            bends[n, 0] = math.sqrt(squares)
    return bends

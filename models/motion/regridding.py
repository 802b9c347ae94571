"""A tracker's uneven readings as even rows, without their spikes."""

import math
from dataclasses import dataclass, field

import numpy as np

from wordbind.models.arrays import Floats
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
    jumps: Floats = field(default_factory=lambda: np.empty(0))
    next_row: int = 0

    def add(self, times: Floats, values: Floats, parts: list[Part], rate: float) -> None:
        """Take readings of shape `(n, columns)`."""
        verdicts = np.array([self.filters.setdefault(p.name, SpikeFilter()).judge(times, values, p) for p in parts])
        kept = verdicts.min(axis=0) != DROPPED
        if not len(self.times):
            self.values = values[:0]
            self.next_row = math.ceil(times[kept][0] * rate) if kept.any() else 0
        self.times = np.concatenate([self.times, times[kept]])
        self.values = np.concatenate([self.values, values.compress(kept, axis=0)])
        self.jumps = np.concatenate([self.jumps, verdicts.max(axis=0)[kept] == JUMP])

    def take(
        self, until: float, parts: list[Part], rate: float, orientation: slice | None
    ) -> tuple[int, Floats, Floats]:
        """The rows that can be known by a time: the first one's index, the rows, and each part's roughness."""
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
        bends = np.diff(self.values, 2, axis=0)
        bends[self.jumps[2:] + self.jumps[1:-1] > 0] = 0  # a jump says nothing of the noise
        roughness = interpolate(self.times[2:], np.hstack([lengths(bends[:, p.columns]) for p in parts]), *reach)
        self.next_row += len(grid)
        needed = max(0, int(np.searchsorted(self.times, self.next_row / rate)) - 3)
        self.times, self.values, self.jumps = self.times[needed:], self.values[needed:], self.jumps[needed:]
        return first, rows, roughness

"""Telling a hand's motion from its sensor's faults. Both filters are causal and carry their state."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from wordbind.models.arrays import Floats
from wordbind.models.compiled import kernel
from wordbind.models.motion.pose import Part

SURGE = 4.0  # times the recent steps, which fade by FADING with each reading, that the next may be
FADING = 0.8
LEAP = 0.005  # metres more that any step may be
ACCELERATION = 3.0  # m/s^2, which lets a slow tracker's steps grow faster
BURST = 2  # readings that a spike may last. After that the hand really is somewhere else
DROPPED, SMOOTH, JUMP = range(3)


@dataclass
class SpikeFilter:
    """Drops readings that leap away from the path, as when a camera loses the hand for a frame.

    >>> path = np.zeros((9, 3))
    >>> path[1], path[3], path[5:] = 0.2, np.nan, 0.5
    >>> SpikeFilter().judge(np.arange(9) / 30, path, Part("position", slice(0, 3), 1.0))
    array([1, 0, 1, 0, 1, 0, 0, 2, 1], dtype=int8)
    """

    last: Floats = field(default_factory=lambda: np.empty(0))
    """The time and the values of the latest reading that was kept."""
    step: float = 0.0
    spikes: int = 0

    def judge(self, times: Floats, values: Floats, part: Part) -> NDArray[np.int8]:
        """For each row of `(n, columns)`, by one part's columns: DROPPED, SMOOTH, or a JUMP to a place that lasts."""
        first, end = part.columns.start, part.columns.stop
        if not len(self.last):
            self.last = np.full(1 + end - first, np.nan)
        scale = part.metres, part.least_range, part.name == "orientation"
        verdicts, self.step, self.spikes = _judge(
            np.array(times), np.array(values, order="C"), first, end, *scale, self.last, self.step, self.spikes
        )
        return verdicts


@dataclass
class DeadBand:
    """A point that follows the path only as far as it must to stay within some distance, and so ignores jitter.

    The point also drifts towards the path, so that the band is centred again at rest.

    >>> jitter_then_motion = np.outer([0, 1, 0, 1, 5, 9], [1.0, 0, 0])
    >>> DeadBand().follow(jitter_then_motion, np.full(6, 2.0), drift=0)[1:]
    array([0., 0., 0., 3., 4.])
    """

    point: Floats = field(default_factory=lambda: np.empty(0))
    radius: float = math.inf

    def follow(self, path: Floats, radii: Floats, drift: float) -> Floats:
        """How far each row of `(n, d)` moves the point. `drift` is the share of the way that it makes by itself."""
        if not len(self.point):
            self.point = np.full(path.shape[1], np.nan)
        moves, self.radius = _follow(path, radii, drift, self.point, self.radius)
        return moves


@kernel
def _judge(
    times: Floats,
    values: Floats,
    first: int,
    end: int,
    metres: float,
    least_range: float,
    either_sign: bool,
    last: Floats,
    step: float,
    spikes: int,
) -> tuple[NDArray[np.int8], float, int]:
    verdicts = np.zeros(len(times), np.int8)
    for n, time in enumerate(times):
        total, same, opposite, largest = 0.0, 0.0, 0.0, least_range
        for value in values[n]:
            total += value
        if not math.isfinite(total):
            continue
        for column in range(first, end):
            now, before = values[n, column], last[1 + column - first]
            same, opposite = same + (now - before) ** 2, opposite + (now + before) ** 2
            largest = abs(before) if abs(before) > largest else largest
        moved = math.sqrt(opposite if either_sign and opposite < same else same) / (spikes + 1)
        leap = LEAP + ACCELERATION * ((time - last[0]) / (spikes + 1)) ** 2
        limit = SURGE * step + leap * (largest if least_range else 1.0) / metres
        if moved > limit and spikes < BURST:
            spikes += 1
            continue
        verdicts[n], moved = (JUMP, limit) if moved > limit else (SMOOTH, moved)
        last[0], step, spikes = time, moved if moved > FADING * step else FADING * step, 0
        for column in range(first, end):
            last[1 + column - first] = values[n, column]
    return verdicts, step, spikes


@kernel
def _follow(path: Floats, radii: Floats, drift: float, point: Floats, radius: float) -> tuple[Floats, float]:
    """Missing rows, and the first after them, give NaN. A band that narrows is no movement."""
    moves = np.empty(len(path))
    for n in range(len(path)):
        squares = 0.0
        for axis in range(len(point)):
            squares += (path[n, axis] - point[axis]) ** 2
        distance = math.sqrt(squares)
        moves[n] = 0.0 if distance <= radii[n] else distance - radii[n]
        share = drift + (1 - drift) * moves[n] / (distance + 1e-12)
        if radii[n] < radius and distance <= radius:
            moves[n] = 0.0
        radius = radii[n]
        for axis in range(len(point)):
            point[axis] = path[n, axis] if math.isnan(distance) else point[axis] + share * (path[n, axis] - point[axis])
    return moves, radius

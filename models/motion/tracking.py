"""Telling a hand's motion from its sensor's faults. Both filters are causal and carry their state."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from wordbind.models.arrays import Floats
from wordbind.models.compiled import kernel

SURGE = 4.0  # times the recent steps, which fade by FADING with each reading, that the next may be
FADING = 0.8
LEAP = 0.005  # metres more that any step may be
ACCELERATION = 3.0  # m/s^2, which lets a slow tracker's steps grow faster
BURST = 2  # readings that a spike may last. After that the hand really is somewhere else


@dataclass
class SpikeSieve:
    """Passes over readings that leap away from the path, as when a camera loses the hand for a frame.

    >>> path = np.zeros((8, 3))
    >>> path[3], path[5] = 0.2, np.nan
    >>> SpikeSieve().trusted(np.arange(8) / 30, path).nonzero()[0]
    array([0, 1, 2, 4, 6, 7])
    """

    last: Floats = field(default_factory=lambda: np.full(4, np.nan))
    """The time and the place of the latest trusted reading."""
    step: float = 0.0
    spikes: int = 0

    def trusted(self, times: Floats, values: Floats) -> NDArray[np.bool_]:
        """Which rows of `(n, columns)`, with x, y and z in metres first, are finite and no spike."""
        trusted, self.step, self.spikes = _sieve(
            np.array(times), np.array(values, order="C"), self.last, self.step, self.spikes
        )
        return trusted


@dataclass
class DeadBand:
    """A point that the hand drags along on a leash. Jitter within the leash's length does not pull on it.

    The point also drifts towards the hand, so that the leash goes slack again at rest.

    >>> jitter_then_motion = np.outer([0, 1, 0, 1, 5, 9], [1.0, 0, 0])
    >>> DeadBand().pull(jitter_then_motion, np.full(6, 2.0), drift=0)[1:]
    array([0., 0., 0., 3., 4.])
    """

    point: Floats = field(default_factory=lambda: np.full(3, np.nan))

    def pull(self, path: Floats, lengths: Floats, drift: float) -> Floats:
        """How far each row of `(n, 3)` drags the point. `drift` is the share of the way that it makes by itself."""
        return _pull(path, lengths, drift, self.point)


@kernel
def _sieve(
    times: Floats, values: Floats, last: Floats, step: float, spikes: int
) -> tuple[NDArray[np.bool_], float, int]:
    trusted = np.zeros(len(times), np.bool_)
    for n, time in enumerate(times):
        total = 0.0
        for value in values[n]:
            total += value
        if not math.isfinite(total):
            continue
        moved = _distance(values[n], last[1:]) / (spikes + 1)
        if spikes < BURST and moved > SURGE * step + LEAP + ACCELERATION * ((time - last[0]) / (spikes + 1)) ** 2:
            spikes += 1
            continue
        trusted[n], step, spikes = True, moved if moved > FADING * step else FADING * step, 0
        last[0], last[1], last[2], last[3] = time, values[n, 0], values[n, 1], values[n, 2]
    return trusted, step, spikes


@kernel
def _pull(path: Floats, lengths: Floats, drift: float, point: Floats) -> Floats:
    """Missing rows, and the first after them, give NaN."""
    pulls = np.empty(len(path))
    for n in range(len(path)):
        distance = _distance(path[n], point)
        pulls[n] = 0.0 if distance <= lengths[n] else distance - lengths[n]
        share = drift + (1 - drift) * pulls[n] / (distance + 1e-12)
        for axis in range(3):
            point[axis] = path[n, axis] if math.isnan(distance) else point[axis] + share * (path[n, axis] - point[axis])
    return pulls


@kernel
def _distance(a: Floats, b: Floats) -> float:
    return math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2)

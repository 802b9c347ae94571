"""How far a sound must stand above the noise floor, in a room whose noise comes and goes."""

import math
from dataclasses import dataclass

import numpy as np

from wordbind.models.arrays import Floats
from wordbind.models.compiled import kernel

QUIET_SHARE = 0.4  # of the time that the level lies under the usual one: a tutor pauses for longer than that
PACE = 8.0  # dB a second by which the usual level follows
ATTACK, RELEASE = 0.1, 15.0  # seconds in which the peak follows the level up, and down
CLEARANCE = 2.0  # times the usual level that the room's own sounds seldom exceed
LOWEST, HIGHEST = (
    0.3,
    0.45,
)  # shares of the peak: faint sounds beside loud words are no words, and those words must pass


@dataclass
class Background:
    """Follows a level in dB over the noise floor: threshold = clip(2 usual, 0.3 peak, 0.45 peak).

    Steady noise keeps near its floor. Voices, a fan, gain control or a codec's holes lie well above theirs.

    >>> words = np.tile([3.0] * 100 + [30.0] * 50, 10)
    >>> quiet, babble = (Background().threshold(np.maximum(words, room), 60)[-1] for room in (3, 7))
    >>> round(quiet), round(babble)
    (11, 13)
    """

    usual: float = 2.5
    peak: float = 0.0

    def threshold(self, level: Floats, rate: float) -> Floats:
        """For each of these rows, of which there are `rate` a second. Missing rows change nothing."""
        threshold, self.usual, self.peak = _follow(level, float(rate), self.usual, self.peak)
        return threshold


@kernel
def _follow(levels: Floats, rate: float, usual: float, peak: float) -> tuple[Floats, float, float]:
    threshold = np.empty(len(levels))
    rise, fall = 1 - math.exp(-1 / ATTACK / rate), 1 - math.exp(-1 / RELEASE / rate)
    for t, level in enumerate(levels):
        if math.isfinite(level):
            usual += PACE / rate * (QUIET_SHARE - (level < usual))
            peak += (level - peak) * (rise if level > peak else fall)
        threshold[t] = min(max(CLEARANCE * usual, LOWEST * peak), HIGHEST * peak)
    return threshold, usual, peak

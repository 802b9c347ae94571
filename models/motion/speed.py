"""How fast one part of a pose moves, leaving out its sensor's noise, rounding and sway."""

from dataclasses import dataclass, field

import numpy as np

from wordbind.models.arrays import Floats
from wordbind.models.motion.pose import Part, lengths
from wordbind.models.motion.tracking import DeadBand
from wordbind.models.signal.filters import Window

MEMORY = 30.0  # seconds: longer than a gesture, so that the stillest moment in it is rest
REST = 0.6  # seconds over which the speed at rest is averaged, and for which a reading must last to set the range
JITTER = 0.15  # seconds over which the roughness of the readings is averaged
WIDEST_GRIPPER = 0.15  # metres. Larger readings are in another unit, such as a share or radians, and reach 1 or more
RESOLUTION = 50.0  # times its roughness that a sensor's range is at least

# The dead band is the wider of two measures. Until the arm has rested, both are those of a movement; hence the cap.
SWAY = 1.2  # seconds of travel at the speed of rest
ROUGHNESS = 0.5  # of the greatest roughness
WIDEST_BAND = 0.012  # metres
WOBBLE = 0.006  # metres: the least band for the wrist and the fingers, which nobody holds quite still
LOOSE = 2.5  # times as much sway that they are allowed
SETTLING = 1.0  # seconds in which the band is centred again


@dataclass
class Speedometer:
    """Is causal, and carries its state."""

    smoother: Window = field(default_factory=Window)
    differ: Window = field(default_factory=Window)
    averager: Window = field(default_factory=Window)
    stillest: Window = field(default_factory=Window)
    jitter: Window = field(default_factory=Window)
    roughest: Window = field(default_factory=Window)
    lasting: Window = field(default_factory=Window)
    band: DeadBand = field(default_factory=DeadBand)
    largest: float = 0.0

    def measure(
        self, rows: Floats, roughness: Floats, part: Part, taps: Floats, rate: float, adapt: bool
    ) -> tuple[Floats, Floats]:
        """The speed in m/s, and the metres that a change of 1 counts as, at each of the even rows `(n, columns)`.

        `roughness` `(n, 1)` is the size of the readings' second differences. Without `adapt`, all motion counts.
        """
        rest, memory = (max(1, round(seconds * rate)) for seconds in (REST, MEMORY))
        path = self.smoother.fir(rows[:, part.columns], taps)
        # Rounded readings lie perfectly still and then flicker. By how much shows in their steps while they move.
        roughest = -self.roughest.minimum(-self.jitter.mean(roughness, max(1, round(JITTER * rate))), memory)[:, 0]
        metres = np.full(len(rows), part.metres)
        if part.least_range:
            metres /= np.maximum(self._largest(path, rest), RESOLUTION * roughest).clip(part.least_range)
        radii = np.zeros(len(rows))
        if adapt:
            speed = lengths(self.differ.fir(path, np.array([rate, -rate])))
            stillest = self.stillest.minimum(self.averager.mean(speed, rest), memory)[:, 0]
            slack, least = (LOOSE, WOBBLE) if part.name in ("orientation", "gripper") else (1.0, 0.0)
            radii = np.maximum(np.maximum(slack * SWAY * stillest, ROUGHNESS * roughest), least / metres)
            radii = np.minimum(radii, slack * WIDEST_BAND / metres)
        return rate * metres * self.band.follow(path, radii, 1 / max(1, round(SETTLING * rate))), metres

    def _largest(self, path: Floats, rest: int) -> Floats:
        lasting = self.lasting.minimum(np.nan_to_num(np.abs(path).max(axis=1, keepdims=True)), rest)
        largest: Floats = np.maximum.accumulate(np.append(self.largest, lasting))
        self.largest = float(largest[-1])
        return np.where(largest > WIDEST_GRIPPER, np.maximum(largest, 1), largest)[1:]

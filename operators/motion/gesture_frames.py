"""The latest of a hand's path, as the rows that a movement holds and as the frames in which gestures are spotted."""

import math

import numpy as np

from wordbind.data.facts import Facts
from wordbind.models.arrays import Floats, Singles
from wordbind.models.lexicon.weighing import rearranged
from wordbind.models.motion.approach import approach
from wordbind.models.motion.pose import excursion
from wordbind.models.signal.filters import centred, gaussian
from wordbind.operators.motion.parts import coordinates, parts_of

FRAME = 0.1  # seconds
REACH = 2  # frames either side from which a frame's velocity is found
BACK = 0.2  # the share of its reach within which a movement has come back


class GestureFrames:
    """Turns a movement's even rows into frames: for each part of the pose, its place and then its velocity."""

    def __init__(self, raw: Facts) -> None:
        self.rate, self.parts, self.hop = raw.rate, parts_of(raw), max(1, round(FRAME * raw.rate))
        self.seconds = self.hop / raw.rate
        taps = gaussian(self.hop, derivative=1)
        self.taps, self.brief = taps[self.hop : -self.hop], gaussian(self.hop / 2.5, derivative=1)
        rows = np.ones((1, len(raw.columns)))
        self.widths = {part.name: 2 * coordinates(rows, part)[0].shape[1] for part in self.parts}

    def frames(self, rows: Floats, widths: dict[str, int]) -> Singles:
        """One for each `hop` rows, with the parts that are asked for."""
        paths = [coordinates(rows, part)[0] for part in self.parts]
        frames = np.hstack([each[:: self.hop] for path in paths for each in (path, centred(path, self.taps))])
        return (frames if widths == self.widths else rearranged(frames, self.widths, widths)).astype(np.float32)

    def core(self, rows: Floats) -> Floats:
        """A movement from rest without its approach, and if it comes back, without the reach that brings it there."""
        paths, factors = zip(*(coordinates(rows, part) for part in self.parts), strict=True)
        path, shares = np.hstack(paths), np.repeat(factors, [each.shape[1] for each in paths])
        cuts = []
        for each in (path, np.array(path[::-1])):
            cut, likely = approach(each, centred(each, self.brief), shares, self.rate)
            cuts.append(cut * likely)
        farthest, last = excursion(path, 0, paths[0].shape[1])
        end = len(rows) - cuts[1] * (last < BACK * farthest)
        return rows[cuts[0] : end] if end - cuts[0] > 4 * self.hop else rows

    def at(self, time: float) -> int:
        """The first frame at or after a time."""
        return math.ceil(time / self.seconds - 1e-6)

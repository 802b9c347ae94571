"""Rows of zeros that are no pose: a port gives them before the encoders answer, a tracker when it sees nothing."""

import numpy as np
from numpy.typing import NDArray

from wordbind.data.blocks import Hand, Joints, Series
from wordbind.data.facts import Facts

CONTEXT = 10  # rows that show how fast the arm was moving
FIRST_ROWS = 50  # for which an iCub's port may send zeros while its encoders start
NEAR = 0.02  # in any unit; a pose this close to zero may well reach it


class Dropouts:
    """Removes them from a stream's blocks. An arm may rest at zero, so only zeros that it jumps to or from go.

    Args:
        live: Blocks are too short to show what follows the first zeros.

    Attributes:
        count: The rows removed so far.
    """

    def __init__(self, facts: Facts, live: bool = False) -> None:
        self.count = 0
        self._recent = np.empty((0, len(facts.columns)))
        self._impossible = bool(facts.group("orientation"))  # zero is no rotation
        self._doubted = FIRST_ROWS if live and facts.hardware else 0
        self._home = False

    def remove(self, block: Series) -> Series:
        if not isinstance(block, Joints | Hand):
            return block
        zero = np.count_nonzero(block.values, axis=1) == 0
        poses = np.vstack([self._recent, block.values[~zero]])
        before = len(self._recent) + np.cumsum(~zero)
        self._recent, drop = poses[-CONTEXT:], zero & self._impossible
        for first, end in np.flatnonzero(np.diff(zero, prepend=False, append=False)).reshape(-1, 2):
            if len(poses):  # zeros at the very start are judged by the rows that follow
                neighbours = poses[: before[first]][::-1] if before[first] else poses
                drop[first:end] |= not self._home and _jump(neighbours[:CONTEXT])
            else:
                drop[: max(self._doubted - self.count, 0)] = True
                self._home = bool(self._doubted) and not drop.all()  # as a fake iCub's is
        self.count += int(drop.sum())
        return block.but(times=block.times[~drop], values=block.values[~drop]) if drop.any() else block

    def __str__(self) -> str:
        return f"leaving out {self.count:,} row{'s' * (self.count > 1)} of zeros, which cannot be poses"


def _jump(poses: NDArray[np.float64]) -> bool:
    """Whether the first of some poses is much further from zero than from the others, and not by one joint alone."""
    poses = poses[np.isfinite(poses).all(axis=1)]
    if np.count_nonzero(poses[:1]) < 2:
        return False
    return bool(np.abs(poses[0]).max() > max(NEAR, 3 * np.ptp(poses, axis=0).max()))

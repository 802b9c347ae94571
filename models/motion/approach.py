"""The reach with which a hand gets from wherever it was to where a gesture begins."""

import math

import numpy as np

from wordbind.models.arrays import Floats
from wordbind.models.compiled import kernel

DIP = 0.4  # the share of its top speed to which the hand slows down at the end of a reach
STRAIGHT = 0.75  # the least share of its length that a reach gets from its start
NOISE = 0.01  # the share of a movement's length in which a dip is only jitter
REMAINDER = 0.3  # the least length of what follows, as a share of the reach
LONGEST = 2.0  # seconds
BRIEF, SHORT = 0.36, 0.36  # the shares of a movement's time and length under which a reach is a small part of it
BACK = 0.15  # the share of a reach within which the hand has come back
STANDSTILL = 0.05  # the share of that top speed under which the hand is still
HESITATION = 0.3  # seconds of standstill after which going straight on shows that nothing new has begun
ONWARD = 0.8  # the cosine of the greatest turn that is going straight on


@kernel
def approach(path: Floats, velocity: Floats, shares: Floats, rate: float) -> tuple[int, bool]:
    """How many of the first rows of `(rows, d)` are a straight reach that slows down before the rest begins.

    Also whether that is likely to be an approach. It is not if it is much of a movement that comes back, such as
    raising a cup and putting it down. The velocity is the change from row to row. Each column counts by its share.
    """
    speeds, total = np.empty(len(path)), 0.0
    for row in range(len(path)):
        squares = 0.0
        for axis, share in enumerate(shares):
            squares += (share * velocity[row, axis]) ** 2
        speeds[row] = math.sqrt(squares)
        total += speeds[row]
    length, top, resumed = 0.0, 0.0, 0
    for row in range(min(len(speeds) - 1, int(LONGEST * rate))):
        length, top = length + speeds[row], max(top, speeds[row])
        if row >= resumed and length > NOISE * total and speeds[row] < min(DIP * top, speeds[row + 1]):
            resumed = _resumed(velocity, shares, speeds, row, STANDSTILL * top, HESITATION * rate)
            if resumed:
                continue
            reach = _from_start(path, shares, row)
            if reach < STRAIGHT * length or total - length < REMAINDER * reach:
                break
            minor = row < BRIEF * len(path) or length < SHORT * total
            return row, minor or _from_start(path, shares, len(path) - 1) > BACK * reach
    return 0, False


@kernel
def _from_start(path: Floats, shares: Floats, row: int) -> float:
    squares = 0.0
    for axis, share in enumerate(shares):
        squares += (share * (path[row, axis] - path[0, axis])) ** 2
    return math.sqrt(squares)


@kernel
def _resumed(velocity: Floats, shares: Floats, speeds: Floats, row: int, still: float, rows: float) -> int:
    """If a row lies in a hesitation, the row at which that is over. Otherwise 0."""
    before = after = row
    while before > 0 and speeds[before] < still:
        before -= 1
    while after < len(speeds) - 1 and speeds[after] < still:
        after += 1
    product = 0.0
    for axis, share in enumerate(shares):
        product += share**2 * velocity[before, axis] * velocity[after, axis]
    return after if after - before > rows and product > ONWARD * speeds[before] * speeds[after] else 0

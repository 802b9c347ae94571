"""Takes in groups, with running sums over every pair of groups, so that trying another grouping is cheap."""

from typing import NamedTuple

import numpy as np

from wordbind.models.arrays import Floats, Ints, Singles
from wordbind.models.compiled import kernel

NONE = -1
DISTANCE, SQUARE, WITNESSED, AGREED = range(4)


class Tally(NamedTuple):
    """Takes and groups are numbered slots. A take in no group, and a group of size 0, are free slots."""

    distances: Singles
    """Between takes, `(takes, takes)`."""
    groups: Ints
    """The group of each take, or NONE."""
    meanings: Ints
    """For each take, the symbol of another stream that came with it, or NONE."""
    sizes: Ints
    """The number of takes in each group."""
    labels: Ints
    """For each group, a number for the name that it was given, or NONE. Groups with different names stay apart."""
    sums: Floats
    """`(groups, groups, 4)`, over the ordered pairs of different takes: their DISTANCE, its SQUARE, how many are
    WITNESSED, with a meaning for both takes, and how many of those AGREED."""

    def members(self, group: int) -> Ints:
        slots: Ints = (self.groups == group).nonzero()[0]
        return slots

    def with_room(self, takes: int, groups: int) -> "Tally":
        """The same tally with at least so many slots."""
        more, extra = max(0, takes - len(self.groups)), max(0, groups - len(self.sizes))
        if not more and not extra:
            return self
        return Tally(
            np.pad(self.distances, (0, more)),
            np.pad(self.groups, (0, more), constant_values=NONE),
            np.pad(self.meanings, (0, more), constant_values=NONE),
            np.pad(self.sizes, (0, extra)),
            np.pad(self.labels, (0, extra), constant_values=NONE),
            np.pad(self.sums, ((0, extra), (0, extra), (0, 0))),
        )


def empty_tally() -> Tally:
    takes, groups = np.zeros(0, np.int64), np.zeros(0, np.int64)
    return Tally(np.zeros((0, 0), np.float32), takes, takes, groups, groups, np.zeros((0, 0, 4))).with_room(0, 8)


@kernel
def free_group(tally: Tally) -> int:
    group = 0
    while tally.sizes[group]:
        group += 1
    return group


@kernel
def with_guest(tally: Tally, distances: Singles, label: int) -> tuple[Tally, int]:
    """A copy that counts one more take, in a group of its own, and that group."""
    copy = Tally(
        tally.distances, tally.groups, tally.meanings, tally.sizes.copy(), tally.labels.copy(), tally.sums.copy()
    )
    group = free_group(copy)
    copy.labels[group] = label
    _count(copy, _share(copy, distances, NONE), group, 1)
    return copy, group


@kernel
def move(tally: Tally, take: int, group: int) -> None:
    """Put a take into a group, or with NONE into none."""
    old, tally.groups[take] = tally.groups[take], NONE
    share = _share(tally, tally.distances[take], tally.meanings[take])
    for each, sign in ((old, -1), (group, 1)):
        if each != NONE:
            _count(tally, share, each, sign)
    tally.groups[take] = group


@kernel
def _share(tally: Tally, distances: Singles, meaning: int) -> Floats:
    """What a take with these distances adds to its group's sums with each group: `(groups, 4)`."""
    share = np.zeros((len(tally.sizes), 4))
    for take, group in enumerate(tally.groups):
        if group != NONE:
            z = np.float64(distances[take])
            share[group, DISTANCE] += z
            share[group, SQUARE] += z * z
            if meaning != NONE and tally.meanings[take] != NONE:
                share[group, WITNESSED] += 1
                share[group, AGREED] += tally.meanings[take] == meaning
    return share


@kernel
def _count(tally: Tally, share: Floats, group: int, sign: int) -> None:
    """Add a take's share to a group, or with a sign of -1 take it away."""
    tally.sizes[group] += sign
    for other in range(len(share)):
        for k in range(4):
            tally.sums[group, other, k] += sign * share[other, k]
            tally.sums[other, group, k] += sign * share[other, k]

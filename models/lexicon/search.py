"""Looking for a better grouping. Each search leaves the tally as it found it, and returns what to change."""

import math

import numpy as np

from wordbind.models.arrays import Floats, Ints, Singles
from wordbind.models.compiled import kernel, mean
from wordbind.models.lexicon.evidence import Norms, best_match, margin, recognition
from wordbind.models.lexicon.tally import NONE, Tally, free_group, move, with_guest


@kernel
def best_home(tally: Tally, distances: Singles, label: int, norms: Norms, learning: bool) -> tuple[int, float]:
    """The group that a new take with these distances suits best, and the margin."""
    tally, guest = with_guest(tally, distances, label)
    return best_match(tally, guest, norms) if learning else recognition(tally, guest, norms)


def best_split(tally: Tally, group: int, norms: Norms) -> Ints:
    """The takes to split off a group, perhaps none. Every cut across the group's longest axis is tried."""
    takes = tally.members(group)
    return takes[:0] if len(takes) < 3 else _cut(tally, takes, norms, 0.0)


def widest_split(tally: Tally, group: int, norms: Norms) -> Ints:
    """The smaller part of the best cut, however poor that is."""
    takes = tally.members(group)
    part = _cut(tally, takes, norms, math.inf)
    return min(part, np.setdiff1d(takes, part), key=len)


def _cut(tally: Tally, takes: Ints, norms: Norms, below: float) -> Ints:
    takes = takes[_longest_axis(tally, takes).argsort(kind="stable")]
    return takes[: _best_cut(tally, takes, norms, below)]


@kernel
def best_merge(tally: Tally, norms: Norms) -> tuple[int, int]:
    """The two groups that are most clearly one thing, or NONE twice."""
    best, best_margin = (NONE, NONE), norms.criteria.reluctance
    for group, size in enumerate(tally.sizes):
        if size:
            other, found = best_match(tally, group, norms)
            if found > best_margin:
                best, best_margin = (group, other), found
    return best


@kernel
def first_misfit(tally: Tally, takes: Ints, norms: Norms) -> tuple[int, int]:
    """The place in `takes` of the first that, if it came now, would join another group; and that group."""
    for place, take in enumerate(takes):
        home, alone = tally.groups[take], free_group(tally)
        if tally.sizes[home] > 1 and tally.labels[home] == NONE:
            tally.labels[alone] = NONE
            move(tally, take, alone)
            other, found = best_match(tally, alone, norms)
            move(tally, take, home)
            if other != home and found > 0:
                return place, other
    return NONE, NONE


@kernel
def _best_cut(tally: Tally, takes: Ints, norms: Norms, below: float) -> int:
    home, other = tally.groups[takes[0]], free_group(tally)
    best, best_margin = 0, below
    for cut in range(1, len(takes)):
        move(tally, takes[cut - 1], other)
        found = margin(tally, home, other, norms)
        if found < best_margin:
            best, best_margin = cut, found
    for take in takes:
        move(tally, take, home)
    return best


@kernel
def _longest_axis(tally: Tally, takes: Ints) -> Floats:
    """Each take's first coordinate in classical scaling, by power iteration."""
    size = len(takes)
    axis, image = np.zeros(size), np.zeros(size)
    for i in range(size):
        axis[i] = math.sin(i * i + 1)  # any start will do that has no pattern
    for _ in range(16):
        centre, length = mean(axis), 1e-30
        for i in range(size):
            image[i] = 0
            for j in range(size):
                image[i] -= tally.distances[takes[i], takes[j]] * (axis[j] - centre)
            length += abs(image[i])
        for i in range(size):
            axis[i] = image[i] / length
    return axis

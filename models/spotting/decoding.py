"""Reading a stream of frames as templates one after another, with a filler between them, by Viterbi's algorithm.

Each frame stays on a template's frame, steps to the next or skips one, so an occurrence may be any number of times as
long as its template. It costs their squared distance. Scale the features so that two unrelated frames cost about 2.
"""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordbind.models.arrays import Floats, Ints, Singles
from wordbind.models.compiled import fast_kernel, kernel

STAY, STEP, SKIP, ENTER = range(4)
STAYING, SKIPPING = 0.03, 0.1  # what those moves cost
FILLER = -1
NEVER = 1e9


class Visit(NamedTuple):
    """A template explains the frames from `first` on, each by its frame in `states`, at this mean cost."""

    template: int
    first: int
    states: Ints
    cost: float

    @property
    def last(self) -> int:
        """The frame after the visit."""
        return self.first + len(self.states)


class Decoder:
    """Takes up to `capacity` frames, in any pieces. With `once`, a second visit costs more than all else."""

    def __init__(self, templates: Sequence[Singles], capacity: int, once: bool = False) -> None:
        self.edges = np.array([0, *accumulate(map(len, templates))])
        self.columns = np.ascontiguousarray(np.concatenate(templates).T, np.float32)
        self.entering = 1e3 * once
        self.costs = np.empty((capacity, self.edges[-1]), np.float32)
        self.moves, self.exits = np.empty(self.costs.shape, np.int8), np.empty(capacity, np.int64)
        self.totals = np.empty(self.edges[-1] + 1)  # of each state, and then of the filler
        self.restart()

    def restart(self) -> None:
        self.count = 0
        self.totals[:-1], self.totals[-1] = NEVER, 0

    def feed(self, frames: Singles, filler: Floats) -> None:
        """Frames `(n, d)`, and what the filler costs for each."""
        new = slice(self.count, self.count + len(frames))
        _costs(frames, self.columns, self.costs[new])
        _advance(self.costs[new], filler, self.entering, self.edges, self.totals, self.moves[new], self.exits[new])
        self.count = new.stop

    def earliest(self, finished: bool = False) -> Visit | None:
        """The first visit in the best reading so far. Unless that is `finished`, its last visit may be under way."""
        best = int(self.totals.argmin())
        state = FILLER if finished or best == self.edges[-1] else best
        template, first, states, cost = _earliest(self.costs, self.moves, self.exits, self.edges, self.count, state)
        return Visit(template, first, states, cost) if len(states) else None


@fast_kernel
def _costs(frames: Singles, columns: Singles, out: Singles) -> None:
    for t in range(len(frames)):
        costs = out[t]
        for state in range(len(costs)):
            costs[state] = 0
        for column, values in enumerate(columns):
            value = frames[t, column] if math.isfinite(frames[t, column]) else np.float32(1e2)
            for state in range(len(costs)):
                costs[state] += (value - values[state]) ** 2


@kernel
def _advance(
    costs: Singles, filler: Floats, entering: float, edges: Ints, totals: Floats, moves: NDArray[np.int8], exits: Ints
) -> None:
    for t in range(len(costs)):
        outside, exits[t] = totals[-1] + filler[t], FILLER
        for template in range(len(edges) - 1):
            first, last = edges[template], edges[template + 1] - 1
            for state in range(last, first - 1, -1):  # backwards, so that the states before are still the last frame's
                best, move = totals[state] + STAYING, STAY
                if state == first and totals[-1] + entering < best:
                    best, move = totals[-1] + entering, ENTER
                if state > first and totals[state - 1] < best:
                    best, move = totals[state - 1], STEP
                if state > first + 1 and totals[state - 2] + SKIPPING < best:
                    best, move = totals[state - 2] + SKIPPING, SKIP
                totals[state], moves[t, state] = best + costs[t, state], move
            if totals[last] < outside:
                outside, exits[t] = totals[last], last
        totals[-1] = outside


@kernel
def _earliest(
    costs: Singles, moves: NDArray[np.int8], exits: Ints, edges: Ints, count: int, state: int
) -> tuple[int, int, Ints, float]:
    path, first, last = np.empty(count, np.int64), count, count
    for t in range(count - 1, -1, -1):
        if state == FILLER and exits[t] != FILLER:
            state, last = exits[t], t + 1
        if state != FILLER:
            path[t], first = state, t
            state = FILLER if moves[t, state] == ENTER else state - moves[t, state]
    template, total = 0, 0.0
    while first < last and edges[template + 1] <= path[first]:
        template += 1
    for t in range(first, last):
        total += costs[t, path[t]]
        path[t] -= edges[template]
    return template, first, path[first:last], total / max(1, last - first)

"""The stretch that recurs around the moments at which something was named.

Unlike `discovery`, it needs no contrast with other lessons, and copes with occurrences of very different lengths.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordbind.models.arrays import Floats, Singles
from wordbind.models.signal.pacing import pace
from wordbind.models.spotting.decoding import NEVER, Decoder, Visit
from wordbind.models.spotting.discovery import Span, Template

# A thing is named early, and lasts until shortly before the next is named. These are shares of the time between names.
LEAD, TAIL = 0.27, 0.7  # where it is first taken to begin before its name, and to end after it
EARLIEST, LATEST = 0.5, 3.0  # and how far it is looked for
SURELY = 0.5  # and for how long after its name it very likely goes on
BEFORE, WITHIN, AFTER = 0.2, 1.0, 0.4  # the cost of leaving a frame to other things: before the name, then, and later
STATES = 4, 24  # the fewest and the most frames of a template, which has one for each two of a usual occurrence
ROUNDS = 3
VARIANT = 2.0  # times the usual cost between lessons at which two sets of them are different ways to do one thing
ACCEPTED = 3.0  # times the usual cost at which a match is no occurrence any more
COSTS = 0.06, 0.3  # the bounds on that usual cost


class Example(NamedTuple):
    """Frames `(n, d)` up to the next name, and the frame of this one. Without that, they are the occurrence alone."""

    frames: Singles
    anchor: int | None


def templates_of(examples: Sequence[Example], split: bool) -> list[tuple[Template, dict[int, Span]]]:
    """For each way that two or more examples go, a template, and their spans by their place: the most typical first."""
    if len(examples) < 2:
        return []
    usual = float(np.median([len(each.frames) - (each.anchor or 0) for each in examples]))
    states = int(np.clip(usual / 2, *STATES))
    seeds = [_seed(each, usual, states) for each in examples]
    sets, found = [list(range(len(examples)))], []
    if split and len(examples) > 2:
        costs = np.array([[_cost(_aligned(seed, each, usual)) for each in examples] for seed in seeds])
        sets = _variants(np.minimum(costs, costs.T))
    for places in sets:
        mean = np.mean([seeds[place] for place in places], axis=0)
        if len(places) > 1 and (fitted := _fitted(mean, {place: examples[place] for place in places}, usual)):
            found.append(fitted)
    return found


def _seed(example: Example, usual: float, states: int) -> Floats:
    frames, anchor = example
    if anchor is not None:
        after = min(len(frames) - anchor, 1.5 * usual)
        frames = frames[max(0, int(anchor - LEAD * usual)) : int(anchor + TAIL * after) + 1]
    return pace(frames.astype(np.float64), np.ones(len(frames)), states)


def _aligned(template: Floats, example: Example, usual: float) -> Visit | None:
    frames, anchor = example
    first, filler = 0, np.full(len(frames), NEVER / 1e3 if anchor is None else AFTER)
    if anchor is not None:
        first, filler[:anchor] = max(0, anchor - int(EARLIEST * usual)), BEFORE
        filler[anchor : anchor + int(SURELY * min(len(frames) - anchor, 1.5 * usual))] = WITHIN
        filler[anchor] = NEVER / 1e3
    stretch = slice(first, (anchor or 0) + int(LATEST * usual) + 1)
    decoder = Decoder([template.astype(np.float32)], len(frames), once=True)
    decoder.feed(frames[stretch], filler[stretch])
    visit = decoder.earliest(finished=True)
    return visit and visit._replace(first=first + visit.first)


def _cost(visit: Visit | None) -> float:
    return visit.cost if visit else 2.0


def _variants(costs: Floats) -> list[list[int]]:
    """The examples' places in one set, or in two if average linkage joins those only at a much higher cost."""
    sets, joined, sizes = [[place] for place in range(len(costs))], [], np.ones(len(costs))
    apart = costs + np.diag(np.full(len(costs), np.inf))
    for _ in range(len(costs) - 2):
        a, b = divmod(int(apart.argmin()), len(apart))
        joined.append(apart[a, b])
        apart[a] = apart[:, a] = (sizes[a] * apart[a] + sizes[b] * apart[b]) / (sizes[a] + sizes[b])
        apart[b] = apart[:, b] = np.inf
        sets[a], sets[b], sizes[a] = sets[a] + sets[b], [], sizes[a] + sizes[b]
    sets = sorted(filter(None, sets), key=len, reverse=True)
    return sets if apart.min() > VARIANT * max(np.median(joined), COSTS[0]) else [sets[0] + sets[1]]


def _fitted(mean: Floats, examples: dict[int, Example], usual: float) -> tuple[Template, dict[int, Span]] | None:
    """Align the examples to their mean and average them again, in turn."""
    for _ in range(ROUNDS):
        visits = {place: visit for place, each in examples.items() if (visit := _aligned(mean, each, usual))}
        if len(visits) < 2:
            return None
        takes = {place: _warped(examples[place].frames, visit) for place, visit in visits.items()}
        mean = np.mean(list(takes.values()), axis=0)
    rest = {place: (len(takes) * mean - take) / (len(takes) - 1) for place, take in takes.items()}
    costs = {place: _cost(_aligned(others, examples[place], usual)) for place, others in rest.items()}
    cost = float(np.clip(np.median(list(costs.values())), *COSTS))
    spans = {place: (visits[place].first, visits[place].last) for place in sorted(costs, key=costs.__getitem__)}
    return Template(mean.astype(np.float32), miss=-ACCEPTED * cost, hit=-cost), spans


def _warped(frames: Singles, visit: Visit) -> Floats:
    """The mean of the frames on each state, or for one that was skipped, of its neighbours."""
    (starts,) = np.diff(visit.states, prepend=-1).nonzero()
    sums = np.add.reduceat(frames[visit.first : visit.last].astype(np.float64), starts)
    means, states = sums / np.diff(starts, append=len(visit.states))[:, None], visit.states[starts]
    every = np.arange(states[-1] + 1)
    return np.asarray((means[np.searchsorted(states, every)] + means[np.searchsorted(states, every, "right") - 1]) / 2)

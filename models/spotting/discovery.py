"""The stretch that recurs in some frames and not in others."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wordbind.models.arrays import Floats, Singles
from wordbind.models.spotting.matching import Searched

FEWEST = 3  # occurrences that make a pattern, and others that it is contrasted with
RENT = 0.11  # contrast that each frame must bring to be in the window
UNEVEN = 2.0  # standard deviations of the occurrences' scores that count against it: an edge must be in them all
SHARES = (1.0, 0.75, 0.45)  # of the examples in which a pattern is sought: a tutor slips, and uses synonyms
RIVALS = 24  # others that a search looks at
NEAR = 16  # others that are kept in mind as near misses
THRESHOLD = 0.5  # of the way from a near miss to a typical occurrence
CONTRAST = 0.09  # the least by which those two differ
CLEAR = 0.2  # and that by which a pattern in all examples is good enough
BREADTH = 3  # the power of the number of examples that, times the contrast, ranks two patterns
SHARP = 0.27  # the contrast from which a pattern is no blend of two
SHARPER = 1.2  # times the contrast of one pattern that two must have to take its place
ALIKE = 0.8  # of the way from a usual miss to a typical occurrence, beyond which another holds the pattern too
SHARED = 0.25  # of the others that may, as when one meaning has two symbols; with more it means nothing

Many = Sequence[Searched]
Span = tuple[int, int]
"""A first frame, and the one after the last."""


class Lengths(NamedTuple):
    """Of a pattern, in frames."""

    shortest: int
    longest: int

    @property
    def stride(self) -> int:
        return max(1, self.shortest // 4)


@dataclass
class Template:
    """The mean of a pattern's occurrences `(m, d)`, and the scores of a near miss and of a typical occurrence."""

    frames: Singles
    miss: float
    hit: float

    @property
    def contrast(self) -> float:
        return self.hit - self.miss

    def likeness(self, score: float) -> float:
        """A score on the scale where a near miss has 0 and a typical occurrence 1."""
        return (score - self.miss) / self.contrast


class Found(NamedTuple):
    """A template, and its span in each of the examples that hold it, by their place: the most typical first.

    `near` has the places of the others that come closest to it without holding it.
    """

    template: Template
    spans: dict[int, Span]
    near: list[int]


def discover(
    examples: Many,
    others: Many,
    lengths: Lengths,
    seeds: Mapping[int, int | None],
    window: Singles | None = None,
) -> Found | None:
    """The pattern that most of the examples hold and the others do not, if there is one.

    Args:
        seeds: The places of the examples whose every window is tried, each with a frame that it must hold, or None.
        window: Where the pattern was last thought to be.
    """
    scored = [_Seed.of(seed, anchor, examples, others, lengths) for seed, anchor in seeds.items()]

    def sought(share: float) -> list[Found]:
        count = max(FEWEST, math.ceil(share * len(examples)))
        tried = sorted((each.best(count, lengths) for each in scored), key=lambda each: -each[0])
        windows = [frames for frames in (window, *(frames for _, frames in tried[:1])) if frames is not None]
        return [found for frames in windows if (found := _grown(frames, count, examples, others, lengths))]

    results: list[Found] = []
    for share in SHARES:
        results += sought(share)
        needed = math.ceil(share * len(examples))
        if needed <= FEWEST or any(len(each.spans) >= needed and each.template.contrast > CLEAR for each in results):
            break
    best = max(results, key=lambda each: len(each.spans) ** BREADTH * each.template.contrast, default=None)
    if best and scored and best.template.contrast < SHARP and len(best.spans) >= 2 * (FEWEST + 1):
        halves = sought(SHARES[-1])
        return next((half for half in halves if _is_blend(best, half, examples, others, lengths)), best)
    return best


def _is_blend(broad: Found, half: Found, examples: Many, others: Many, lengths: Lengths) -> bool:
    """Whether a pattern is only what two others have in common: `half` and one more explain as much, and better."""

    def sharp(found: Found) -> bool:
        return len(found.spans) > FEWEST and found.template.contrast > max(SHARP, SHARPER * broad.template.contrast)

    rest = [each for place, each in enumerate(examples) if place not in half.spans]
    if not sharp(half) or len(rest) <= FEWEST:
        return False
    second = discover(rest, others, lengths, dict.fromkeys(range(len(rest))[-2:]))
    return bool(second and sharp(second) and len(half.spans) + len(second.spans) >= len(broad.spans))


class _Seed(NamedTuple):
    """An example's frames, and the scores of all its windows in the other examples, in rising order, and the others."""

    frames: Singles
    hits: Singles
    misses: Singles
    anchor: int

    @staticmethod
    def of(place: int, anchor: int | None, examples: Many, others: Many, lengths: Lengths) -> "_Seed":
        frames = examples[place].frames
        starts = max(1, len(frames) - lengths.shortest + 1) if anchor is None else anchor + 1
        hits, misses = (
            np.array([each.windows(frames, starts, lengths.longest, lengths.stride) for each in group])
            for group in ([*examples[:place], *examples[place + 1 :]], others[:RIVALS])
        )
        return _Seed(frames, np.sort(hits, axis=0), misses, anchor or 0)

    def best(self, count: int, lengths: Lengths) -> tuple[float, Singles]:
        """The merit and the frames of the best window that so many examples hold, this one included."""
        merit, span = _best(self.hits[1 - count :], self.misses, lengths, self.anchor)
        return merit, self.frames[slice(*span)]


def _grown(frames: Singles, count: int, examples: Many, others: Many, lengths: Lengths) -> Found | None:
    """The pattern that a window leads to in so many of the examples, and all of them that hold it."""
    if len(frames) < lengths.shortest // 2:
        return None
    order = np.argsort([-each.match(frames)[0] for each in examples], kind="stable").tolist()
    ranked = [examples[place] for place in order]
    merit, frames = _refined(frames, ranked[:count], others, lengths)
    if merit == -math.inf:
        return None
    found = tested(frames, ranked[:count], others, ranked[count:])
    return found and Found(found.template, {order[place]: span for place, span in found.spans.items()}, found.near)


def tested(frames: Singles, examples: Many, others: Many, more: Many = ()) -> Found | None:
    """Make a template of a window's occurrences, or None if they do not stand out from the others.

    `more` examples, which follow in the numbering, have no part in the template, but may hold it too.
    """
    takes = _aligned(frames, examples, 0)
    matches = [each.match(rest) for each, rest in zip(examples, _left_out(takes), strict=True)]
    mean, hits = takes.mean(axis=0), np.array([score for score, _ in matches])
    matches += [each.match(mean) for each in more]
    scores = np.array([each.match(mean)[0] for each in others])
    ranked = np.argsort(scores, kind="stable")
    misses = scores[ranked]
    hit, usual = float(np.median(hits)), misses[len(misses) // 2]
    clear = max(int(np.searchsorted(misses, usual + ALIKE * (hit - usual))), round((1 - SHARED) * len(misses)))
    template = Template(mean, float(misses[int(0.9 * clear)]), hit)
    if template.contrast < CONTRAST:
        return None
    hits = np.array([score for score, _ in matches])
    places = [
        place for place in np.argsort(-hits, kind="stable").tolist() if template.likeness(hits[place]) > THRESHOLD
    ]
    spans = {place: (int(matches[place][1][0]), int(matches[place][1][-1]) + 1) for place in places}
    return Found(template, spans, ranked[:clear][-NEAR:].tolist()) if len(spans) >= FEWEST else None


def _refined(frames: Singles, examples: Many, others: Many, lengths: Lengths) -> tuple[float, Singles]:
    """Average a window's occurrences with a little either side, and choose its edges afresh."""
    margin, stride = 3 * lengths.stride, lengths.stride
    takes = _aligned(_aligned(frames, examples, 0).mean(axis=0), examples, margin)
    mean, starts = takes.mean(axis=0), 2 * margin + 1
    longest = min(lengths.longest, len(mean))
    hits = [each.windows(rest, starts, longest, stride) for each, rest in zip(examples, _left_out(takes), strict=True)]
    misses = [each.windows(mean, starts, longest, stride) for each in others[:RIVALS]]
    merit, (first, last) = _best(np.array(hits), np.array(misses), lengths)
    return merit, mean[first:last]


def _best(hits: Singles, misses: Singles, lengths: Lengths, anchor: int = 0) -> tuple[float, Span]:
    """Among windows whose scores are `(examples, starts, lengths)`, the one with most merit."""
    stride = lengths.stride
    first, length = stride * np.arange(hits.shape[1])[:, None], stride * np.arange(1, hits.shape[2] + 1)
    merit: Floats = hits.mean(axis=0) - UNEVEN * hits.std(axis=0) - misses.mean(axis=0) - misses.std(axis=0) / 2
    merit = merit - RENT * length
    merit[np.isnan(merit) | (length < lengths.shortest) | (first + length <= anchor)] = -np.inf
    row, column = np.unravel_index(merit.argmax(), merit.shape)
    return float(merit[row, column]), (int(first[row, 0]), int(first[row, 0] + length[column]))


def _aligned(template: Singles, examples: Many, margin: int) -> Singles:
    """`(examples, frames, d)`: each one's match, warped to the template, and as much of a margin as most have."""
    paths = [each.match(template)[1] for each in examples]
    room = np.median([(path[0], len(each) - 1 - path[-1]) for each, path in zip(examples, paths, strict=True)], axis=0)
    before, after = (np.arange(1, min(margin, int(frames)) + 1) for frames in room)
    widened = (np.concatenate([path[0] - before[::-1], path, path[-1] + after]) for path in paths)
    return np.array([each.frames.take(path, 0, mode="clip") for each, path in zip(examples, widened, strict=True)])


def _left_out(takes: Singles) -> Iterable[Singles]:
    """For each take, the mean of the rest, so that none is judged by itself."""
    return np.asarray((takes.sum(axis=0) - takes) / (len(takes) - 1))

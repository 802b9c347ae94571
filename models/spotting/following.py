"""Spotting patterns in frames that never end, and deciding soon after each."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from wordbind.models.arrays import Singles
from wordbind.models.spotting.decoding import Decoder, Visit
from wordbind.models.spotting.discovery import Template
from wordbind.models.spotting.spotter import Pattern, Spot

FILLER = 1.5  # the cost of a frame that no pattern explains, in those of a usual near miss
LAG = 4  # frames after an occurrence by which it is decided
DWELL = 7  # frames on the last two of a template that show the occurrence to be over
LONGEST = 250  # frames
SURE = 0.5  # of the way from a miss to a typical occurrence, beyond which the confidence is 1


@dataclass
class Follower:
    """Reads the frames from `first` to the one before `fed`. Each decision starts the reading afresh from its end.

    So those numbers are all of its state, and the patterns may change at any time.
    """

    first: int | None = None
    fed: int = 0

    def __post_init__(self) -> None:
        self._templates: dict[int, Template] = {}
        self._decoder: Decoder | None = None
        self._filler = 0.0
        self._ahead: tuple[int, Singles] = 0, np.empty(0, np.float32)

    def begin(self, frame: int) -> None:
        self.first = self.fed = frame
        if self._decoder:
            self._decoder.restart()

    def stop(self) -> None:
        self.first = None

    def follow(
        self, patterns: Mapping[int, Pattern], frames_from: Callable[[int, int], Singles], until: int, resting: bool
    ) -> Iterator[Spot]:
        """Go on to the frame before `until`. If the source is `resting`, a pattern that has reached its end is over.

        `frames_from(a, b)` gives the frames from a on, at least up to b.
        """
        decoder = self._decoder_for(patterns)
        self.fed = max(self.fed, until)
        while decoder and self.first is not None:
            last = min(self.fed, self.first + LONGEST)
            frames = self._frames(frames_from, self.first + decoder.count, last)
            decoder.feed(frames, np.full(len(frames), self._filler))
            visit, first, until = decoder.earliest(), self.first, self.fed
            if visit and (over := self._over(visit, decoder.count, resting)):
                self.begin(first + over.last)
                yield from self._spot(over, first)
            elif decoder.count == LONGEST:
                self.begin(first + (visit.first if visit and visit.first else LONGEST // 2))
            else:
                return
            self.fed = until

    def within(self, frame: int) -> bool:
        """Whether an occurrence seems to be well under way, since before this frame."""
        if self.first is None or not (self._decoder and (visit := self._decoder.earliest())):
            return False
        template = self._template(visit)[1]
        begun = 3 * visit.states[-1] > len(template.frames) and template.likeness(-visit.cost) > 0
        return bool(begun and self.first + visit.first < frame)

    def _over(self, visit: Visit, count: int, resting: bool) -> Visit | None:
        if count - visit.last >= (1 if resting else LAG):
            return visit
        dwell = int(np.count_nonzero(visit.states >= len(self._template(visit)[1].frames) - 2))
        if visit.last == count and dwell >= (LAG if resting else DWELL):
            return visit._replace(states=visit.states[: len(visit.states) - dwell + LAG])
        return None

    def _spot(self, visit: Visit, first: int) -> Iterator[Spot]:
        number, template = self._template(visit)
        if (likeness := template.likeness(-visit.cost)) > 0:
            yield Spot(number, first + visit.first, first + visit.last, min(1.0, (1 + likeness / SURE) / 2))

    def _template(self, visit: Visit) -> tuple[int, Template]:
        return list(self._templates.items())[visit.template]

    def _decoder_for(self, patterns: Mapping[int, Pattern]) -> Decoder | None:
        same = len(patterns) == len(self._templates)
        if not (same and all(self._templates.get(number) is each.template for number, each in patterns.items())):
            self._templates = {number: patterns[number].template for number in sorted(patterns)}
            self._decoder = Decoder([each.frames for each in self._templates.values()], LONGEST) if patterns else None
            self._filler = -FILLER * sum(each.miss for each in self._templates.values()) / max(1, len(patterns))
            self._ahead = 0, np.empty(0, np.float32)  # the frames' scale may have changed with the templates
        return self._decoder

    def _frames(self, frames_from: Callable[[int, int], Singles], first: int, last: int) -> Singles:
        start, frames = self._ahead
        if not start <= first or start + len(frames) < last or not len(frames):
            start, frames = self._ahead = (self.first or 0), frames_from(self.first or 0, last)
        return frames[first - start : last - start]

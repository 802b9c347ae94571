"""Keeping the robot from teaching itself."""

import math
from collections.abc import Iterator
from typing import Any, TypeVar

from wordbind.data.events import Mark, Segment, Utterance
from wordbind.dsl.join import Join
from wordbind.dsl.operator import Seconds, running
from wordbind.dsl.streams import Stream

Heard = TypeVar("Heard", bound=Segment)
Kind = TypeVar("Kind", bound=Segment)


class NotOwn(Join[Heard, Mark, Heard]):
    """Drop the segments that the robot itself caused, as the `marks` tell: `(segments, marks) | NotOwn()`.

    Its own movement silences movements and, since motors whine, sounds too. Its own voice silences sounds.

    Args:
        echo: Seconds after it has stopped that still count.
    """

    echo: Seconds = 0.3

    spans: dict[str, list[tuple[float, float]]] = running(dict)

    def __ror__(self, streams: tuple[Stream[Kind], Stream[Mark]]) -> Stream[Kind]:
        kept: Stream[Any] = streams[0].through(self, streams[1])
        return kept

    def process(self, segment: Heard) -> Iterator[Heard]:
        doings = ("moving", "speaking") if isinstance(segment, Utterance) else ("moving",)
        spans = (span for doing in doings for span in self.spans.get(doing, ()))
        if not any(start < segment.end and segment.start < end for start, end in spans):
            yield segment

    def process_second(self, mark: Mark) -> tuple[()]:
        # A segment that is still to come may reach back as far as the one under way, or as the gate's lag.
        horizon = min(self.underway[0], self.now - self.facts.lag)
        spans = [span for span in self.spans.get(mark.detail, ()) if span[1] > horizon]
        if mark.kind == "began":
            self.spans[mark.detail] = [*spans, (mark.start, math.inf)]
        elif mark.kind == "ended":
            self.spans[mark.detail] = [(start, min(end, mark.end + self.echo)) for start, end in spans]
        return ()

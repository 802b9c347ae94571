"""Demonstrations whose start and end are given, as the marks of the stream `episodes`."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise

from wordbind.data.events import Mark
from wordbind.errors import WordbindError

SLACK = 0.1  # seconds by which a rounded boundary may lie outside the recording
INSTANT = 1e-6  # seconds; a mark must come before the recording's end

Span = tuple[float, float]


def episode_marks(spans: Iterable[Span], length: float) -> list[Mark]:
    """A "began" and an "ended" for each (start, end), in a recording of `length` seconds."""
    numbered = [(float(start), float(end), number) for number, (start, end) in enumerate(spans, 1)]
    if not numbered:
        raise WordbindError("there is no episode")
    for start, end, number in numbered:
        if not -math.inf < start < end < math.inf:
            raise WordbindError(f"episode {number} needs a start, and an end that comes after it")
        if not (-SLACK <= start < length - INSTANT and 0 < end <= length + SLACK):
            raise WordbindError(
                f"episode {number}, from {start:g} to {end:g} s, lies outside the recording, which lasts {length:g} s"
            )
    numbered.sort()
    for (_, end, first), (start, _, second) in pairwise(numbered):
        if start < end:
            raise WordbindError(f"episodes {first} and {second} overlap: one ends at {end:g} s, after {start:g} s")
    return [
        Mark(start=time, end=time, decided=time, kind=kind)
        for start, end, _ in numbered
        for kind, time in (("began", max(start, 0.0)), ("ended", min(end, length - INSTANT)))
    ]


def episode_spans(marks: Iterable[Mark]) -> Iterator[Span]:
    """The reverse. An episode that the edge of a stretch cuts short is no demonstration."""
    for first, second in pairwise(marks):
        if (first.kind, second.kind) == ("began", "ended"):
            yield first.start, second.end

"""Lining up files that each have their own idea of the time."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wordbind.display.text import duration
from wordbind.errors import WordbindError, unknown
from wordbind.models.arrays import Floats
from wordbind.sources.streams import UNIX

LATEST_START = 60.0  # seconds; a file that starts later than this, and after the others end, runs on a clock
LONGEST = 200 * 3600.0
SLACK = 0.1  # seconds by which sound may fall behind its stamps before a gap makes it up


@dataclass(frozen=True)
class Alignment:
    """
    Attributes:
        zeros: For each stream, its file's time at the recording's start.
        clock: That of the files that run on a clock, if any do.
        notes: For the user.
    """

    zeros: dict[str, float]
    clock: float | None
    notes: list[str]


def align(
    spans: Mapping[str, tuple[float, float]], offsets: Mapping[str, float], timed: Collection[str] = ()
) -> Alignment:
    """Files on a clock keep their places on it, and the earliest starts the recording. The rest count from there.

    Args:
        spans: Each file's first and last time.
        offsets: The seconds into the recording at which a file begins, whatever its own times.
        timed: Those that are known to be on a clock.
    """
    for stream, offset in offsets.items():
        if stream not in spans:
            raise unknown("file to offset called", stream, spans)
        if not abs(offset) < LONGEST:
            raise WordbindError(f"the offset of {stream} cannot be {offset} s")
    free = {stream: span for stream, span in spans.items() if stream not in offsets}
    counted = max([LATEST_START, *(end for first, end in free.values() if first < LATEST_START)])
    clocked = {stream: span for stream, span in free.items() if span[0] >= min(counted, UNIX) or stream in timed}
    clock = min((first for first, _ in clocked.values()), default=None)
    _require_overlap(clocked)
    zeros = {stream: clock if clock is not None and stream in clocked else 0.0 for stream in free}
    notes = [
        f"{stream} shares no clock with {' and '.join(clocked)}, so they are taken to start together; "
        f"--offset {stream}=SECONDS moves it"
        for stream in free
        if clocked and stream not in clocked
    ]
    zeros |= {stream: spans[stream][0] - offset for stream, offset in offsets.items()}
    early = min(0.0, *(spans[stream][0] - zero for stream, zero in zeros.items()))
    for stream, zero in zeros.items():
        if (length := spans[stream][1] - zero - early) > LONGEST:
            raise WordbindError(f"{stream} would last {duration(length)}; the limit is {LONGEST / 3600:.0f} h")
    return Alignment({stream: zero + early for stream, zero in zeros.items()}, clock and clock + early, notes)


def place_messages(
    stamps: Floats, frames: NDArray[np.int_], rate: float, counters: Floats | None = None
) -> tuple[float, NDArray[np.int_]]:
    """For messages of sound, each stamped after its last sample: the time of the first sample, and each one's first.

    Messages follow on from each other, unless their counters show a loss or they fall behind their stamps for good.
    """
    ends = np.cumsum(frames)
    lateness = stamps - ends / rate
    lasting = np.minimum.accumulate(lateness[::-1])[::-1]
    first = float(lateness[ends <= ends[0] + rate].min())
    lost = np.zeros(len(frames), bool) if counters is None else np.diff(counters, prepend=counters[0]) > 1
    starts, made_up = ends - frames, 0
    for message, (late, slack) in enumerate(zip(lasting, np.where(lost, frames / 2, SLACK * rate), strict=True)):
        if (behind := round((late - first) * rate) - made_up) > slack:
            made_up += behind
        starts[message] += made_up
    return first, starts


def _require_overlap(spans: Mapping[str, tuple[float, float]]) -> None:
    ordered = sorted(spans, key=spans.__getitem__)
    for place, stream in enumerate(ordered[1:], 1):
        if (apart := spans[stream][0] - max(spans[other][1] for other in ordered[:place])) > LATEST_START:
            raise WordbindError(
                f"{stream} begins {duration(apart)} after {ordered[place - 1]} ends; "
                f"if their clocks differ, say where it begins with --offset {stream}=SECONDS"
            )

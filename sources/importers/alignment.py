"""Lining up files that each have their own idea of the time."""

from collections.abc import Mapping
from dataclasses import dataclass

from wordbind.display.text import duration
from wordbind.errors import WordbindError, unknown
from wordbind.sources.streams import UNIX

LATEST_START = 60.0  # seconds; a file that starts later than this, and after the others end, runs on a clock
LONGEST = 200 * 3600.0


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


def align(spans: Mapping[str, tuple[float, float]], offsets: Mapping[str, float]) -> Alignment:
    """Files on a clock keep their places on it, and the earliest starts the recording. The rest count from there.

    Args:
        spans: Each file's first and last time.
        offsets: The seconds into the recording at which a file begins, whatever its own times.
    """
    for stream, offset in offsets.items():
        if stream not in spans:
            raise unknown("file to offset called", stream, spans)
        if not abs(offset) < LONGEST:
            raise WordbindError(f"the offset of {stream} cannot be {offset} s")
    free = {stream: span for stream, span in spans.items() if stream not in offsets}
    counted = max([LATEST_START, *(end for first, end in free.values() if first < LATEST_START)])
    clocked = {stream: span for stream, span in free.items() if span[0] >= min(counted, UNIX)}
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


def _require_overlap(spans: Mapping[str, tuple[float, float]]) -> None:
    ordered = sorted(spans, key=spans.__getitem__)
    for place, stream in enumerate(ordered[1:], 1):
        if (apart := spans[stream][0] - max(spans[other][1] for other in ordered[:place])) > LATEST_START:
            raise WordbindError(
                f"{stream} begins {duration(apart)} after {ordered[place - 1]} ends; "
                f"if their clocks differ, say where it begins with --offset {stream}=SECONDS"
            )

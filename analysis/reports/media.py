"""Sounds and curves in the forms that a page holds."""

from base64 import b64encode
from tempfile import TemporaryFile
from typing import Any

import numpy as np
import soundfile
from numpy.typing import NDArray

from wordbind.analysis.reports.trace import Trace
from wordbind.data.facts import Facts, Group, numbered
from wordbind.models.arrays import Floats
from wordbind.models.signal.resampling import resample

RATE, BITS = 16_000, 9  # of speech in a page: 7 kB a second
BARS_A_SECOND, FEWEST_BARS = 24, 20  # of a sound's outline
ROWS = 48  # of a curve
CURVES, PROFILE = 16, 64  # the most columns that are drawn over time, and the points of a wider signal's profile


def data_url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"


def playable(sound: NDArray[Any], rate: float) -> str:
    """Mono at a comfortable level, as FLAC of few bits, which is ten times as quick to encode as MP3 of that size."""
    mono = np.nan_to_num(sound).mean(axis=1, dtype=np.float32, keepdims=True)
    mono = mono if rate == RATE else resample(mono, round(rate), RATE)
    steps = np.rint(mono * 0.7 * 2 ** (BITS - 1) / (np.abs(mono).max(initial=0) or 1))
    with TemporaryFile() as file:  # writing to memory goes through callbacks, which would swallow a Ctrl-C
        soundfile.write(file.fileno(), steps.astype(np.int16) << (16 - BITS), RATE, format="FLAC", closefd=False)
        file.seek(0)
        return data_url("audio/flac", file.read())


def outline(sound: NDArray[Any], rate: float) -> str:
    """The peaks of even stretches, as a digit each."""
    bars = max(FEWEST_BARS, round(BARS_A_SECOND * len(sound) / rate))
    peaks = np.maximum.reduceat(np.abs(np.nan_to_num(sound).astype(float)), np.arange(bars) * len(sound) // bars)
    return "".join(map(str, np.rint(9 * peaks.max(axis=1) / (peaks.max() or 1)).astype(int)))


def drawn_groups(facts: Facts, width: int) -> list[tuple[Group, slice]]:
    """What to draw of rows of this width. Where the hand's position is known, the joints add nothing."""
    placed = [(group, place) for group in facts.groups if (place := facts.group(group.name)) and place.stop <= width]
    if facts.group("position"):
        placed = [(group, place) for group, place in placed if group.name not in ("joints", "torso")]
    columns = facts.columns if len(facts.columns) == width else numbered("column ", width)
    return placed or [(Group("signal", columns, facts.units), slice(0, width))]


def curves(rows: NDArray[Any]) -> Floats:
    """Shape `(ROWS, columns)`, evenly spaced in time. Many columns give one: their means, in `PROFILE` bins."""
    rows = rows[np.isfinite(rows).all(axis=1)].astype(float)
    if not len(rows):
        return np.empty(rows.shape)
    if rows.shape[1] > CURVES:
        bins = np.array_split(rows.mean(axis=0), min(PROFILE, rows.shape[1]))
        even = np.array([[each.mean()] for each in bins])
    else:
        places = np.linspace(0, len(rows) - 1, ROWS)
        even = np.column_stack([np.interp(places, np.arange(len(rows)), column) for column in rows.T])
    return np.asarray(even.round(3 - int(np.floor(np.log10(np.ptp(even) or 1)))))


def levels(trace: Trace) -> list[str]:
    """The level and the threshold, as a byte a bin in base 64: 1 to 255 between the trace's limits, and 0 for none."""
    low, high = trace.limits()
    shares = ((np.array([trace.level, trace.threshold]) - low) / (high - low)).clip(0, 1) ** trace.power()
    return [b64encode(row.tobytes()).decode() for row in np.nan_to_num(1 + 254 * shares).round().astype(np.uint8)]

"""Sounds, curves and pictures in the forms that a page holds."""

from base64 import b64encode
from collections.abc import Iterator
from tempfile import TemporaryFile

import numpy as np
import soundfile

from wordbind.analysis.reports.observer import Trace
from wordbind.models.arrays import Floats

MP3_RATES = (8_000, 11_025, 12_000, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000)
TILE = 2000  # rows of a trace to a picture, so that a browser paints only those in sight
HEIGHT = 200  # units of a tile
BARS = 28  # of a sound's outline


def data_url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"


def playable(sound: Floats, rate: float) -> str:
    """Mono at a comfortable level, as MP3, which every browser plays."""
    mono = sound.mean(axis=1)
    if rate not in MP3_RATES:
        from scipy.signal import resample_poly  # which takes a second to import

        mono, rate = resample_poly(mono, 24_000, round(rate)), 24_000
    with TemporaryFile() as file:  # writing to memory goes through callbacks, which would swallow a Ctrl-C
        level = 0.7 / (np.abs(mono).max(initial=0) or 1)
        soundfile.write(file.fileno(), level * mono, round(rate), format="MP3", closefd=False)
        file.seek(0)
        return data_url("audio/mpeg", file.read())


def outline(sound: Floats) -> str:
    """An SVG path of upright bars, in a box of BARS by -10 .. 10."""
    peaks = np.array([np.abs(part).max(initial=0) for part in np.array_split(sound, BARS)])
    heights = np.ceil(10 * peaks / (peaks.max() or 1))
    return "".join(f"M{place} {-height:g}V{height:g}" for place, height in enumerate(heights))


def tiles(trace: Trace) -> Iterator[tuple[float, float, str, str]]:
    """The start and end of each piece of a trace, and the SVG paths of its level and threshold."""
    low, high = trace.limits()
    shares = ((np.array([trace.level, trace.threshold]) - low) / (high - low)).clip(0, 1)
    curves = np.rint(HEIGHT * (1 - shares ** trace.power())).clip(2, HEIGHT - 2)
    for first in range(0, len(trace.times), TILE):
        level, threshold = (_path(curve[first : first + TILE + 1]) for curve in curves)
        yield trace.times[first], trace.times[first] + TILE / trace.rate, level, threshold


def _path(heights: Floats) -> str:
    """A line that breaks at missing rows, and leaves out the points along a flat."""
    before, after = np.r_[np.nan, heights[:-1]], np.r_[heights[1:], np.nan]
    corners = np.flatnonzero(np.isfinite(heights) & ((heights != before) | (heights != after)))
    points = zip(np.isnan(before[corners]).tolist(), corners.tolist(), heights[corners].tolist(), strict=True)
    return "".join(f"{'M' if fresh else ' '}{x} {y:.0f}" for fresh, x, y in points)

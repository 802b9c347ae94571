"""Input that is already in memory."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from wordbind.data.blocks import Series, Sound
from wordbind.data.dropouts import Dropouts
from wordbind.data.events import Mark
from wordbind.data.facts import Facts, Side
from wordbind.data.kinds import INPUTS, kind_of
from wordbind.errors import WordbindError
from wordbind.files import StrPath
from wordbind.runtime.source import Stored
from wordbind.sources.episodes import Span, episode_marks
from wordbind.sources.streams import ordered, series_facts, sound_facts, typical_rate
from wordbind.sources.units import check_orientation, check_values

Timed = tuple[ArrayLike, ArrayLike | Mapping[str, ArrayLike]]


class Arrays(Stored):
    """Streams from numpy arrays, each under its name. Times are seconds from the start.

    Args:
        audio: Samples in -1 .. 1 or as integers, of shape (n,) or (n, channels), and their rate.
        episodes: The (start, end) of each demonstration.
        side: Which arm.
        hardware: Says that the joints are an iCub's, in degrees, and of which version.
        urdf, tip: For any other arm: its description's file, and the link that is its hand. Its joints need names.
        units: By the name of the stream, for signals and for the joints of other arms.
        series: Times of shape (n,), and values of shape (n, columns) or each column by its name. A `hand` has x, y
            and z in metres, then perhaps qx, qy, qz and qw, then perhaps a gripper. A stream of your own naming is a
            `Signal`, unless you give a block of another kind, such as `Hand(times=..., values=...)`.
    """

    def __init__(
        self,
        *,
        audio: tuple[ArrayLike, int] | None = None,
        marks: Sequence[Mark] | None = None,
        episodes: Iterable[Span] | None = None,
        side: Side | None = None,
        hardware: str | None = None,
        urdf: StrPath | None = None,
        tip: str | None = None,
        units: Mapping[str, str] | None = None,
        **series: Timed | Series | None,
    ) -> None:
        self.facts: dict[str, Facts] = {}
        self.items: dict[str, Sequence[Any]] = {}
        self.end = 0.0
        if audio is not None:
            self._add_sound(np.asarray(audio[0]), audio[1])
        for stream in ordered(series):
            if (given := series[stream]) is not None:
                block, columns = _series(stream, given)
                unit = (units or {}).get(stream, "")
                self._add(block, stream, series_facts(stream, columns, 0.0, side, hardware, unit, type(block)))
        if urdf or tip:
            self._describe(urdf, tip)
        if marks is not None:
            self.facts["marks"], self.items["marks"] = Facts(), sorted(marks, key=lambda mark: mark.decided)
        if episodes is not None:
            self.facts["episodes"], self.items["episodes"] = Facts(), episode_marks(episodes, self.end)

    def read(self, stream: str) -> Sequence[Any]:
        return self.items[stream]

    def _describe(self, urdf: StrPath | None, tip: str | None) -> None:
        from wordbind.sources.described import with_urdf  # which brings the kinematics with it

        if not urdf or "joints" not in self.facts:
            raise WordbindError("a tip needs a urdf, and a urdf needs joints")
        largest = np.fmax.reduce(np.abs(self.items["joints"][0].values))
        self.facts["joints"], notes = with_urdf(self.facts["joints"], Path(urdf), tip, largest)
        for note in notes:
            logging.getLogger("wordbind").warning(note)

    def _add_sound(self, samples: np.ndarray, rate: int) -> None:
        sound = as_sound(samples, rate)
        depth = 16 if samples.dtype == np.int16 else None
        self.facts["audio"], self.items["audio"] = sound_facts(rate, sound.values.shape[1], depth), [sound]
        self.end = len(samples) / rate

    def _add(self, block: Series, stream: str, facts: Facts) -> None:
        dropouts = Dropouts(facts)
        if len((kept := dropouts.remove(block)).times) and dropouts.count:
            logging.getLogger("wordbind").warning("%s: %s", stream, dropouts)
            block = kept
        check_values(facts, np.fmax.reduce(np.abs(block.values)))
        check_orientation(facts, block.values, block.times)
        self.facts[stream], self.items[stream] = facts.but(rate=typical_rate(block.times)), [block]
        self.end = max(self.end, float(block.times[-1]) + 1 / self.facts[stream].rate)


def as_sound(samples: np.ndarray, rate: float, index: int = 0) -> Sound:
    """Floats, or signed integers at their full scale, of shape (n,) or (n, channels)."""
    if samples.ndim not in (1, 2) or samples.dtype.kind not in "if" or samples.dtype == np.int64:
        raise WordbindError(
            f"sound is floats, int16 or int32, (n,) or (n, channels), not {samples.dtype} {samples.shape}"
        )
    scale = np.float32(-np.iinfo(samples.dtype).min if samples.dtype.kind == "i" else 1)
    values = samples.astype(np.float32) / scale
    values[np.isinf(values)] = np.nan
    return Sound(values=values[:, None] if values.ndim == 1 else values, rate=rate, index=index)


def _series(stream: str, given: Timed | Series) -> tuple[Series, int | list[str]]:
    """A block of its own, and its columns' names or number."""
    kind: Any = type(given) if isinstance(given, Series) and stream not in INPUTS else kind_of(stream)
    try:
        stamps, columns = (given.times, given.values) if isinstance(given, Series) else given
        names = list(columns) if isinstance(columns, Mapping) else []
        table: Any = np.column_stack(list(columns.values())) if isinstance(columns, Mapping) else columns
        times, values = np.array(stamps, float), np.array(table, float)
    except (TypeError, ValueError) as error:
        raise WordbindError(f"'{stream}' is no option, so it must be a stream: (times, values) of numbers") from error
    values = values[:, None] if values.ndim == 1 else values
    if values.ndim != 2 or times.shape != values.shape[:1] or not len(times):
        raise WordbindError(f"{stream} needs times (n,) and values (n, columns), not {times.shape} and {values.shape}")
    if not (np.diff(times, prepend=0) >= 0).all():
        raise WordbindError(f"the times of {stream} must start at or after 0 and never fall")
    values[np.isinf(values)] = np.nan
    return kind(times=times, values=values), names or values.shape[1]

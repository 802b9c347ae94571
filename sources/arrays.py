"""Input that is already in memory."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from wordbind.data.blocks import Series, Sound
from wordbind.data.events import Mark
from wordbind.data.facts import Facts, Side
from wordbind.data.kinds import INPUTS
from wordbind.errors import WordbindError
from wordbind.runtime.source import Stored
from wordbind.sources.streams import series_facts, sound_facts, typical_rate
from wordbind.sources.units import check_values

Timed = tuple[ArrayLike, ArrayLike]


class Arrays(Stored):
    """Streams from numpy arrays. Times are seconds from the start.

    Args:
        audio: Samples in -1 .. 1 or as integers, of shape (n,) or (n, channels), and their rate.
        joints, torso, hand: Times of shape (n,), and values of shape (n, columns) in degrees or metres.
        touch: Times, and each sensor's readings by its name.
        side, hardware: Of the arm.
    """

    def __init__(
        self,
        *,
        audio: tuple[ArrayLike, int] | None = None,
        joints: Timed | None = None,
        torso: Timed | None = None,
        hand: Timed | None = None,
        touch: tuple[ArrayLike, Mapping[str, ArrayLike]] | None = None,
        marks: Sequence[Mark] | None = None,
        side: Side | None = None,
        hardware: str | None = None,
    ) -> None:
        self.facts: dict[str, Facts] = {}
        self.items: dict[str, Sequence[Any]] = {}
        self.end = 0.0
        if audio is not None:
            self._add_sound(np.asarray(audio[0]), audio[1])
        for stream, timed in {"joints": joints, "torso": torso, "hand": hand}.items():
            if timed is not None:
                block = _series(stream, *timed)
                self._add(
                    stream,
                    block,
                    series_facts(stream, block.values.shape[1], typical_rate(block.times), side, hardware),
                )
        if touch is not None:
            block = _series("touch", touch[0], np.column_stack(list(touch[1].values())))
            self._add("touch", block, Facts(rate=typical_rate(block.times), columns=tuple(touch[1])))
        if marks is not None:
            self.facts["marks"], self.items["marks"] = Facts(), sorted(marks, key=lambda mark: mark.decided)

    def read(self, stream: str) -> Sequence[Any]:
        return self.items[stream]

    def _add_sound(self, samples: np.ndarray, rate: int) -> None:
        sound = as_sound(samples, rate)
        depth = 16 if samples.dtype == np.int16 else None
        self.facts["audio"], self.items["audio"] = sound_facts(rate, sound.values.shape[1], depth), [sound]
        self.end = len(samples) / rate

    def _add(self, stream: str, block: Series, facts: Facts) -> None:
        self.facts[stream], self.items[stream] = facts, [block]
        self.end = max(self.end, float(block.times[-1]) + 1 / facts.rate)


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


def _series(stream: str, times: ArrayLike, values: ArrayLike) -> Series:
    kind: Any = INPUTS[stream]
    block: Series = kind(times=np.array(times, float), values=np.array(values, float))
    if block.values.ndim != 2 or block.times.shape != block.values.shape[:1] or not len(block.times):
        raise WordbindError(
            f"{stream} needs times (n,) and values (n, columns), not {block.times.shape} and {block.values.shape}"
        )
    if not (np.diff(block.times, prepend=0) >= 0).all():
        raise WordbindError(f"the times of {stream} must start at or after 0 and never fall")
    if stream != "touch":
        largest = np.abs(block.values).max(initial=0, where=np.isfinite(block.values))
        check_values(stream, largest, remedy="give degrees, or metres for a hand")
    return block

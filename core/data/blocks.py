"""Blocks: stretches of a continuous stream. Where one block ends and the next begins means nothing."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from wordbind.data.item import Item


@dataclass(frozen=True, kw_only=True, eq=False)
class Block(Item):
    """Rows of a stream, perhaps none.

    Attributes:
        values: Shape (rows, columns). NaN stands for missing data.
        until: Seconds. Everything that the input held before this time has been handed over.
    """

    values: NDArray[Any]
    until: float = math.inf

    def timeline(self) -> NDArray[np.float64]:
        """The time of each row, in seconds."""
        raise NotImplementedError

    def split(self, time: float) -> tuple[Self, Self]:
        """The rows before `time`, and the rest."""
        raise NotImplementedError

    @classmethod
    def join(cls, blocks: Sequence[Self]) -> Self:
        """Consecutive blocks as one."""
        return blocks[0].but(values=np.concatenate([block.values for block in blocks]), until=blocks[-1].until)


@dataclass(frozen=True, kw_only=True, eq=False)
class Regular(Block):
    """Evenly spaced rows with no holes. The first is row `index` of the stream, at `index / rate` seconds."""

    rate: float
    index: int = 0

    def timeline(self) -> NDArray[np.float64]:
        return (self.index + np.arange(len(self.values))) / self.rate

    def split(self, time: float) -> tuple[Self, Self]:
        rows = min(max(rows_before(time, self.rate) - self.index, 0), len(self.values))
        rest = self.but(values=self.values[rows:], index=self.index + rows)
        return self.but(values=self.values[:rows], until=time), rest


class Sound(Regular):
    """Audio: float32 in -1 .. 1, a column a channel."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Framed(Regular):
    """One row for each frame of a sound.

    Attributes:
        sound: The samples that arrived with this block, so that a gate can keep a segment's raw sound.
    """

    sound: Sound


class Frames(Framed):
    """A row holds the samples of one frame."""


class Energy(Framed):
    """A row holds the mean power of one frame, a column a frequency band."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Series(Block):
    """Rows that carry their own `times`, in seconds, which may be uneven or repeat but never fall."""

    times: NDArray[np.float64]

    def timeline(self) -> NDArray[np.float64]:
        return self.times

    def split(self, time: float) -> tuple[Self, Self]:
        rows = np.searchsorted(self.times, time)
        rest = self.but(times=self.times[rows:], values=self.values[rows:])
        return self.but(times=self.times[:rows], values=self.values[:rows], until=time), rest

    @classmethod
    def join(cls, blocks: Sequence[Self]) -> Self:
        times, values = np.concatenate([b.times for b in blocks]), np.concatenate([b.values for b in blocks])
        return cls(times=times, values=values, until=blocks[-1].until)


class Joints(Series):
    """Joint angles in degrees, in the order of the robot's port."""


class Hand(Series):
    """The palm's x, y and z in metres. Further columns, such as the joints behind it, ride along."""


class Signal(Series):
    """Any other numbers, such as a force or an image's embedding. A row of NaN means that nothing is there."""


class Touch(Series):
    """Sensor readings, a column a sensor."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Level(Series):
    """What a gate goes by. A row holds the `quantity` that it measures, and the threshold at which it opens."""

    quantity: str = "level"


def rows_before(time: float, rate: float) -> int:
    """How many rows of a regular stream lie before `time`."""
    return math.ceil(time * rate - 1e-6)  # 0.07 * 100 is a hair over 7

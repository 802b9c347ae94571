"""Live input from the user's own code, which is how any other robot connects."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from wordbind.data.facts import Facts, Side
from wordbind.errors import WordbindError
from wordbind.live.feed import Feed
from wordbind.sources.arrays import as_sound
from wordbind.sources.streams import COLUMNS, series_facts, sound_facts


class Pushed(Feed):
    """A stream that you `push` to from any thread, and `close` at its end.

    Args:
        rate: Rows a second: exact for audio, nominal for the rest.
        columns: For touch, the sensors' names. Otherwise how many there are, if not 1 channel, 7 joints or 3 axes.
        side, hardware: Of the arm.
    """

    def __init__(
        self,
        rate: int,
        columns: int | Sequence[str] | None = None,
        side: Side | None = None,
        hardware: str | None = None,
    ) -> None:
        super().__init__()
        self.rate, self.columns, self.side, self.hardware = rate, columns, side, hardware
        self.capacity = math.inf  # until someone is reading

    def open(self, stream: str) -> None:
        self.capacity = Feed.capacity
        width = len(self.columns) if isinstance(self.columns, Sequence) else self.columns
        if stream == "audio":
            self.facts = sound_facts(self.rate, width or 1, None)
        elif stream != "touch":
            self.facts = series_facts(stream, width or len(COLUMNS[stream][0]), self.rate, self.side, self.hardware)
        elif isinstance(self.columns, Sequence):
            self.facts = Facts(self.rate, tuple(self.columns))
        else:
            raise WordbindError("pushed touch needs its sensors' names as `columns`")

    def push(self, rows: ArrayLike, times: ArrayLike | None = None) -> None:
        """Add rows of shape (n, columns), in degrees or metres, with their times in seconds on any steady clock."""
        values = np.array(rows, float, ndmin=2)
        stamps = None if times is None else np.array(times, float, ndmin=1)
        if stamps is not None and (stamps.shape != values.shape[:1] or not np.isfinite(stamps).all()):
            raise WordbindError(f"{len(values)} rows need as many finite times")
        self._checked(values, stamps)

    def push_sound(self, samples: ArrayLike) -> None:
        """Add samples of shape (n,) or (n, channels): floats in -1 .. 1, or signed integers."""
        self._checked(as_sound(np.asarray(samples), self.rate).values, None)

    def _checked(self, values: np.ndarray, stamps: np.ndarray | None) -> None:
        if hasattr(self, "facts") and values.shape[1:] != (len(self.facts.columns),):
            raise WordbindError(f"rows must have shape (n, {len(self.facts.columns)}), not {values.shape}")
        self.deliver(values, stamps)

"""Live input from the user's own code, which is how any other robot connects."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from wordbind.data.facts import Side
from wordbind.errors import WordbindError
from wordbind.live.feed import Feed
from wordbind.sources.arrays import as_sound
from wordbind.sources.streams import series_facts, sound_facts
from wordbind.sources.units import check_orientation

WIDTHS = {"joints": 7, "torso": 3, "hand": 3}


class Pushed(Feed):
    """A stream that you `push` to from any thread, and `close` at its end.

    As `episodes` it is a button: push 1 when a demonstration begins, and 0 when it ends.

    Args:
        rate: Rows a second: exact for audio, nominal for the rest.
        columns: Their names, or how many there are if not 7 joints, 3 of a torso or a hand, or 1 of anything else.
        side, hardware, units: As for `Arrays`.
    """

    def __init__(
        self,
        rate: float,
        columns: int | Sequence[str] | None = None,
        side: Side | None = None,
        hardware: str | None = None,
        units: str = "",
    ) -> None:
        super().__init__()
        self.rate, self.columns, self.side, self.hardware, self.units = rate, columns, side, hardware, units
        self.capacity = math.inf  # until someone is reading

    def open(self, stream: str) -> None:
        self.capacity = Feed.capacity
        columns = self.columns or WIDTHS.get(stream, 1)
        if stream == "audio":
            self.facts = sound_facts(round(self.rate), columns if isinstance(columns, int) else len(columns), None)
        else:
            self.facts = series_facts(stream, columns, self.rate, self.side, self.hardware, self.units)
        with self._room:
            for packet in self._packets:  # pushed before the stream was known
                self._check(packet.values, packet.stamps)

    def push(self, rows: ArrayLike, times: ArrayLike | None = None) -> None:
        """Add rows of shape (n, columns), with their times in seconds on any steady clock."""
        values = np.array(rows, float, ndmin=2)
        stamps = None if times is None else np.array(times, float, ndmin=1)
        if stamps is not None and (stamps.shape != values.shape[:1] or not np.isfinite(stamps).all()):
            raise WordbindError(f"{len(values)} rows need as many finite times")
        self._checked(values, stamps)

    def push_sound(self, samples: ArrayLike) -> None:
        """Add samples of shape (n,) or (n, channels): floats in -1 .. 1, or signed integers."""
        self._checked(as_sound(np.asarray(samples), self.rate).values, None)

    def _checked(self, values: np.ndarray, stamps: np.ndarray | None) -> None:
        if hasattr(self, "facts"):
            self._check(values, stamps)
        self.deliver(values, stamps)

    def _check(self, values: np.ndarray, stamps: np.ndarray | None) -> None:
        if values.shape[1:] != (len(self.facts.columns),):
            raise WordbindError(f"rows must have shape (n, {len(self.facts.columns)}), not {values.shape}")
        posed = values.any(axis=1)  # the session leaves out rows of zeros
        check_orientation(self.facts, values[posed], None if stamps is None else stamps[posed])

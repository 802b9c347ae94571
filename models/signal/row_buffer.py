"""The recent rows of a stream, addressed by their place in the whole stream."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass
class RowBuffer:
    """Holds rows `start` up to `end`, in the pieces that they came in, so that only what is read is ever copied.

    >>> buffer = RowBuffer()
    >>> buffer.append(np.arange(5), 10)
    >>> buffer.forget(12)
    >>> buffer.read(11, 14)
    array([2, 3])
    """

    start: int = 0
    end: int = 0
    pieces: list[NDArray[Any]] = field(default_factory=list)

    def append(self, rows: NDArray[Any], index: int) -> None:
        """Add rows that follow on from the last, the first of them being row `index`. They must never change."""
        if self.start == self.end:
            self.start, self.pieces = index, [rows]
        elif len(rows):
            self.pieces.append(rows)
        self.end = index + len(rows)

    def read(self, start: int, end: int) -> NDArray[Any]:
        """As much of this range as is held."""
        parts, first = [], self.end
        for piece in reversed(self.pieces):
            first -= len(piece)
            if first < end:
                parts.append(piece[max(start - first, 0) : end - first])
            if first <= start:
                break
        return np.concatenate(parts[::-1]) if len(parts) > 1 else (parts or [self.pieces[0][:0]])[0]

    def forget(self, before: int) -> None:
        while len(self.pieces) > 1 and self.start + len(self.pieces[0]) <= before:
            self.start += len(self.pieces.pop(0))
        dropped = min(max(before - self.start, 0), len(self.pieces[0]))
        self.start, self.pieces[0] = self.start + dropped, self.pieces[0][dropped:]

"""Each thing that was said, done or seen, with its signal."""

from __future__ import annotations

import os
import weakref
from collections.abc import Callable
from dataclasses import dataclass, field
from tempfile import TemporaryFile
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordbind.data.events import Segment, Symbol, Utterance
from wordbind.data.facts import Facts

Loader = Callable[[], NDArray[Any]]


class Signal(NamedTuple):
    """A take's raw rows, which `facts` describes. They are read when they are wanted, as are its features."""

    raw: Loader
    facts: Facts
    audible: bool
    features: Loader | None = None


@dataclass(eq=False)
class Take:
    """An event of a run. One that a loaded model remembers has no times, and one that was missed no confidence.

    Attributes:
        stream: The step whose symbols these are.
        given, symbol: What it was taken for at the time, and after every revision.
        number: As `wordbind repair` knows it.
        parts, recalled: For a concept, the takes that it joins, and each (stream, symbol) that it called to mind.
        sentence: The longer stretch in which it was found.
        problem: Why it is a mistake, or doubtful.
    """

    stream: str
    start: float | None = None
    end: float | None = None
    given: Symbol = None
    symbol: Symbol = None
    confidence: float | None = None
    number: int | None = None
    signal: Signal | None = None
    whole: bool = True
    parts: list[Take] = field(default_factory=list)
    recalled: list[tuple[str, Symbol]] = field(default_factory=list)
    sentence: Take | None = None
    label: str | None = None
    problem: str = ""


class Spool:
    """Keeps segments in a temporary file, so that a long session's sound is not held in memory."""

    def __init__(self) -> None:
        self._file = TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def keep(self, segment: Segment, facts: Facts) -> Signal:
        if isinstance(segment, Utterance):
            return Signal(self._write(segment.raw), facts, audible=True)
        return Signal(self._write(segment.raw), facts, audible=False, features=self._write(segment.features))

    def _write(self, rows: NDArray[Any]) -> Loader:
        place, shape = self._file.seek(0, os.SEEK_END), np.shape(rows)
        size = self._file.write(np.asarray(rows, np.float32).tobytes())

        def read() -> NDArray[Any]:
            self._file.seek(place)
            return np.frombuffer(self._file.read(size), np.float32).reshape(shape)

        return read

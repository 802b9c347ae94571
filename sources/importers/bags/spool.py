"""Decoding a bag is slow, so it is done once, and what comes of it waits on disk."""

import tempfile
import weakref
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

BATCH = 2048  # messages to an array


class Spool:
    """Arrays to read again any number of times, in the order of their appending."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._offsets: list[int] = []
        weakref.finalize(self, self._file.close)

    def append(self, array: ArrayLike) -> None:
        self._offsets.append(self._file.seek(0, 2))
        np.save(self._file, array, allow_pickle=False)

    def __iter__(self) -> Iterator[NDArray[Any]]:
        for offset in self._offsets:
            self._file.seek(offset)
            yield np.load(self._file)


def batches(items: Iterator[Any], size: int = BATCH) -> Iterator[list[Any]]:
    while batch := list(islice(items, size)):
        yield batch

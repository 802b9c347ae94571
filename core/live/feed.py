"""One live stream: readings that arrive on any thread, and wait in a bounded queue."""

from __future__ import annotations

import threading
import time
from collections import deque
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordbind.data.facts import Facts


class Packet(NamedTuple):
    """Rows, the last of which arrived at `arrival` on this computer's clock, and their `stamps` on the sender's."""

    arrival: float
    values: NDArray[Any]
    stamps: NDArray[np.float64] | None
    after_loss: bool


class Feed:
    """The base of every device. Its facts must be known once it is open.

    Attributes:
        capacity: Packets that may wait. Beyond it they are dropped, and the loss becomes a recorded gap.
    """

    facts: Facts
    capacity: float = 4096

    def __init__(self) -> None:
        self.ended = False
        self.patient = False  # whether to wait for room instead of dropping
        self._packets: deque[Packet] = deque()
        self._room = threading.Condition()
        self._lost = False

    def open(self, stream: str) -> None:
        """Start delivering, as this stream."""

    def close(self) -> None:
        """Stop delivering. A session ends once all its feeds are closed."""
        with self._room:
            self.ended = True
            self._room.notify_all()

    def deliver(self, values: NDArray[Any], stamps: NDArray[np.float64] | None = None) -> None:
        """Queue rows of shape (n, columns), which the caller will not change."""
        with self._room:
            if self.patient:
                self._room.wait_for(lambda: len(self._packets) < self.capacity or self.ended)
            if len(self._packets) >= self.capacity:
                self._lost = True
            elif len(values):
                self._packets.append(Packet(time.monotonic(), values, stamps, self._lost))
                self._lost = False

    def report_loss(self) -> None:
        """Something is missing between the last delivery and the next."""
        self._lost = True

    def drain(self) -> list[Packet]:
        with self._room:
            packets = list(self._packets)
            self._packets.clear()
            self._room.notify_all()
        return packets

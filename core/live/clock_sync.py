"""Placing live packets on one timeline, whatever their senders' clocks say.

A sound card's samples are the session's clock, so sound is never stretched or spliced. Other rows go from their
sender's clock to this computer's, and from there to the session's. Each step is an offset that is estimated all along.
"""

from __future__ import annotations

from collections import deque
from typing import Any

import numpy as np

from wordbind.data.blocks import Block, Sound, rows_before
from wordbind.data.facts import Facts
from wordbind.data.kinds import kind_of
from wordbind.errors import WordbindError
from wordbind.live.feed import Packet

MEMORY = 2.0  # seconds of packets from which an offset is estimated
OLDEST = 0.3  # seconds by which a row may be dated before its arrival
RESTART = 0.5  # seconds for which sound may keep arriving late before it is taken to have lost samples
HASTE = 3.0  # seconds that a feed may gain on the wall clock within MEMORY


class Offset:
    """How far this computer's clock is ahead of another.

    Delays only ever add to what a packet shows, so the least of the recent ones is the best estimate.
    """

    def __init__(self, value: float = 0.0) -> None:
        self.value = value
        self._candidates: deque[tuple[float, float]] = deque()
        self._gained = self._since = 0.0

    def observe(self, arrival: float, stamp: float, span: float) -> None:
        """A packet that covers `span` seconds, up to `stamp`, has arrived."""
        shown = arrival - stamp
        if arrival - self._since > MEMORY:
            self._gained, self._since = 0.0, arrival
        if self._candidates:
            self._gained += min(max(self.value - shown, 0.0), span)
        if self._gained > HASTE:
            raise WordbindError("a feed runs faster than real time; give Live wall_clock=False to trust its own times")
        while self._candidates and self._candidates[-1][1] >= shown:
            self._candidates.pop()
        self._candidates.append((arrival, shown))
        while self._candidates[0][0] < arrival - MEMORY:
            self._candidates.popleft()
        self.value = self._candidates[0][1]

    def reset(self) -> None:
        self._candidates.clear()


class Track:
    """One stream's place on the timeline.

    Attributes:
        clock: This computer's clock against the session's. None where feeds give the session's times themselves.
        reached: Everything before this time has been placed, or given up on.
        span: The seconds that its longest packet held. The next cannot be expected any sooner.
    """

    def __init__(self, stream: str, facts: Facts, clock: Offset | None) -> None:
        self.stream, self.facts, self.clock = stream, facts, clock
        self.reached = self.span = 0.0

    def place(self, packet: Packet) -> Block | None:
        """The part of a packet that is not too late."""
        raise NotImplementedError

    def skip(self, time: float) -> None:
        """Give up on whatever belongs before this time."""
        self.reached = max(self.reached, time)


class SoundTrack(Track):
    def __init__(self, stream: str, facts: Facts, clock: Offset | None) -> None:
        super().__init__(stream, facts, clock)
        self.next_sample: int | None = None if clock else 0
        self.late_since: float | None = None

    def place(self, packet: Packet) -> Sound | None:
        rate, count = self.facts.rate, len(packet.values)
        free = rows_before(self.reached, rate)
        hopeless = self.late_since is not None and packet.arrival - self.late_since > RESTART
        if self.clock and (self.next_sample is None or packet.after_loss or hopeless):
            by_arrival = round((packet.arrival - self.clock.value) * rate) - count
            # At least one sample is missing, or the loss would not show.
            self.next_sample = max(by_arrival, free + 1) if free else max(by_arrival, 0)
        assert self.next_sample is not None
        first, self.next_sample = self.next_sample, self.next_sample + count
        if self.next_sample <= free:
            self.late_since = packet.arrival if self.late_since is None else self.late_since
            return None
        self.late_since, self.reached = None, self.next_sample / rate
        if self.clock:
            self.clock.observe(packet.arrival, self.reached, count / rate)
        return Sound(values=packet.values[max(free - first, 0) :], rate=rate, index=max(first, free))


class SeriesTrack(Track):
    def __init__(self, stream: str, facts: Facts, clock: Offset | None) -> None:
        super().__init__(stream, facts, clock)
        self.sender = Offset()
        self.last_stamp = -np.inf

    def place(self, packet: Packet) -> Block | None:
        stamps = np.arange(len(packet.values)) / self.facts.rate if packet.stamps is None else packet.stamps
        if self.clock:
            stamps = stamps + (self._sent(packet) - self.clock.value - stamps[-1])
        elif packet.stamps is None:
            raise WordbindError(f"without the wall clock, {self.stream} must be pushed with its times")
        if stamps[-1] < 0:
            return None
        times = np.maximum.accumulate(np.maximum(stamps, self.reached))
        self.reached = float(times[-1])
        kind: Any = kind_of(self.stream, self.facts)
        block: Block = kind(times=times, values=packet.values)
        return block

    def _sent(self, packet: Packet) -> float:
        """When the last row was read, on this computer's clock."""
        if packet.stamps is None:
            return packet.arrival
        stamp = float(packet.stamps[-1])
        step, self.last_stamp = stamp - self.last_stamp, stamp
        if step < -OLDEST:  # the sender's clock was set back
            self.sender.reset()
        elif step <= 0:  # a stale stamp on a fresh reading
            return packet.arrival
        self.sender.observe(packet.arrival, stamp, stamp - float(packet.stamps[0]) + 1 / self.facts.rate)
        return max(stamp + self.sender.value, packet.arrival - OLDEST)

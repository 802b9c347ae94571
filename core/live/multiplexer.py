"""Live packets to ticks. Everything that depends on the wall clock is settled here, and becomes input."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from wordbind.data.blocks import Block, Series, Sound, rows_before
from wordbind.data.dropouts import Dropouts
from wordbind.data.events import Mark
from wordbind.data.facts import Facts
from wordbind.data.item import Item
from wordbind.data.kinds import kind_of
from wordbind.live.clock_sync import Offset, SeriesTrack, SoundTrack, Track
from wordbind.live.feed import Packet
from wordbind.runtime.source import Cutter, Tick

Monitor = Callable[[str, Item], object]

WAIT = 0.5  # seconds for which a stream may hold the others up, beyond the length of its packets
START_WAIT = 2.0  # the same, for its first packet
LOST_WAIT = 0.05  # the same, once it is lost
LONGEST_PACKET = 2.0  # seconds; YARP's sound comes in packets of 11,250 samples, 1.4 s at 8 kHz


class Multiplexer:
    """Call `take` with what has arrived, then `tick`.

    Args:
        began: When the session starts, on this computer's clock. None trusts the feeds' own times, and waits for ever.
        monitors: Each is shown each block and mark as soon as its time is settled.
    """

    def __init__(self, facts: Mapping[str, Facts], began: float | None, monitors: Sequence[Monitor] = ()) -> None:
        self.clock = None if began is None else Offset(began)
        self.monitors = monitors
        self.until = 0.0
        self.tracks: dict[str, Track] = {
            name: (SoundTrack if name == "audio" else SeriesTrack)(name, each, self.clock)
            for name, each in facts.items()
            if kind_of(name) is not Mark
        }
        self.lost_since: dict[str, float] = {}
        self._pending: dict[str, deque[Any]] = {name: deque() for name in facts}
        self._cutters = {name: Cutter(name, facts[name], partial(_oldest, self._pending[name])) for name in facts}
        self._dropouts = {name: Dropouts(facts[name], live=True) for name in self.tracks}
        self._samples = 0
        self._last_marks = dict.fromkeys(facts, 0.0)
        self._demonstrating = False

    def session_time(self, moment: float) -> float:
        return max(self.until, moment - self.clock.value) if self.clock else self.until

    def take(self, stream: str, packets: Iterable[Packet]) -> None:
        if stream == "episodes":
            self._press(packets)
            return
        track, blocks = self.tracks[stream], list[Any]()
        for packet in packets:
            before = self.lost_since.get(stream, track.reached)
            if (block := track.place(packet)) is None:
                continue
            track.span = max(track.span, min(len(packet.values) / track.facts.rate, LONGEST_PACKET))
            if self.lost_since.pop(stream, None) is not None or (packet.after_loss and before):
                self.mark("gap", stream, before, float(block.timeline()[0]))
            if isinstance(block, Sound):
                blocks += self._missing_sound(block.index)
                self._samples += len(block.values)
            blocks.append(block)
        if blocks and isinstance(blocks[0], Series):
            blocks = self._without_dropouts(stream, type(blocks[0]).join(blocks))
        self._settle_blocks(stream, blocks)

    def mark(self, kind: str, detail: str, start: float, end: float, stream: str = "marks") -> None:
        self._last_marks[stream] = decided = max(end, self.until, self._last_marks[stream])
        self._settle(stream, Mark(start=start, end=end, decided=decided, kind=kind, detail=detail))

    def tick(self, moment: float, ended: Iterable[str] = (), limit: float = math.inf) -> Tick:
        """Go as far as every stream has got, but wait for none too long, nor for those that have ended."""
        going = {name: track for name, track in self.tracks.items() if name not in ended}
        furthest = max(track.reached for track in self.tracks.values())
        # A series' newest row lies at the time that it has reached, so the end of all comes just after.
        until = min((self._due(track, moment) for track in going.values()), default=furthest + 1e-4)
        self.until = until = max(self.until, min(until, limit))
        for name, track in self.tracks.items():
            if track.reached < until:
                if name in going and name not in self.lost_since:
                    self.lost_since[name] = track.reached
                    self.mark("lost", name, track.reached, track.reached)
                track.skip(until)
                if isinstance(track, SoundTrack):
                    self._settle_blocks(name, self._missing_sound(rows_before(until, track.facts.rate)))
        return Tick(until, {name: cutter.take(until) for name, cutter in self._cutters.items()})

    def _press(self, packets: Iterable[Packet]) -> None:
        """A button speaks only when it changes, so nothing waits for it."""
        for packet in packets:
            for row, down in enumerate((np.nan_to_num(packet.values) != 0).any(axis=1)):
                if down != self._demonstrating:
                    self._demonstrating = bool(down)
                    stamps = None if self.clock else packet.stamps
                    time = self.session_time(packet.arrival) if stamps is None else float(stamps[row])
                    self.mark("began" if down else "ended", "", time, time, "episodes")

    def _without_dropouts(self, stream: str, block: Series) -> list[Series]:
        dropouts = self._dropouts[stream]
        before, block = dropouts.count, dropouts.remove(block)
        if dropouts.count and not before:
            self.mark("zeros", stream, self.until, self.until)
        return [block] if len(block.times) else []

    def _due(self, track: Track, moment: float) -> float:
        wait = LOST_WAIT if track.stream in self.lost_since else WAIT + track.span if track.reached else START_WAIT
        return max(track.reached, self.session_time(moment) - wait)

    def _missing_sound(self, until_sample: int) -> list[Sound]:
        facts, first = self.tracks["audio"].facts, self._samples
        self._samples = max(first, until_sample)
        missing = np.broadcast_to(np.float32("nan"), (self._samples - first, len(facts.columns)))
        return [Sound(values=missing, rate=facts.rate, index=first)] if len(missing) else []

    def _settle_blocks(self, stream: str, blocks: Sequence[Block]) -> None:
        if blocks:
            self._settle(stream, type(blocks[0]).join(blocks))

    def _settle(self, stream: str, item: Item) -> None:
        self._pending[stream].append(item)
        for monitor in self.monitors:
            monitor(stream, item)


def _oldest(items: deque[Any]) -> Any:
    return items.popleft() if items else None

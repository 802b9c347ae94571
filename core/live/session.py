"""Devices as a source.

Devices fill their queues on their own threads. A capture thread merges those into ticks, and has them recorded. The
pipeline takes the ticks on the caller's thread, so however slow a step or a sink is, capture goes on.
"""

from __future__ import annotations

import logging
import math
import queue
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress

from wordbind.data.events import Mark
from wordbind.data.facts import Facts
from wordbind.data.kinds import check_name, kind_of
from wordbind.errors import WordbindError
from wordbind.live.feed import Feed
from wordbind.live.health import Health
from wordbind.live.multiplexer import Monitor, Multiplexer
from wordbind.runtime.source import Source, Tick

LOG = logging.getLogger("wordbind")
ENDINGS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")]


class Live(Source):
    """A session on devices, until `seconds` have passed, `stop` is called, Ctrl-C is pressed or all feeds are closed.

    Args:
        feeds: A device for each stream, by the stream's name. That of `episodes` is a button, which gives 0 except
            during a demonstration.
        warn: Is told of gaps, and of a muted or clipping microphone.
        wall_clock: False takes pushed times as the session's own, for a simulator that does not run in real time.

    Attributes:
        monitors: Each is shown every block and mark on the capture thread, before the pipeline sees it.
    """

    chunk = 0.03
    backlog = 4000  # ticks that may wait for the pipeline; after that the devices' queues fill

    def __init__(
        self,
        feeds: Mapping[str, Feed],
        seconds: float | None = None,
        warn: Callable[[str], object] = LOG.warning,
        wall_clock: bool = True,
    ) -> None:
        for stream, feed in feeds.items():
            check_name(stream)
            if not isinstance(feed, Feed):
                raise WordbindError(
                    f"'{stream}' is no option, so it takes a device, such as Microphone() or Pushed(), not {feed!r}"
                )
            feed.patient = not wall_clock
        if "marks" in feeds or not feeds.keys() - {"episodes"}:
            raise WordbindError("a session needs a device that gives rows, and makes its own marks")
        self.feeds, self.warn, self.wall_clock = dict(feeds), warn, wall_clock
        self.streams = [*feeds, "marks"]
        self.end = math.inf if seconds is None else seconds
        self.monitors: list[Monitor] = []
        self.reached = 0.0
        self.stopping = threading.Event()
        self._marks: deque[tuple[float, str, str]] = deque()
        self._multiplexer: Multiplexer | None = None

    def stop(self) -> None:
        """End the session cleanly. Any thread may call this."""
        self.stopping.set()

    def now(self) -> float:
        """The session's time, which is a little ahead of the input that has been `reached`."""
        return self._multiplexer.session_time(time.monotonic()) if self._multiplexer else 0.0

    def mark(self, kind: str, detail: str = "") -> None:
        """Put a mark on the timeline now. Any thread may call this."""
        self._marks.append((time.monotonic(), kind, detail))

    @contextmanager
    def opened(self) -> Iterator[None]:
        if self.reached:
            raise WordbindError("a Live session runs once; make a new one")
        with ExitStack() as stack:
            for stream, feed in self.feeds.items():
                stack.callback(feed.close)
                feed.open(stream)
                if feed.ended and self.wall_clock:
                    raise WordbindError(f"{stream} ended before the session began; give Live wall_clock=False")
            self.facts = {name: Facts() if kind_of(name) is Mark else self.feeds[name].facts for name in self.streams}
            if threading.current_thread() is threading.main_thread():
                for ending in ENDINGS:
                    stack.callback(signal.signal, ending, signal.signal(ending, self._on_signal))
            yield

    def ticks(self, streams: Collection[str], sizes: Iterable[float]) -> Generator[Tick, None, None]:
        ticks: queue.Queue[Tick | None] = queue.Queue(self.backlog)
        with ThreadPoolExecutor(1, "capture") as thread:
            capture = thread.submit(self._capture, iter(sizes), ticks)
            capture.add_done_callback(lambda _: ticks.put(None))
            tick: Tick | bool | None = True
            try:
                while tick := ticks.get():
                    yield tick
            finally:
                self.stop()
                while tick:  # the capture thread may be waiting for room
                    with suppress(queue.Empty):
                        tick = ticks.get(timeout=0.1)
            capture.result()

    def _capture(self, sizes: Iterator[float], ticks: queue.Queue[Tick | None]) -> None:
        began = time.monotonic()
        multiplexer = Multiplexer(self.facts, began if self.wall_clock else None, [*self.monitors, Health(self.warn)])
        self._multiplexer = multiplexer
        while True:
            stopped = self.stopping.wait(next(sizes))
            moment = time.monotonic()
            ended = [stream for stream, feed in self.feeds.items() if feed.ended or stopped]
            for stream, feed in self.feeds.items():
                multiplexer.take(stream, (p for p in feed.drain() if p.arrival >= began or not self.wall_clock))
            while self._marks:
                when, kind, detail = self._marks.popleft()
                at = multiplexer.session_time(when)
                multiplexer.mark(kind, detail, at, at)
            tick = multiplexer.tick(moment, ended, self.end)
            self.reached = tick.until
            ticks.put(tick)
            if multiplexer.tracks.keys() <= set(ended) or tick.until >= self.end:
                return

    def _on_signal(self, number: int, _: object) -> None:
        if self.stopping.is_set() and number == signal.SIGINT:
            raise KeyboardInterrupt
        self.stop()

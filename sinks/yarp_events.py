"""Events for other YARP modules."""

import logging
import queue
import threading
from collections.abc import Collection, Mapping
from typing import Any

from wordbind.backends.yarp.network import network
from wordbind.data.events import Event
from wordbind.data.item import Item
from wordbind.data.port import Port
from wordbind.errors import WordbindError
from wordbind.runtime.sink import Sink

BACKLOG = 1000
LINGER = 2.0  # seconds to wait at the end for a reader that has fallen behind


class YarpEvents(Sink):
    """Publish each event on a port, as a Bottle of pairs: `(stream word) (start 1.2) (end 1.8) ... (symbol 3)`.

    A field that is null is left out, so `find("symbol").isNull()` is true of something unknown.
    """

    def __init__(self, name: str = "/wordbind/events:o", streams: Collection[str] | None = None) -> None:
        self.name, self.streams = name, streams

    def open(self, ports: Mapping[str, Port]) -> None:
        self.ports, self._port = ports, network().BufferedPortBottle()
        if not self._port.open(self.name):
            raise WordbindError(f"the YARP port {self.name} cannot be opened; its name must start with / and be free")
        self._waiting: queue.SimpleQueue[Mapping[str, Any] | None] = queue.SimpleQueue()
        self._sender = threading.Thread(target=self._send, daemon=True)
        self._sender.start()

    def write(self, stream: str, item: Item) -> None:
        if not isinstance(item, Event):
            return
        if self._waiting.qsize() < BACKLOG:
            self._waiting.put({"stream": stream} | item.record(self.ports[stream].facts))
        else:
            logging.getLogger("wordbind").warning("a reader of %s is not keeping up; an event was dropped", self.name)

    def close(self) -> None:
        self._waiting.put(None)
        self._sender.join(LINGER)
        self._port.interrupt()
        self._port.close()

    def _send(self) -> None:
        """A strict write waits for the slowest reader, so it has a thread of its own."""
        for fields in iter(self._waiting.get, None):
            bottle = self._port.prepare()
            bottle.clear()
            for name, value in fields.items():
                if value is not None:
                    pair = bottle.addList()
                    pair.addString(name)
                    add = (
                        pair.addString
                        if isinstance(value, str)
                        else pair.addFloat64
                        if isinstance(value, float)
                        else pair.addInt32
                    )
                    add(value)
            self._port.writeStrict()
            self._port.waitForWrite()

"""Events for other programs."""

import json
import sys
from collections.abc import Collection, Mapping
from typing import Any, TextIO

from wordbind.data.events import Event
from wordbind.data.item import Item
from wordbind.data.port import Port
from wordbind.runtime.sink import Sink

_encode = json.JSONEncoder(default=lambda number: number.item()).encode


class JsonLines(Sink):
    """Write one JSON object an event to an open text file, or to standard output. Blocks are passed over."""

    def __init__(self, file: TextIO | None = None, streams: Collection[str] | None = None) -> None:
        self.file, self.streams = file or sys.stdout, streams

    def open(self, ports: Mapping[str, Port]) -> None:
        self.ports, self._lines = ports, list[str]()

    def write(self, stream: str, item: Item) -> None:
        if isinstance(item, Event):
            self._lines.append(as_json(stream, item, self.ports[stream]) + "\n")

    def advance(self, until: float) -> None:
        self._flush()

    def close(self) -> None:
        self._flush()

    def _flush(self) -> None:
        text, self._lines = "".join(self._lines), []
        if text:
            self.file.write(text)
            self.file.flush()


def as_json(stream: str, event: Event, port: Port) -> str:
    line: dict[str, Any] = dict.fromkeys(["stream", "start", "end", "decided", "symbol"])
    return _encode(line | event.record(port.facts) | {"stream": stream})

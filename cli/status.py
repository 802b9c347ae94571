"""The status line of a live session: the clock, input levels and which gates are open."""

import math
import shutil
import sys
import threading
from collections.abc import Callable, Mapping

import click
import numpy as np

from wordbind import Sink
from wordbind.data.blocks import Block, Sound
from wordbind.data.events import Mark, Segment
from wordbind.data.facts import Facts
from wordbind.data.item import Item
from wordbind.data.kinds import kind_of
from wordbind.data.notices import Underway
from wordbind.data.port import Port
from wordbind.runtime.run import Run
from wordbind.runtime.source import Source

REFRESH = 0.2  # seconds
METER = 10  # cells, over 60 dB


class Status(Sink):
    """Keeps one line at the foot of a terminal. Whatever else is printed must go through `show` or `warn`."""

    def __init__(self, greeting: str, note: Callable[[Mapping[str, Facts]], str | None]) -> None:
        self.greeting, self.note = greeting, note
        self.drawing = sys.stderr.isatty()
        self.lock = threading.Lock()
        self.drawn_at = 0.0

    def attach(self, run: Run, source: Source) -> None:
        if note := self.note(source.facts):
            self.tell(f"note: {note}")
        steps = run.pipeline.graph.steps
        self.inputs = [stream for stream in run.inputs if issubclass(kind_of(stream), Block)]
        self.gates = {
            name: False
            for name in run.operators
            if issubclass(steps[name].sources[0].kind, Block) and issubclass(steps[name].kind, Segment)
        }
        self.streams = [*self.inputs, Underway.stream] if self.drawing else []
        if "episodes" in run.inputs:
            self.streams = [*self.streams, "episodes"]

    def open(self, ports: Mapping[str, Port]) -> None:
        self.ports = ports
        self.recent: dict[str, list[Block]] = {stream: [] for stream in self.inputs}
        self.tell(self.greeting)

    def write(self, stream: str, item: Item) -> None:
        if isinstance(item, Block):
            self.recent[stream].append(item)
        elif isinstance(item, Mark):
            self.tell(f"the demonstration {item.kind} at {item.start:.1f} s")
        elif isinstance(item, Underway) and item.step in self.gates:
            self.gates[item.step] = item.since < math.inf

    def advance(self, until: float) -> None:
        if self.drawing and until - self.drawn_at >= REFRESH:
            self.drawn_at = until
            levels = [f"{stream} {self._level(stream)}" for stream in self.inputs]
            gates = [f"{name} {'OPEN' if is_open else 'shut'}" for name, is_open in self.gates.items()]
            self._draw("  ".join([f"{int(until) // 60}:{int(until) % 60:02}", *levels, *gates]))

    def close(self) -> None:
        self._draw("")

    def show(self, text: str, err: bool = False) -> None:
        self._draw("")
        click.echo(text, err=err)

    def tell(self, text: str) -> None:
        self.show(text, err=True)

    def warn(self, text: str) -> None:
        self.tell(f"warning: {text}")

    def _level(self, stream: str) -> str:
        blocks, self.recent[stream] = self.recent[stream], []
        values = np.concatenate([block.values for block in blocks])
        if not len(values) or not np.isfinite(values).any():
            return "lost"
        if isinstance(blocks[0], Sound):
            decibels = 20 * math.log10(max(np.nanmax(np.abs(values)), 1e-4))
            return f"[{'#' * round(METER * (1 + decibels / 60)):<{METER}}] {decibels:3.0f} dB"
        facts = self.ports[stream].facts
        if stream == "touch":
            return f"{facts.columns[np.nanargmax(values[-1])]} {values[-1].max():.3g}" if values[-1].any() else "-"
        return (
            f"{np.nanmax(np.abs(values[-1] - values[0])) / REFRESH:4.{2 if facts.units == 'm' else 0}f} {facts.units}/s"
        )

    def _draw(self, line: str) -> None:
        if self.drawing:
            with self.lock:
                click.echo(f"\r\x1b[K{line[: shutil.get_terminal_size().columns - 1]}", err=True, nl=False)

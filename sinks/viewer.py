"""A run in Rerun: signals, gates, the hand's path and the events on one timeline."""

from __future__ import annotations

import math
import os
import shutil
import sys
import sysconfig
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import numpy as np

from wordbind.data.blocks import Block, Hand, Series, Sound
from wordbind.data.events import Event, Mark, Segment, Token
from wordbind.data.facts import POSITION
from wordbind.data.item import Item
from wordbind.data.notices import Notice, Remark, Revision
from wordbind.data.port import Port
from wordbind.display.text import called
from wordbind.errors import WordbindError, require_extra
from wordbind.files import StrPath, atomically, require_suffix
from wordbind.models.arrays import Floats
from wordbind.runtime.run import Run
from wordbind.runtime.sink import Sink
from wordbind.runtime.source import Source
from wordbind.sinks.console import describe

TIMELINE = "time"
INTERVAL = 0.1  # seconds of data that are sent at once
ENVELOPE = 0.01  # seconds of sound to a peak
LINES = 24  # columns; of more, such as an embedding's, the norm is drawn, which is 0 where nothing is there
AXES = 0.05  # metres, of the hand's frame
TRAIL, SPAN = 3.0, 20.0  # seconds in sight, of the hand's path and of the plots


class Viewer(Sink):
    """Show a run in a Rerun window as it goes, or write it to an .rrd file to open later. It needs the `view` extra."""

    def __init__(self, path: StrPath | None = None) -> None:
        self.path = None if path is None else require_suffix(path, ".rrd")
        self._rr = require_extra("rerun", "view")
        if self.path is None:
            self._open_window()  # now, for a device that is open would have to wait for it

    def attach(self, run: Run, source: Source) -> None:
        self._title, self._sent = run.pipeline.name, -math.inf
        self._waiting: dict[str, list[Any]] = defaultdict(list)
        self._gates = [name for name, step in run.operators.items() if _cuts(step.signature())]
        for gate in self._gates:
            run.operators[gate].onlookers.append(partial(self._hold, f"levels/{gate}"))
        shown = (Hand, Token, Revision, Remark)
        steps = [name for name, port in run.ports.items() if name in self._gates or issubclass(port.kind, shown)]
        self.streams = [*run.inputs, *steps]

    def open(self, ports: Mapping[str, Port]) -> None:
        self._ports, self._closing = ports, ExitStack()
        self._parts = {stream: _parts(stream, port) for stream, port in ports.items()}
        self._log = self._rr.RecordingStream("wordbind")
        if self.path:
            with ExitStack() as files, self._writing():
                self._log.save(files.enter_context(atomically(self.path)))
                self._closing = files.pop_all()
        else:
            self._log.connect_grpc()
        self._closing.callback(self._log.disconnect)
        self._log.send_recording_name(self._title)
        self._log.send_blueprint(self._layout())
        self._log.log("hand", self._rr.ViewCoordinates.RIGHT_HAND_Z_UP, static=True)
        for stream, port in ports.items():
            for entity, place in self._parts[stream].items():
                names = np.array(port.facts.columns)[place].tolist()
                if entity.startswith("signals/") and issubclass(port.kind, Series):
                    lines = self._rr.SeriesLines(names=names if len(names) <= LINES else ["norm"])
                    self._log.log(entity, lines, static=True)
                elif entity.endswith("/axes"):
                    self._log.log(entity, self._rr.TransformAxes3D(AXES), static=True)
        for gate in self._gates:
            lines = self._rr.SeriesLines(names=["level", "threshold"], colors=[(150, 190, 240), (230, 90, 110)])
            self._log.log(f"levels/{gate}", lines, static=True)

    def write(self, stream: str, item: Item) -> None:
        if isinstance(item, Event):
            self._show(stream, item)
        elif isinstance(item, Block):
            for entity, place in self._parts[stream].items():
                self._hold(entity, item.but(values=item.values[:, place]))

    def advance(self, until: float) -> None:
        if until >= self._sent + INTERVAL:
            self._sent = until
            self._send()

    def close(self) -> None:
        with self._closing:
            self._send()
            if self.path:
                with self._writing():
                    self._log.flush()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except RuntimeError as error:
            raise WordbindError(f"{self.path} could not be written: {str(error).splitlines()[0]}") from error

    def _open_window(self) -> None:
        advice = "write a file with --rrd FILE.rrd instead"
        if sys.platform == "linux" and not any(map(os.environ.get, ["DISPLAY", "WAYLAND_DISPLAY"])):
            raise WordbindError(f"there is no display for the viewer; {advice}")
        program = shutil.which("rerun", path=sysconfig.get_path("scripts"))  # the environment need not be on PATH
        try:
            self._rr.spawn(
                connect=False,
                hide_welcome_screen=True,
                executable_path=program,
                recording=self._rr.RecordingStream("wordbind"),
            )
        except RuntimeError as error:
            raise WordbindError(f"the viewer did not start: {str(error).splitlines()[0]}; {advice}") from error

    def _hold(self, entity: str, block: Block) -> None:
        if len(block.values):
            self._waiting[entity].append(block)

    def _send(self) -> None:
        rr = self._rr
        while self._waiting:
            entity, blocks = self._waiting.popitem()
            block = type(blocks[0]).join(blocks)
            block = _envelope(block) if isinstance(block, Sound) else block
            if block.values.shape[1] > LINES:
                block = block.but(values=np.linalg.norm(np.nan_to_num(block.values), axis=1, keepdims=True))
            known = np.isfinite(block.values).all(axis=1)
            values, times = block.values[known], rr.TimeColumn(TIMELINE, duration=block.times[known])
            if len(values):
                self._log.send_columns(entity, [times], self._columns(entity, values))

    def _columns(self, entity: str, values: Floats) -> Any:
        if not entity.startswith("hand/"):
            return self._rr.Scalars.columns(scalars=values)
        if entity.endswith("/axes"):
            position, orientation = np.hsplit(values, [len(POSITION.columns)])
            return self._rr.Transform3D.columns(translation=position, quaternion=orientation)
        return self._rr.Points3D.columns(positions=values)

    def _show(self, stream: str, event: Event) -> None:
        """A line of the log when it was decided, and a bar for as long as it lasted."""
        if not isinstance(event, Segment):
            self._at(
                event.decided, f"log/{stream}", self._rr.TextLog(describe(stream, event, self._ports[stream].facts))
            )
        if not isinstance(event, Notice):
            self._at(event.start, f"events/{stream}", self._rr.StateChange(state=_state(event)))
            self._at(event.end, f"events/{stream}", self._rr.StateChange(state=[]))

    def _at(self, time: float, entity: str, content: object) -> None:
        self._log.set_time(TIMELINE, duration=time)
        self._log.log(entity, content)

    def _layout(self) -> Any:
        views, since = self._rr.blueprint, self._rr.TimeRangeBoundary.cursor_relative
        axis = views.TimeAxis(view_range=self._rr.TimeRange(since(seconds=-SPAN), since(seconds=SPAN / 10)))
        entities = [entity for parts in self._parts.values() for entity in parts]
        plots = [entity for entity in entities if entity.startswith("signals/")]
        plots += [f"levels/{gate}" for gate in self._gates]
        left = [views.TimeSeriesView(origin=plot, name=plot.partition("/")[2], axis_x=axis) for plot in plots]
        right = [views.TextLogView(origin="log", name="log")]
        if any(entity.startswith("hand/") for entity in entities):
            trail = views.VisibleTimeRange(TIMELINE, start=since(seconds=-TRAIL), end=since())
            right.insert(0, views.Spatial3DView(origin="hand", name="hand", time_ranges=trail))
        events = views.StateTimelineView(origin="events", name="events", time_view=axis)
        panels = views.Vertical(*left, events, row_shares=[1] * len(left) + [2]), views.Vertical(*right)
        layout = views.Horizontal(*panels, column_shares=[3, 2])
        return views.Blueprint(layout, views.TimePanel(timeline=TIMELINE, state="collapsed"), collapse_panels=True)


def _parts(stream: str, port: Port) -> dict[str, Any]:
    """Where a stream of blocks is drawn, and which of its columns go there."""
    if not issubclass(port.kind, Block):
        return {}
    position, orientation, gripper = map(port.facts.group, ("position", "orientation", "gripper"))
    if not issubclass(port.kind, Hand) or (port.facts.groups and not position):
        return {f"signals/{stream}": slice(None)}
    parts: dict[str, Any] = {f"hand/{stream}": position or slice(len(POSITION.columns))}
    if position and orientation:
        parts[f"hand/{stream}/axes"] = np.r_[position, orientation]
    return parts | ({f"signals/{stream}_gripper": gripper} if gripper else {})


def _cuts(signature: tuple[Any, ...]) -> bool:
    """Whether a step turns blocks into segments."""
    taken, *_, given = (kind if isinstance(kind, type) else Item for kind in signature)
    return issubclass(taken, Block) and issubclass(given, Segment)


def _envelope(sound: Sound) -> Series:
    starts = np.arange(0, len(sound.values), round(ENVELOPE * sound.rate))
    peaks = np.fmax.reduceat(np.abs(sound.values), starts)
    return Series(times=(sound.index + starts) / sound.rate, values=peaks)


def _state(event: Event) -> str:
    if isinstance(event, Token):
        return event.name or called(event.symbol)
    return f"{event.kind} {event.detail}".strip() if isinstance(event, Mark) else "segment"

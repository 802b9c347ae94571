"""Streams from YARP ports."""

import re
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from typing import Any

import numpy as np

from wordbind.backends.yarp.arm import icub_side
from wordbind.backends.yarp.board import Board, prefix
from wordbind.backends.yarp.network import local_name, network
from wordbind.data.facts import Facts, Side
from wordbind.errors import WordbindError
from wordbind.models.arrays import Floats
from wordbind.models.robots.rotations import from_axis_angle
from wordbind.sources.devices.device import Device
from wordbind.sources.streams import is_icub_arm, series_facts, side_of, sound_facts
from wordbind.storage.format import FULL_SCALE

FIRST_MESSAGE = 5.0  # seconds to wait for it
NOMINAL_RATE = 100.0


class _Port(Device):
    """Reads every message of a port, with the sender's stamp."""

    reader = "BufferedPortBottle"
    suffixes: tuple[str, ...] = ()
    streams: tuple[str, ...] = ()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name.rstrip("/")
        self._port: Any = None

    def describe(self, message: Any) -> Facts:
        raise NotImplementedError

    def receive(self, messages: Any) -> None:
        """Deliver some (message, stamp), each of which is valid only until the next is read."""
        raise NotImplementedError

    def connect(self) -> None:
        if self.streams and self.stream not in self.streams:
            raise WordbindError(f"{type(self).__name__} gives {' or '.join(self.streams)}, not {self.stream}")
        yarp = network()
        self._port, self._stamp = getattr(yarp, self.reader)(), yarp.Stamp()
        self._port.setStrict(True)  # or only the newest message would be kept
        names = [*(self.name + suffix for suffix in self.suffixes), self.name]
        opened = self._port.open(local_name(f"{self.stream}:i"))
        if not (opened and any(yarp.Network.connect(name, self._port.getName(), "tcp", True) for name in names)):
            raise WordbindError(f"there is no YARP port {' or '.join(names)}; `yarp name list` shows what there is")
        facts = self.describe(self._first_message())
        if getattr(self, "facts", facts) != facts:
            raise WordbindError(f"{self.name} has come back with other data")
        self.facts = facts

    def _first_message(self) -> Any:
        deadline = time.monotonic() + FIRST_MESSAGE
        while (message := self._port.read(False)) is None:
            if time.monotonic() > deadline or self._closing.wait(0.01):
                raise WordbindError(f"{self.name} is connected but sends nothing; is its device running and started?")
        return message

    def poll(self) -> bool:
        self.receive(self._messages())
        return bool(self._port.getInputCount())

    def disconnect(self) -> None:
        if self._port:
            self._port.close()
            self._port = None

    def _messages(self) -> Any:
        # A blocking read holds Python's lock in some builds of the bindings, and freezes every thread.
        while (message := self._port.read(False)) is not None:
            yield message, self._stamp if self._port.getEnvelope(self._stamp) and self._stamp.isValid() else None


class _Numbers(_Port):
    """A port whose messages start with some numbers, or with a list of them."""

    def receive(self, messages: Any) -> None:
        width, rows, stamps = len(self.facts.columns), [], []
        for message, stamp in messages:
            if len(numbers := _numbers(message)) >= width:
                rows.append(numbers[:width])
                stamps.append(stamp.getTime() if stamp else np.nan)
        if rows:
            self.deliver(np.array(rows), np.array(stamps) if np.isfinite(stamps).all() else None)


class YarpJoints(_Numbers):
    """An arm's or the torso's angles: `YarpJoints("/icub/right_arm")` reads its `state:o`, or its `stateExt:o`.

    They are an iCub's if `hardware` is given or the board's axis names say so, or, without such names, its port's does.

    Args:
        side: Which arm. None takes it from those names.
        hardware: The iCub's version. An iCub is otherwise taken for version 2.
    """

    suffixes = ("/state:o", "/stateExt:o")
    streams = ("joints", "torso")

    def __init__(self, name: str, side: Side | None = None, hardware: str | None = None) -> None:
        super().__init__(name)
        if side and side_of(name) not in (None, side):
            raise WordbindError(f"{name} is not a {side} arm")
        self.side, self.hardware = side or side_of(name), hardware

    def describe(self, message: Any) -> Facts:
        width = len(_numbers(message))
        if self.stream == "torso":
            return series_facts("torso", width, NOMINAL_RATE, hardware=self.hardware or "2")
        axes = self._axes()
        if (side := icub_side(axes)) and self.side not in (None, side):
            raise WordbindError(f"{self.name} is not a {self.side} arm: its axes are {', '.join(axes[:2])}, ...")
        if self.hardware or side or (is_icub_arm(self.name) and not axes):
            return series_facts("joints", width, NOMINAL_RATE, side or self.side or "right", self.hardware or "2")
        return series_facts("joints", axes if len(axes) == width else width, NOMINAL_RATE, self.side, units="deg")

    def _axes(self) -> list[str]:
        """Their names, if a control board is behind the port and has more to say than their numbers."""
        if network().Network.exists(f"{prefix(self.name)}/rpc:i", True):
            with suppress(WordbindError), closing(Board(self.name)) as board:
                return [] if all(re.fullmatch(r"|unknown|joint_?\d+", axis) for axis in board.axes) else board.axes
        return []


class YarpHand(_Numbers):
    """The palm's pose from a Cartesian controller: `YarpHand("/icub/cartesianController/right_arm")`."""

    suffixes = ("/state:o",)
    streams = ("hand",)

    def describe(self, message: Any) -> Facts:
        width = len(_numbers(message))
        return series_facts("hand", width if width == 7 else min(3, width), NOMINAL_RATE, side_of(self.name), None)

    def deliver(self, values: Floats, stamps: Floats | None = None) -> None:
        if turned := self.facts.group("orientation"):  # it comes as an axis and an angle
            values[:, turned] = from_axis_angle(*np.split(values[:, turned], [3], axis=1))
        super().deliver(values, stamps)


class YarpStream(_Numbers):
    """Any port that streams numbers, as a stream of any name: `run(force=YarpStream("/icub/right_arm/analog:o"))`.

    Args:
        columns: Names for its first numbers. Without them all are taken, and numbered.
    """

    def __init__(self, name: str, columns: Sequence[str] = ()) -> None:
        super().__init__(name)
        self.columns = tuple(columns)

    def describe(self, message: Any) -> Facts:
        if self.stream == "audio":
            raise WordbindError(f"{self.name} is read as numbers; sound comes from YarpSound, or --mic")
        width = len(_numbers(message))
        if width < max(1, len(self.columns)):
            raise WordbindError(f"{self.name} sends {width} numbers a message, too few for {len(self.columns) or 1}")
        return series_facts(self.stream, self.columns or width, NOMINAL_RATE)


class YarpTouch(YarpStream):
    """The same as `touch`, whose columns are `sensors`."""

    streams = ("touch",)

    def __init__(self, name: str, sensors: Sequence[str] = ()) -> None:
        super().__init__(name, sensors)


class YarpButton(_Numbers):
    """As `episodes`: a port whose first number is 0 except during a demonstration. It may send only when it changes."""

    streams = ("episodes",)

    def _first_message(self) -> None:
        return None

    def describe(self, message: Any) -> Facts:
        return Facts(columns=("button",))


class YarpSound(_Port):
    """Sound from a port, such as an audio recorder's: `YarpSound("/mic")` reads `/mic/audio:o`."""

    reader = "BufferedPortSound"
    suffixes = ("/audio:o",)
    streams = ("audio",)

    def describe(self, message: Any) -> Facts:
        self._count: int | None = None
        return sound_facts(message.getFrequency(), message.getChannels(), 16)

    def receive(self, messages: Any) -> None:
        for sound, stamp in messages:
            before, self._count = self._count, stamp.getCount() if stamp else None
            if before is not None and self._count is not None and self._count > before + 1:
                self.report_loss()
            samples = np.array(sound.sound2VecInterleaved(), np.float32)
            self.deliver(samples.reshape(-1, len(self.facts.columns)) / FULL_SCALE)


def _numbers(bottle: Any) -> list[float]:
    """The leading numbers. One call for the text is far quicker than one for each value."""
    numbers = []
    for word in (bottle.get(0).asList() or bottle).toString().split():
        try:
            numbers.append(float(word))
        except ValueError:
            break
    return numbers

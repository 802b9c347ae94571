"""Keys as touch sensors."""

import os
import select
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager

import numpy as np

from wordbind.data.facts import Facts
from wordbind.errors import WordbindError
from wordbind.sources.devices.device import Device

COMMANDS = {"w": "forward", "s": "back", "a": "left", "d": "right", "e": "straight", " ": "stop"}
STDIN = 0
PUSH = 0.6  # seconds that a key counts as held; a terminal does not say when it is let go


@contextmanager
def keys() -> Iterator[Callable[[], str]]:
    """Give a function that returns what was typed since its last call, without waiting for Enter."""
    import termios
    import tty

    def typed() -> str:
        waiting = select.select([STDIN], [], [], 0)[0]
        return os.read(STDIN, 256).decode(errors="ignore") if waiting else ""

    with ExitStack() as stack:
        if os.isatty(STDIN):
            stack.callback(termios.tcsetattr, STDIN, termios.TCSAFLUSH, termios.tcgetattr(STDIN))
            tty.setcbreak(STDIN)
        yield typed


class Keyboard(Device):
    """The terminal's keys as `touch`: a key gives 1 in its sensor's column for a moment, or for as long as it repeats.

    Args:
        sensors: The name of each key's sensor.
    """

    def __init__(self, sensors: Mapping[str, str] = COMMANDS) -> None:
        super().__init__()
        if not sensors or any(len(key) != 1 or not name for key, name in sensors.items()):
            raise WordbindError("each key must be one character, and have a sensor's name")
        self.sensors = {key.lower(): name for key, name in sensors.items()}
        self.facts = Facts(1 / self.period, tuple(dict.fromkeys(sensors.values())))
        self._released = np.zeros(len(self.facts.columns))
        self._held = ExitStack()

    def connect(self) -> None:
        self._typed = self._held.enter_context(keys())

    def poll(self) -> bool:
        now, typed = time.monotonic(), self._typed().partition("\x1b")[0]  # an arrow key's code ends in a letter
        for key in self.sensors.keys() & set(typed.lower()):
            self._released[self.facts.columns.index(self.sensors[key])] = now + PUSH
        self.deliver((self._released > now).astype(float)[None])
        return True

    def disconnect(self) -> None:
        self._held.close()

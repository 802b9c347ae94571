"""Keys as touch sensors."""

import time
from collections.abc import Mapping
from contextlib import ExitStack

import numpy as np

from wordbind.backends.terminal import keys
from wordbind.data.facts import Facts
from wordbind.errors import WordbindError
from wordbind.sources.devices.device import Device

COMMANDS = {"w": "forward", "s": "back", "a": "left", "d": "right", "e": "straight", " ": "stop"}
PUSH = 0.6  # seconds that a key counts as held; a terminal does not say when it is let go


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
        self._held.enter_context(keys.listening(self._press))

    def poll(self) -> bool:
        self.deliver((self._released > time.monotonic()).astype(float)[None])
        return True

    def disconnect(self) -> None:
        self._held.close()

    def _press(self, typed: str) -> None:
        letters = typed.partition("\x1b")[0].lower()  # an arrow key's code ends in a letter
        for key in self.sensors.keys() & set(letters):
            self._released[self.facts.columns.index(self.sensors[key])] = time.monotonic() + PUSH

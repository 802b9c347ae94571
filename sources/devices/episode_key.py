"""A key that marks demonstrations."""

import math
import time
from contextlib import ExitStack

import numpy as np

from wordbind.backends.terminal import keys
from wordbind.errors import WordbindError
from wordbind.live.feed import Feed

REPEAT = 0.7  # seconds within which a key that is held down starts to repeat


class EpisodeKey(Feed):
    """As `episodes`: Enter begins a demonstration, and Enter again ends it. A pedal that types it will do."""

    def __init__(self) -> None:
        super().__init__()
        self._held = ExitStack()

    def open(self, stream: str) -> None:
        if stream != "episodes":
            raise WordbindError(f"EpisodeKey gives episodes, not {stream}")
        self.ended, self._demonstrating, self._pressed_at = False, False, -math.inf
        self._held.enter_context(keys.listening(self._press))
        if fault := keys.fault():
            raise WordbindError(f"no key can mark the demonstrations: {fault}")

    def close(self) -> None:
        self._held.close()
        super().close()

    def _press(self, typed: str) -> None:
        if {"\n", "\r"} & set(typed):
            before, self._pressed_at = self._pressed_at, time.monotonic()
            if self._pressed_at - before > REPEAT:
                self._demonstrating = not self._demonstrating
                self.deliver(np.array([[float(self._demonstrating)]]))

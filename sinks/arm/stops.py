"""The ways in which a person stops a movement: a key, a word, or a button of the user's own."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from wordbind.backends.terminal import keys
from wordbind.data.blocks import Sound
from wordbind.data.item import Item
from wordbind.errors import WordbindError
from wordbind.live.session import Live
from wordbind.sinks.arm.listener import Listener


class Stops:
    """
    Args:
        live: Whose sound to listen to, and on whose clock keys are dated.
        button: Stands in for a terminal. While it is set, nothing moves; it is cleared once it has stopped something.
    """

    def __init__(self, live: Live | None, button: threading.Event | None) -> None:
        self.live, self.button = live, button
        self._pressed_at = -math.inf
        self._listener = Listener(live.facts["audio"].rate) if live and "audio" in live.facts else None

    @contextmanager
    def working(self) -> Iterator[None]:
        with keys.listening(lambda _: self.press()):
            if fault := self._fault():
                raise WordbindError(f"not moving, since {fault}")
            if self.live:
                self.live.monitors.append(self._hear)
            yield

    def press(self) -> None:
        self._pressed_at = self.live.now() if self.live else math.inf

    def since(self, start: float, end: float) -> Callable[[], str | None]:
        """A function that gives the reason to stop, if there has been one since the sentence of these times began."""
        spoken = self._listener.after(start, end) if self._listener else lambda: None

        def objection() -> str | None:
            if self.button and self.button.is_set():
                self.button.clear()
                self.press()
            if self._pressed_at < start:
                return self._fault() or spoken()
            if self.live:
                self.live.mark("key", "stop")
            else:
                self._pressed_at = -math.inf
            return "a key was pressed"

        return objection

    def _fault(self) -> str | None:
        fault = None if self.button else keys.fault()
        return fault and f"no key could stop the arm: {fault}"

    def _hear(self, stream: str, item: Item) -> None:
        if self._listener and stream == "audio" and isinstance(item, Sound):
            self._listener(item)

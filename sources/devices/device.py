"""A feed that a thread of its own looks after."""

import threading
from contextlib import suppress

from wordbind.errors import WordbindError
from wordbind.live.feed import Feed

RETRY = 0.5  # seconds between attempts to reconnect


class Device(Feed):
    """Connects when opened, is polled while it is well, and reconnects by itself when it is not."""

    period = 0.02

    def connect(self) -> None:
        """Reach the device and learn its facts, or raise a WordbindError that says what to do."""

    def poll(self) -> bool:
        """Deliver what has arrived, and say whether the device is still there."""
        raise NotImplementedError

    def disconnect(self) -> None:
        """Let go of whatever `connect` got hold of."""

    def open(self, stream: str) -> None:
        self.stream, self.ended = stream, False
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._tend, name=stream, daemon=True)
        self.connect()
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        if self._thread.is_alive():
            self._thread.join()
        self.disconnect()
        super().close()

    def _tend(self) -> None:
        connected = True
        while not self._closing.wait(self.period if connected else RETRY):
            if connected:
                connected = self.poll()
                continue
            self.report_loss()
            with suppress(WordbindError, OSError):
                self.disconnect()
                self.connect()
                connected = True

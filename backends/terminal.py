"""Keys as they are pressed, on any system. Standard input has one reader, which passes each key to all who listen."""

import os
import select
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

STDIN = 0
PERIOD = 0.02  # seconds between looks

if sys.platform == "win32":
    import msvcrt

    class _Input:
        def fault(self) -> str | None:
            return None

        def read(self) -> str:
            time.sleep(PERIOD)
            typed = ""
            while msvcrt.kbhit():
                key = msvcrt.getwch()
                typed += "\x1b" if key in "\0\xe0" else key  # an arrow's code follows, as it follows Escape elsewhere
            return typed

        def close(self) -> None:
            """The console's settings were never changed."""

else:
    import termios

    class _Input:
        def __init__(self) -> None:
            self._before: list[Any] | None = None
            self._closed = False

        def fault(self) -> str | None:
            if self._closed:
                return "the terminal has closed"
            with suppress(OSError):  # a terminal that is not ours has no foreground
                if os.tcgetpgrp(STDIN) != os.getpgrp():
                    return "wordbind is running in the background"
            return None

        def read(self) -> str:
            if self.fault():  # to touch a terminal from the background is to be suspended
                time.sleep(PERIOD)
                return ""
            try:
                if os.isatty(STDIN):
                    self._take_over()
                if not select.select([STDIN], [], [], PERIOD)[0] or self.fault():
                    return ""
                typed = os.read(STDIN, 256)
            except (OSError, termios.error):
                typed = b""
            self._closed = not typed and not self.fault()
            return typed.decode(errors="replace")

        def close(self) -> None:
            if self._before and not self.fault():
                with suppress(termios.error):
                    termios.tcsetattr(STDIN, termios.TCSANOW, self._before)
                    termios.tcflush(STDIN, termios.TCIFLUSH)

        def _take_over(self) -> None:
            """Again and again, since a shell resets the terminal whenever a job is suspended."""
            found, wanted = termios.tcgetattr(STDIN), termios.tcgetattr(STDIN)
            wanted[0] &= ~termios.IXON  # Ctrl-S and Ctrl-Q are keys too
            wanted[3] &= ~(termios.ICANON | termios.ECHO | termios.IEXTEN)
            wanted[6][termios.VMIN], wanted[6][termios.VTIME] = 1, 0
            if wanted != found:
                self._before = self._before or found
                termios.tcsetattr(STDIN, termios.TCSANOW, wanted)


class _Keys:
    def __init__(self) -> None:
        self._listeners: list[Callable[[str], object]] = []

    @contextmanager
    def listening(self, listener: Callable[[str], object]) -> Iterator[None]:
        """Call this, on another thread, with whatever is typed from now on."""
        if not self._listeners:
            self._input, self._done = _Input(), threading.Event()
            self._input.read()  # what was typed earlier was meant for something else
            self._reader = threading.Thread(target=self._pass_on, name="keys", daemon=True)
            self._reader.start()
        self._listeners.append(listener)
        try:
            yield
        finally:
            self._listeners.remove(listener)
            if not self._listeners:
                self._done.set()
                self._reader.join()
                self._input.close()

    def fault(self) -> str | None:
        """While someone listens: why a key that a person pressed now would not arrive."""
        return self._input.fault() if os.isatty(STDIN) else "standard input is not a terminal"

    def _pass_on(self) -> None:
        while not self._done.is_set():
            if typed := self._input.read():
                for listener in list(self._listeners):
                    listener(typed)


keys = _Keys()

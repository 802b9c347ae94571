"""Keeping C libraries off the user's terminal."""

import os
import threading

STDERR = 2


class _Silence:
    """Hides what C libraries print on standard error, for as long as any thread wants it."""

    def __init__(self) -> None:
        self._lock, self._users, self._saved = threading.Lock(), 0, -1

    def __enter__(self) -> None:
        with self._lock:
            self._users += 1
            if self._users == 1:
                self._saved, nowhere = os.dup(STDERR), os.open(os.devnull, os.O_WRONLY)
                os.dup2(nowhere, STDERR)
                os.close(nowhere)

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                os.dup2(self._saved, STDERR)
                os.close(self._saved)


silence = _Silence()

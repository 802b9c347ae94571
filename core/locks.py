"""Keeping other processes off a file. The system lets go of a lock when its holder dies, so none is ever stale."""

import os
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from wordbind.errors import WordbindError

SUFFIX = ".wordbind-lock"

_mutex = threading.Lock()
_descriptors: dict[Path, int] = {}
_holders: Counter[Path] = Counter()


class InUseError(WordbindError):
    """Another process has reserved the file."""


@contextmanager
def reserved(path: Path, patience: float = 0.25) -> Iterator[bool]:
    """Hold the right to write `path`, by a hidden file beside it. Says whether this process did not have it yet.

    It waits some seconds of `patience`, since whoever clears drafts away holds each lock for a moment.
    """
    lock = lock_of(path.resolve())
    with _mutex:
        new_folder, first = not lock.parent.exists(), not _holders[lock]
        if first:
            lock.parent.mkdir(parents=True, exist_ok=True)
            _descriptors[lock] = _acquire(lock, path, time.monotonic() + patience)
        _holders[lock] += 1
    try:
        yield first
    finally:
        with _mutex:
            _holders[lock] -= 1
            if not _holders[lock]:
                del _holders[lock]
                _release(lock, _descriptors.pop(lock))
        with suppress(OSError):  # it holds something by now
            if new_folder:
                lock.parent.rmdir()


def lock_of(path: Path) -> Path:
    return path.with_name(f".{path.name}{SUFFIX}")


def _acquire(lock: Path, path: Path, deadline: float) -> int:
    while True:
        try:
            descriptor = os.open(lock, os.O_RDWR | os.O_CREAT, 0o666)
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(path)) from error
        locked = _try_lock(descriptor)
        with suppress(FileNotFoundError):  # its last holder has just removed it
            if locked and os.path.samestat(os.fstat(descriptor), lock.stat()):
                return descriptor
        os.close(descriptor)
        if not locked and time.monotonic() >= deadline:
            raise InUseError(f"{path} is in use by another wordbind, which will write it; end that one first")
        time.sleep(0.002)


if sys.platform == "win32":
    import msvcrt

    def _try_lock(descriptor: int) -> bool:
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except PermissionError:
            return False
        return True

    def _release(lock: Path, descriptor: int) -> None:
        os.close(descriptor)
        with suppress(OSError):
            lock.unlink()

else:
    import fcntl

    def _try_lock(descriptor: int) -> bool:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            return not isinstance(error, BlockingIOError)  # some clusters' file systems have no locks
        return True

    def _release(lock: Path, descriptor: int) -> None:
        with suppress(OSError):
            lock.unlink()
        os.close(descriptor)

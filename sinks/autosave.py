"""Saving the model while a run goes on."""

import logging
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from wordbind.data.port import Port
from wordbind.files import StrPath, writing
from wordbind.runtime.run import Run
from wordbind.runtime.sink import Sink
from wordbind.runtime.source import Source
from wordbind.state.model import check_destination


class Autosave(Sink):
    """Save what has been learned `every` so many seconds of input, and when the run ends for any reason.

    No other wordbind may write the file meanwhile.

    Attributes:
        earlier: Where the model that was in the way has been kept, unless `replace` was set.
    """

    streams = ()

    def __init__(self, path: StrPath, every: float = 30.0, replace: bool = False) -> None:
        self.path, self.every, self.replace = Path(path), every, replace
        self.earlier: Path | None = None
        check_destination(self.path)
        self._replaceable = _stamp(self.path) if replace else None

    def attach(self, run: Run, source: Source) -> None:
        self.run, self.saved_at = run, source.start

    def open(self, ports: Mapping[str, Port]) -> None:
        self._held = ExitStack()
        self._held.enter_context(writing(self.path))
        self._writer = self._held.enter_context(ThreadPoolExecutor(1, "autosave"))
        self._writing: Future[None] | None = None

    def advance(self, until: float) -> None:
        if until - self.saved_at >= self.every and (self._writing is None or self._writing.done()):
            if self._writing and (error := self._writing.exception()):
                logging.getLogger("wordbind").warning("%s", error)
            self.saved_at, self._writing = until, self._save()

    def close(self) -> None:
        with self._held:
            if self.run.agenda.reached:  # a run that never started has nothing to add
                self._save().result()

    def _save(self) -> Future[None]:
        model = self.run.model()

        def write() -> None:
            # Whatever someone else has put there since is kept.
            self.earlier = model.save(self.path, replace=_stamp(self.path) == self._replaceable) or self.earlier
            self._replaceable = _stamp(self.path)

        return self._writer.submit(write)


def _stamp(path: Path) -> tuple[int, int, int] | None:
    status = path.stat() if path.exists() else None
    return status and (status.st_ino, status.st_size, status.st_mtime_ns)

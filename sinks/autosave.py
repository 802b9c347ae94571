"""Saving the model while a run goes on."""

import logging
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from wordbind.data.port import Port
from wordbind.files import StrPath
from wordbind.runtime.run import Run
from wordbind.runtime.sink import Sink
from wordbind.runtime.source import Source
from wordbind.state.model import check_destination


class Autosave(Sink):
    """Save what has been learned `every` so many seconds of input, and when the run ends for any reason.

    Attributes:
        earlier: Where the model that was in the way has been kept, unless `replace` was set.
    """

    streams = ()

    def __init__(self, path: StrPath, every: float = 30.0, replace: bool = False) -> None:
        self.path, self.every, self.replace = Path(path), every, replace
        self.earlier: Path | None = None
        check_destination(self.path)

    def attach(self, run: Run, source: Source) -> None:
        self.run, self.saved_at = run, source.start

    def open(self, ports: Mapping[str, Port]) -> None:
        self._writer = ThreadPoolExecutor(1, "autosave")
        self._writing: Future[None] | None = None

    def advance(self, until: float) -> None:
        if until - self.saved_at >= self.every and (self._writing is None or self._writing.done()):
            if self._writing and (error := self._writing.exception()):
                logging.getLogger("wordbind").warning("the model could not be saved: %s", error)
            self.saved_at, self._writing = until, self._save()

    def close(self) -> None:
        with self._writer:
            if self.run.agenda.reached:  # a run that never started has nothing to add
                self._save().result()

    def _save(self) -> Future[None]:
        model = self.run.model()

        def write() -> None:
            self.earlier = model.save(self.path, replace=self.replace) or self.earlier
            self.replace = True

        return self._writer.submit(write)

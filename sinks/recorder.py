"""Recording a live session."""

import io
import os
import shutil
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from wordbind.data.events import Event
from wordbind.data.item import Item
from wordbind.data.port import Port
from wordbind.errors import WordbindError
from wordbind.files import StrPath, atomically
from wordbind.live.session import Live
from wordbind.runtime.run import Run
from wordbind.runtime.sink import Sink
from wordbind.runtime.source import Source
from wordbind.sinks.json_lines import as_json
from wordbind.sinks.recording import refuse_if_occupied, stretch, write_stream
from wordbind.sources.recording import Recording
from wordbind.storage.format import EVENTS, MANIFEST, PIPELINE_FILE, STARTING_MODEL, LiveRun, Manifest
from wordbind.storage.journal import entry, journal_path
from wordbind.version import version


class Recorder(Sink):
    """Keep a live session's input in a new folder, with the pipeline, its starting model and its events.

    The folder is a readable recording at every moment. Its streams are journals until the end, and then Parquet.
    If the disk fills, the session is ended, and `close` raises an error that says so.

    Args:
        keep_run: False keeps only the input.
    """

    def __init__(self, path: StrPath, note: str = "", keep_run: bool = True) -> None:
        self.path, self.note, self.keep_run = Path(path), note, keep_run
        self.streams = None if keep_run else ()
        self.failure: OSError | None = None
        refuse_if_occupied(self.path)

    def attach(self, run: Run, source: Source) -> None:
        if not isinstance(source, Live):
            raise WordbindError("a Recorder records live sessions; `record` saves any other source")
        self.run, self.live = run, source

    def open(self, ports: Mapping[str, Port]) -> None:
        refuse_if_occupied(self.path)
        self.path.mkdir(parents=True, exist_ok=True)
        self.ports, self._files = ports, ExitStack()
        paths = {stream: journal_path(self.path, stream) for stream in self.live.facts}
        paths |= {EVENTS: self.path / EVENTS} if self.keep_run else {}
        self._open = {name: self._files.enter_context(io.FileIO(path, "x")) for name, path in paths.items()}
        self.manifest = Manifest(dict(self.live.facts), None, note=self.note, run=self._kept_run())
        self.manifest.write(self.path)
        self.live.monitors.append(lambda stream, item: self._append(stream, entry(item)))

    def write(self, stream: str, item: Item) -> None:
        if isinstance(item, Event):
            self._append(EVENTS, (as_json(stream, item, self.ports[stream]) + "\n").encode())

    def close(self) -> None:
        with self._files, suppress(OSError):
            for file in self._open.values():
                os.fsync(file)
        if not self.live.reached and all(not Path(file.name).stat().st_size for file in self._open.values()):
            self._discard()
        elif self.failure is None:
            try:
                self._compact()
            except OSError as error:
                self.failure = error
        if self.failure:
            raise WordbindError(f"recording stopped: {self.failure.strerror}. What came before is safe in {self.path}")

    def _kept_run(self) -> LiveRun | None:
        if not self.keep_run:
            return None
        run, pipeline = self.run, self.run.pipeline
        if run.loaded:
            run.model().save(self.path / STARTING_MODEL)
        if pipeline.reference:
            with atomically(self.path / PIPELINE_FILE) as draft:
                shutil.copyfile(pipeline.reference.rpartition(":")[0], draft)
        how = (pipeline.parameters(), list(run.tap), run.loaded, run.frozen, version())
        return LiveRun(pipeline.name, pipeline.reference, *how)

    def _append(self, name: str, content: bytes) -> None:
        """Unbuffered, so that it is the system's to keep even if this process is killed."""
        try:
            while content and self.failure is None:
                content = content[self._open[name].write(content) :]
        except OSError as error:
            self.failure = error
            self.live.stop()

    def _discard(self) -> None:
        """A session that never began leaves no recording."""
        for file in self._open.values():
            Path(file.name).unlink()
        for name in (MANIFEST, STARTING_MODEL, PIPELINE_FILE):
            (self.path / name).unlink(missing_ok=True)
        if not any(self.path.iterdir()):
            self.path.rmdir()

    def _compact(self) -> None:
        """The manifest changes last, so the journals count until every Parquet file is complete."""
        journals = Recording(self.path)
        journals.end = self.live.reached
        for stream, facts in journals.facts.items():
            with atomically(self.path / f"{stream}.parquet") as draft:
                write_stream(draft, stream, facts, stretch(journals, stream))
        replace(self.manifest, duration=self.live.reached).write(self.path)
        for stream in journals.facts:
            journal_path(self.path, stream).unlink()

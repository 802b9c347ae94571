"""Teaching and examining a program through its command line."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from io import StringIO
from pathlib import Path
from typing import Any

import numpy as np

from tutoring.corpus import Takes, read_audio, read_gestures
from tutoring.scoring import Event
from tutoring.sessions import Flow, Session
from wordbind import Pipeline
from wordbind.cli import wordbind
from wordbind.sources import Files

ENCODER = ("--encoder", "whisper")
WORDBIND = [sys.executable, "-m", "wordbind"]


def peer(method: str) -> list[str]:
    return [sys.executable, str(Path(__file__).parents[1] / "peer.py"), method]


def run(pipeline: Pipeline, session: Session, **options: Any) -> Any:
    """Run any pipeline on a session, through the Python interface."""
    with tempfile.TemporaryDirectory() as scratch:
        files = session.write(Path(scratch) / "session")
        streams = {option.lstrip("-"): path for option, path in zip(files[::2], files[1::2], strict=True)}
        return pipeline.run(Files(**streams), **options)


@dataclass
class Bench:
    """A corpus, the random choices that are made from it, and the program under test."""

    corpus: Path
    seed: int | np.random.Generator = 0
    cli: list[str] | None = None
    """None is wordbind in this process, which spares its start-up."""
    prefix: str = ""
    """Is put before the names of pipelines."""
    options: tuple[str, ...] = ()
    patience: float = 3.0
    """Seconds after its end by which an event must be decided. The thesis's pipelines, which prime, are exempt."""
    keep: Path | None = None
    """A folder in which to leave the sessions and models."""
    scratch: tempfile.TemporaryDirectory = field(default_factory=tempfile.TemporaryDirectory)

    def __post_init__(self) -> None:
        self.seed = self.rng = np.random.default_rng(self.seed)  # so that a copy goes on with the same choices

    def speakers(self, language: str) -> list[Path]:
        return sorted((self.corpus / "speech" / language).iterdir())

    def gestures(self, size: float = 0.4) -> list[Takes]:
        """Each set, scaled to span so many metres."""
        return [read_gestures(folder, size) for folder in sorted((self.corpus / "gestures").iterdir())]

    def all_gestures(self) -> Takes:
        return {kind: paths for takes in self.gestures() for kind, paths in takes.items()}

    def pick(self, items: Iterable[Any], n: int | None = None) -> list[Any]:
        """Shuffle, and keep the first n."""
        items = list(items)
        return [items[i] for i in self.rng.permutation(len(items))][:n]

    def session(self, **options: Any) -> Session:
        return Session(read_audio(self.corpus / "noise/room.flac"), self.rng, **options)

    def flow(self) -> Flow:
        return Flow(read_audio(self.corpus / "noise/room.flac"), self.rng)

    def call(self, *arguments: object) -> str:
        """What a command prints, without its notes."""
        words = list(map(str, arguments))
        if self.cli:
            done = subprocess.run([*self.cli, *words], capture_output=True, text=True)
            if done.returncode:
                sys.exit(done.stderr)
            return done.stdout
        with redirect_stdout(StringIO()) as printed, redirect_stderr(StringIO()):
            wordbind.main(words, "wordbind", standalone_mode=False)
        return printed.getvalue()

    def record(self, session: Session) -> Path:
        sessions = self.keep or Path(self.scratch.name)
        folder = sessions / str(len(list(sessions.glob("*"))))
        self.call("import", *session.write(folder), "--out", folder / "recording")
        return folder / "recording"

    def replay(self, pipeline: str, recording: Path, stream: str | None, *options: object) -> list[Event]:
        """The events of a stream, or of all, that came in time."""
        lines = self.call("replay", self.prefix + pipeline, recording, "--json", *self.options, *options).splitlines()
        events = [event for event in map(json.loads, lines) if stream in (None, event["stream"])]
        exempt = (self.prefix + pipeline).startswith("thesis-")
        return [event for event in events if exempt or event["decided"] - event["end"] <= self.patience]

    def teach(self, pipeline: str, stream: str | None, lessons: Session, exam: Session) -> tuple[list[Event], ...]:
        """Learn from nothing on one session, then sit another with learning off. Return the events of both."""
        recording = self.record(lessons)
        model = recording.with_name("model")
        heard = self.replay(pipeline, recording, stream, "--save", model)
        return heard, self.replay(pipeline, self.record(exam), stream, "--load", model, "--frozen")

"""Checking that a replay gives the events of the live run."""

import filecmp
from dataclasses import dataclass
from io import StringIO
from itertools import zip_longest
from json import loads

from wordbind.display.text import counted
from wordbind.errors import WordbindError
from wordbind.pipeline import Pipeline
from wordbind.pipelines.catalogue import built_in, find, split_reference
from wordbind.sinks import JsonLines
from wordbind.sources import Recording
from wordbind.storage.format import EVENTS, PIPELINE_FILE, STARTING_MODEL, LiveRun
from wordbind.version import version


@dataclass(frozen=True)
class Verdict:
    """True if the replay gave the live run's events. `live` and `replayed` are the first that differ, as JSON."""

    agreed: int
    live: str | None
    replayed: str | None
    notes: list[str]

    def __bool__(self) -> bool:
        return self.live is None and self.replayed is None

    def __str__(self) -> str:
        if self:
            return "\n".join(
                [f"The replay gives the same {counted(self.agreed, 'event')} as the live run.", *self.notes]
            )
        time = min(loads(line)["decided"] for line in (self.live, self.replayed) if line)
        lines = [f"  live:   {self.live or 'no more events'}", f"  replay: {self.replayed or 'no more events'}"]
        return "\n".join(
            [f"The events first differ at number {self.agreed + 1}, at {time:.2f} s:", *lines, *self.notes]
        )


def verify(recording: Recording, pipeline: Pipeline | None = None) -> Verdict:
    """Replay a live session as it was run, and compare the events.

    Args:
        pipeline: Needed only if the session's was not built in, nor from a file that is still there unchanged.
    """
    run = recording.manifest.run
    if run is None:
        raise WordbindError(f"{recording.path} holds no live run to compare with; `wordbind live` makes those")
    notes = []
    if run.version != version():
        notes.append(f"It was recorded by another version of wordbind, {run.version}; this is {version()}.")
    try:
        replayed = _replay(recording, run, pipeline or _original(recording, run))
    except WordbindError as error:
        raise WordbindError(". ".join([str(error), *notes])) from error
    # The last piece of a split is empty, or a line that a crash cut short.
    live = (recording.path / EVENTS).read_text().split("\n")[:-1]
    if recording.manifest.duration is None:
        notes.append("The session did not end cleanly, so it is compared as far as its events were written.")
        replayed = replayed[: len(live)]
    for agreed, pair in enumerate(zip_longest(live, replayed)):
        if pair[0] != pair[1]:
            return Verdict(agreed, *pair, notes)
    return Verdict(len(live), None, None, notes)


def _replay(recording: Recording, run: LiveRun, pipeline: Pipeline) -> list[str]:
    pipeline = pipeline.set({key: value for key, value in run.parameters.items() if key in pipeline.parameters()})
    model = recording.path / STARTING_MODEL if run.loaded else None
    text = StringIO()
    pipeline.run(recording, sinks=[JsonLines(text)], tap=run.tap, load=model, frozen=run.frozen, collect=False)
    return text.getvalue().splitlines()


def _original(recording: Recording, run: LiveRun) -> Pipeline:
    """A recording may come from anyone, so no code inside it runs unless the user names it."""
    if run.reference is None:
        if run.pipeline.partition("+")[0] not in built_in():
            raise WordbindError(f"the pipeline '{run.pipeline}' was built in Python; name it with --pipeline FILE.py")
        return find(run.pipeline)
    (path, name), kept = split_reference(run.reference), recording.path / PIPELINE_FILE
    outside = path and path.is_file() and not path.resolve().is_relative_to(recording.path.resolve())
    if path and outside and filecmp.cmp(path, kept, shallow=False):
        return find(run.reference)
    raise WordbindError(f"{path} has changed or gone; to run the recording's copy of it, add --pipeline {kept}:{name}")

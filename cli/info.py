"""wordbind info"""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wordbind.display.text import counted, duration
from wordbind.errors import unknown

if TYPE_CHECKING:
    from wordbind.sources import Recording


@click.command()
@click.argument("subject", metavar="RECORDING|MODEL|PIPELINE")
@click.option("--mermaid", is_flag=True, help="Print a pipeline as a Mermaid flowchart.")
def info(subject: str, mermaid: bool) -> None:
    """Describe a recording, a model or a pipeline."""
    from wordbind.pipelines.catalogue import built_in, find, split_reference
    from wordbind.sources import Recording
    from wordbind.state.model import Model

    path = Path(subject)
    if mermaid or split_reference(subject)[0] or (subject in built_in() and not path.exists()):
        pipeline = find(subject)
        click.echo(pipeline.mermaid() if mermaid else pipeline)
    elif path.is_dir():
        recording = Recording(path)
        recording.check()
        click.echo(describe_recording(recording))
    elif path.exists():
        model = Model.load(path)
        click.echo(f"{path}: a model of the pipeline '{model.pipeline}'\n{model}")
    else:
        raise unknown("recording, model or pipeline", subject, built_in())


def describe_recording(recording: Recording) -> str:
    lines = [f"{stream:<7} {_describe_stream(recording, stream)}" for stream in recording.facts]
    if (labels := recording.labels()) is not None:
        lines.append(f"labels  {len(labels):,}, of {counted(len(labels['label'].unique()), 'kind')}")
    if run := recording.manifest.run:
        lines.append(f"live    with the pipeline '{run.pipeline}'" + ", frozen" * run.frozen)
    if recording.manifest.duration is None:
        lines.append("state   still being recorded, or cut off; it can be replayed as it is")
    if recording.manifest.note:
        lines.append(f"note    {recording.manifest.note}")
    return "\n  ".join([f"{recording.path}: a recording of {duration(recording.end)}", *lines])


def _describe_stream(recording: Recording, stream: str) -> str:
    if stream == "marks":
        kinds = Counter(f"{mark.kind} {mark.detail}".strip() for mark in recording.read(stream))
        return ", ".join(f"{kind} ({count})" for kind, count in kinds.items()) or "none"
    facts = recording.facts[stream]
    columns = {"audio": "channel", "joints": "joint", "torso": "joint"}
    details = [
        f"{facts.rate:g} Hz",
        counted(len(facts.columns), columns[stream]) if stream in columns else " ".join(facts.columns),
        facts.units and f"in {facts.units}",
        facts.side and f"{facts.side} arm",
        facts.hardware and f"iCub version {facts.hardware}",
    ]
    return ", ".join(filter(None, details))

"""wordbind info"""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wordbind.display.text import abridged, counted, duration
from wordbind.errors import unknown

if TYPE_CHECKING:
    from wordbind.data.facts import Group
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
    if mermaid or split_reference(subject)[0] or (subject.partition("+")[0] in built_in() and not path.exists()):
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
    lines = [(stream, _describe_stream(recording, stream)) for stream in recording.facts]
    if (labels := recording.labels()) is not None:
        lines.append(("labels", f"{len(labels):,}, of {counted(len(labels['label'].unique()), 'kind')}"))
    if run := recording.manifest.run:
        lines.append(("live", f"with the pipeline '{run.pipeline}'" + ", frozen" * run.frozen))
    if recording.manifest.duration is None:
        lines.append(("state", "still being recorded, or cut off; it can be replayed as it is"))
    if recording.manifest.note:
        lines.append(("note", recording.manifest.note))
    width = max(7, *(len(title) for title, _ in lines))
    heading = f"{recording.path}: a recording of {duration(recording.end)}"
    return "\n  ".join([heading, *(f"{title:<{width}} {text}" for title, text in lines)])


def _describe_stream(recording: Recording, stream: str) -> str:
    from wordbind.sources.episodes import episode_spans

    facts = recording.facts[stream]
    if stream == "episodes":
        return f"{len(list(episode_spans(recording.read(stream)))):,}"
    if not facts.columns:
        kinds = Counter(f"{mark.kind} {mark.detail}".strip() for mark in recording.read(stream))
        return ", ".join(f"{kind} ({count})" for kind, count in kinds.items()) or "none"
    details = [
        f"{facts.rate:g} Hz",
        *(_describe_group(group, named=not facts.hardware) for group in facts.groups),
        facts.side and f"{facts.side} arm",
        facts.hardware and f"iCub version {facts.hardware}",
        facts.urdf and f"with a URDF up to {facts.tip}",
    ]
    return ", ".join(filter(None, details))


def _describe_group(group: Group, named: bool) -> str:
    text = abridged(group.columns, " ")
    if noun := {"sound": "channel", "joints": "joint", "torso": "joint"}.get(group.name):
        names = f" ({text.removesuffix(f' ({len(group.columns):,} in all)')})" * (named and group.name == "joints")
        text = counted(len(group.columns), noun) + names
    stated = not group.units or text.endswith((f"({group.units})", f"[{group.units}]"))
    return text if stated else f"{text}, in {group.units}"

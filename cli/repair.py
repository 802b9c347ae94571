"""wordbind repair"""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wordbind.cli.options import PATH, announce_saved, bundled

if TYPE_CHECKING:
    from wordbind.analysis import Repair


@dataclass(frozen=True)
class Subject:
    """A model, and where its repaired copy goes."""

    model: Path
    pipeline: str | None
    out: Path | None = None

    def opened(self) -> Repair:
        from wordbind.analysis import Repair
        from wordbind.pipelines.catalogue import find

        return Repair(self.model, find(self.pipeline) if self.pipeline else None)

    def save(self, repaired: Repair) -> None:
        model, path = repaired.model, self.out or self.model
        earlier = model.save(path)
        click.echo(model)
        announce_saved(path, earlier)


model_argument = click.argument("model", type=PATH)
pipeline_option = click.option("--pipeline", metavar="FILE.py[:NAME]", help="Where operators of your own are defined.")
out_option = click.option("--out", type=PATH, metavar="MODEL", help="Save here, and leave the model as it is.")
subject_options = bundled("subject", Subject, model_argument, pipeline_option, out_option)


@click.group()
def repair() -> None:
    """List, name, merge and forget a model's entries.

    STEP is a learner, such as word or action. ENTRY is a symbol or a name. The model as it was is kept as MODEL.1,
    MODEL.2 and so on.
    """


@repair.command("list")
@model_argument
@pipeline_option
def list_(model: Path, pipeline: str | None) -> None:
    """List the entries."""
    from wordbind.display.text import aligned

    entries = Subject(model, pipeline).opened().entries()
    rows = [["" if cell is None else str(cell) for cell in entry] for entry in entries]
    click.echo(aligned([["step", "symbol", "name", "takes"], *rows], left=3))


@repair.command()
@subject_options
@click.argument("step")
@click.argument("entry")
@click.argument("name")
def name(subject: Subject, step: str, entry: str, name: str) -> None:
    """Give an entry a name, which its events then carry."""
    subject.save(subject.opened().name(step, entry, name))


@repair.command()
@subject_options
@click.argument("step")
@click.argument("entry")
@click.argument("into")
def merge(subject: Subject, step: str, entry: str, into: str) -> None:
    """Make two entries one, under the second's symbol."""
    subject.save(subject.opened().merge(step, entry, into))


@repair.command()
@subject_options
@click.argument("step")
@click.argument("entry")
def forget(subject: Subject, step: str, entry: str) -> None:
    """Drop an entry."""
    subject.save(subject.opened().forget(step, entry))

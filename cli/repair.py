"""wordbind repair"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wordbind.cli.options import PATH, announce_saved, bundled, reserve_model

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

    def change(self, how: Callable[[Repair], Repair]) -> None:
        path = self.out or self.model
        if self.model.is_file():  # or else loading it says what is wrong
            reserve_model(path)
        model = how(self.opened()).model
        earlier = model.save(path)
        click.echo(model)
        announce_saved(path, earlier)


model_argument = click.argument("model", type=PATH)
pipeline_option = click.option("--pipeline", metavar="FILE.py[:NAME]", help="Where operators of your own are defined.")
out_option = click.option("--out", type=PATH, metavar="MODEL", help="Save here, and leave the model as it is.")
subject_options = bundled("subject", Subject, model_argument, pipeline_option, out_option)


@click.group()
def repair() -> None:
    """List and mend a model's entries.

    STEP is a learner, such as word or action. ENTRY is a symbol or a name. The model as it was is kept as MODEL.1,
    MODEL.2 and so on.
    """


@repair.command("list")
@model_argument
@pipeline_option
@click.option("--takes", is_flag=True, help="Give the number of each remembered take, the most typical first.")
def list_(model: Path, pipeline: str | None, takes: bool) -> None:
    """List the entries."""
    from wordbind.display.text import aligned

    opened = Subject(model, pipeline).opened()
    rows = [["" if cell is None else str(cell) for cell in entry] for entry in opened.entries()]
    if takes:
        for row, entry in zip(rows, opened.entries(), strict=True):
            row[-1] = " ".join(map(str, opened.takes(entry.step, entry.symbol)))
    click.echo(aligned([["step", "symbol", "name", "takes"], *rows], left=3 + takes))


@repair.command()
@subject_options
@click.argument("step")
@click.argument("entry")
@click.argument("name")
def name(subject: Subject, step: str, entry: str, name: str) -> None:
    """Give an entry a name, which its events then carry."""
    subject.change(lambda model: model.name(step, entry, name))


@repair.command()
@subject_options
@click.argument("step")
@click.argument("entry")
@click.argument("into")
def merge(subject: Subject, step: str, entry: str, into: str) -> None:
    """Make two entries one, under the second's symbol."""
    subject.change(lambda model: model.merge(step, entry, into))


@repair.command()
@subject_options
@click.argument("step")
@click.argument("entry")
def forget(subject: Subject, step: str, entry: str) -> None:
    """Drop an entry."""
    subject.change(lambda model: model.forget(step, entry))


@repair.command()
@subject_options
@click.argument("step")
@click.argument("entry")
@click.argument("takes", metavar="[TAKE]...", type=int, nargs=-1)
def split(subject: Subject, step: str, entry: str, takes: tuple[int, ...]) -> None:
    """Move some takes to a new entry: those given, or else those that differ most."""
    subject.change(lambda model: model.split(step, entry, *takes))


@repair.command()
@subject_options
@click.argument("step")
@click.argument("entry")
@click.argument("take", type=int)
def drop(subject: Subject, step: str, entry: str, take: int) -> None:
    """Forget one take. `list --takes` gives their numbers."""
    subject.change(lambda model: model.drop(step, entry, take))


@repair.command()
@subject_options
@click.argument("step")
@click.argument("entry")
@click.argument("other_step")
@click.argument("other_entry")
def unlink(subject: Subject, step: str, entry: str, other_step: str, other_entry: str) -> None:
    """Forget that two entries go together."""
    subject.change(lambda model: model.unlink(step, entry, other_step, other_entry))

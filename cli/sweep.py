"""wordbind sweep"""

from __future__ import annotations

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wordbind.cli.options import (
    PATH,
    assignments,
    configured,
    encoder_option,
    frozen_option,
    load_option,
    modality_option,
    note_if_blank,
    set_option,
)
from wordbind.cli.terminal import progress_bar, say
from wordbind.display.text import aligned, counted
from wordbind.errors import WordbindError

if TYPE_CHECKING:
    import pyarrow as pa

SHOWN = 20  # rows
COMMAS = re.compile(r",(?![^\[]*\])")  # those outside a list's brackets


@click.command()
@click.argument("pipelines", metavar="PIPELINE[,PIPELINE...]")
@click.argument("recordings", metavar="RECORDING...", type=PATH, nargs=-1, required=True)
@click.option("--grid", multiple=True, metavar="STEP.PARAMETER=A,B,C", help="Values to try; repeat for each parameter.")
@click.option("--seeds", type=click.IntRange(1, 10_000), metavar="N", help="Run each with the seeds 0 to N - 1.")
@click.option(
    "--shuffles", type=click.IntRange(1, 10_000), metavar="N", help="Run each assembled session in N shuffled orders."
)
@click.option(
    "--workers", type=click.IntRange(0), metavar="N", help="Local processes; else one a core. 0 needs no Dask."
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@load_option
@frozen_option
@set_option
@modality_option
@encoder_option
@click.option("--out", type=PATH, required=True, metavar="TABLE.parquet", help="If it is there, the sweep resumes.")
def sweep(
    pipelines: str,
    recordings: tuple[Path, ...],
    grid: tuple[str, ...],
    seeds: int | None,
    shuffles: int | None,
    settings: tuple[str, ...],
    modalities: tuple[str, ...],
    encoder: str | None,
    out: Path,
    **how: Any,
) -> int:
    """Replay pipelines x recordings x parameter values x seeds into one table."""
    from wordbind import analysis
    from wordbind.analysis.sweeps.sweep import share_out
    from wordbind.analysis.sweeps.trial import seeded

    references = [pipelines] if Path(pipelines.partition(":")[0]).is_file() else pipelines.split(",")
    found = [configured(reference, (), modalities, encoder) for reference in references]
    chosen = [each.set(own) for each, own in zip(found, share_out(assignments(settings), found), strict=True)]
    axes = {key: COMMAS.split(text) for key, text in assignments(grid).items()}
    if len(axes) < len(grid):
        raise WordbindError("a parameter is in --grid twice; give all its values at once, as A,B,C")
    for each in chosen:
        if seeds and not seeded(each):
            say(f"note: no step of '{each.name}' has a seed, so every seed gives the same row; see --shuffles")
    how["shuffles"] = range(shuffles) if shuffles else None
    counts: list[int] = []
    with progress_bar("Sweeping") as report:

        def progress(done: int, total: int) -> None:
            if not counts:
                note_if_blank(how["frozen"], how["load"])
                say(f"{counted(total, 'run')}" + f", of which {done:,} are in {out} already" * bool(done))
            elif not sys.stderr.isatty():
                say(f"{done:,} of {total:,} done")
            counts.append(done)
            report(done / total)

        table = analysis.sweep(
            chosen, recordings, axes, range(seeds) if seeds else None, out=out, progress=progress, **how
        )
    failures = table["failure"].drop_null().to_pylist()
    varied = [*["pipeline"] * (len(table["pipeline"].unique()) > 1), *axes]
    varied += ["seed"] * bool(seeds) + ["shuffle"] * bool(shuffles)
    click.echo(f"{_overview(table, varied)}\nWrote {counted(len(table), 'row')} to {out}")
    if failures:
        say(f"{counted(len(failures), 'run')} failed; the first: {failures[0]}")
    return int(len(failures) == len(table))


def _overview(table: pa.Table, varied: list[str]) -> str:
    figures = [name for name in table.column_names if name.endswith((".entries", "error"))]
    rows = [["recording", *varied, *figures]]
    for row in table.slice(0, SHOWN).to_pylist():
        numbers = ("failed" if row["failure"] else "" if row[name] is None else f"{row[name]:.4g}" for name in figures)
        rows.append([Path(row["recording"]).name, *(str(row[name]) for name in varied), *numbers])
    return aligned(rows) + "\n..." * (len(table) > SHOWN)

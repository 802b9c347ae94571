"""wordbind perform"""

from pathlib import Path

import click

from wordbind.cli.options import PATH, displaced
from wordbind.cli.repair import pipeline_option
from wordbind.data.facts import Facts, Side


@click.command()
@click.argument("model", type=PATH)
@click.option("--action", required=True, metavar="SYMBOL", help="Its number or its name.")
@click.option("--joints", is_flag=True, help="Write the arm's joints, as they were taught, not the hand's path.")
@click.option("--start", metavar="A,B,C,...", help="Where the arm is now: x, y and z, or with --joints its joints.")
@click.option("--hardware", metavar="VERSION", help="For a model taught by hand alone, the iCub to give joints for.")
@click.option("--side", type=click.Choice(["left", "right"]), help="That iCub's arm.")
@pipeline_option
@click.option("--out", type=PATH, required=True, metavar="PATH.csv")
def perform(
    model: Path,
    action: str,
    joints: bool,
    start: str | None,
    hardware: str | None,
    side: Side | None,
    pipeline: str | None,
    out: Path,
) -> None:
    """Write a learned action as a timed path. No robot moves."""
    from pyarrow import csv

    from wordbind import Model, analysis
    from wordbind.arms import kinematics_of
    from wordbind.files import atomically, keep_earlier, require_suffix
    from wordbind.pipelines.catalogue import find

    require_suffix(out, ".csv")
    pose = [click.FLOAT(number) for number in start.split(",")] if start else None
    if bool(hardware) != bool(side):
        raise click.UsageError("an iCub's arm takes both --hardware and --side")
    arm = kinematics_of(Facts(side=side, hardware=hardware)) if hardware else None
    table = analysis.perform(Model.load(model), action, joints, pose, arm, find(pipeline) if pipeline else None)
    with atomically(out) as draft:
        csv.write_csv(escaped_table(table), draft, csv.WriteOptions(quoting_header="none"))
        earlier = keep_earlier(out, draft)
    click.echo(f"Wrote {table['time'][-1].as_py():.1f} s of action {action} to {out}{displaced(earlier)}")

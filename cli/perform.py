"""wordbind perform"""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wordbind.cli.options import PATH, bundled, displaced
from wordbind.cli.repair import pipeline_option
from wordbind.errors import WordbindError, require_extra

if TYPE_CHECKING:
    from wordbind.data.facts import Side
    from wordbind.models.robots.kinematics import Kinematics

VIDEOS = (".mp4", ".gif")


@dataclass(frozen=True)
class NamedArm:
    """For a model that was taught by the hand alone."""

    urdf: Path | None
    tip: str | None
    hardware: str | None
    side: Side | None

    def kinematics(self) -> Kinematics | None:
        from wordbind.arms import kinematics_of, load_arm
        from wordbind.data.facts import Facts

        if bool(self.hardware) != bool(self.side) or (self.urdf and self.hardware) or (self.tip and not self.urdf):
            raise WordbindError("name one arm: by --hardware and --side, or by --urdf and perhaps --tip")
        if self.hardware:
            return kinematics_of(Facts(side=self.side, hardware=self.hardware))
        return load_arm(self.urdf, self.tip) if self.urdf else None


arm_options = bundled(
    "named",
    NamedArm,
    click.option("--urdf", type=PATH, help="For a model taught by the hand alone, the arm to give joints for."),
    click.option("--tip", metavar="LINK", help="That URDF's hand."),
    click.option("--hardware", metavar="VERSION", help="Or the iCub to give joints for."),
    click.option("--side", type=click.Choice(["left", "right"]), help="That iCub's arm."),
)


@click.command()
@click.argument("model", type=PATH)
@click.option("--action", required=True, metavar="SYMBOL", help="Its number or its name.")
@click.option("--joints", is_flag=True, help="Write the arm's joints, as they were taught, not the hand's path.")
@click.option("--sim", is_flag=True, help="Show it on a simulated arm: in a window, or with --out as a video.")
@click.option("--start", metavar="A,B,C,...", help="Where the arm is now: x, y, z; with --joints or --sim, its joints.")
@arm_options
@pipeline_option
@click.option("--out", type=PATH, metavar="PATH.csv", help="With --sim, PATH.mp4 or PATH.gif.")
def perform(
    model: Path,
    action: str,
    joints: bool,
    sim: bool,
    start: str | None,
    named: NamedArm,
    pipeline: str | None,
    out: Path | None,
) -> None:
    """Write a learned action as a timed path, or watch it. No robot moves."""
    from pyarrow import csv

    from wordbind import Model
    from wordbind.analysis import performance
    from wordbind.files import atomically, keep_earlier, require_suffix
    from wordbind.pipelines.catalogue import find
    from wordbind.storage.formulas import escaped_table

    if not (out or sim):
        raise WordbindError("say where to write it, with --out PATH.csv, or watch it, with --sim")
    if out and sim and out.suffix.lower() not in VIDEOS:
        raise WordbindError(f"{out} must be a file whose name ends in {' or '.join(VIDEOS)}")
    if out:
        require_suffix(out, out.suffix.lower() if sim else ".csv")
    pose = [click.FLOAT(number) for number in start.split(",")] if start else None
    arm, loaded, flow = named.kinematics(), Model.load(model), find(pipeline) if pipeline else None
    if sim:
        require_extra("mujoco", "sim")
        from wordbind.analysis.preview import Preview

        preview = Preview(performance.Action.of(loaded, action, flow), arm, pose)
    if not out:
        preview.show()
        return
    with atomically(out) as draft:
        if sim:
            preview.save(draft, out.suffix.lower())
            seconds = preview.seconds
        else:
            table = performance.perform(loaded, action, joints or bool(arm), pose, arm, flow)
            quoting = "needed" if set("".join(table.column_names)) & set(',"\r\n') else "none"
            csv.write_csv(escaped_table(table), draft, csv.WriteOptions(quoting_header=quoting))
            seconds = table["time"][-1].as_py()
        earlier = keep_earlier(out, draft)
    click.echo(f"Wrote {seconds:.1f} s of action {action} to {out}{displaced(earlier)}")

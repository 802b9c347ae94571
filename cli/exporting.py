"""wordbind cut and wordbind export"""

from pathlib import Path

import click

from wordbind.cli.options import PATH, end_option, start_option
from wordbind.cli.studying import Study, study_options
from wordbind.cli.terminal import progress_bar
from wordbind.display.text import counted
from wordbind.errors import WordbindError


@click.command()
@click.argument("recording", type=PATH)
@start_option
@end_option
@click.option("--out", type=PATH, required=True, metavar="RECORDING", help="The folder to make.")
def cut(recording: Path, start: float, end: float | None, out: Path) -> None:
    """Copy a stretch of a recording, with its labels, into a new one."""
    from wordbind.cli.importing import save_recording
    from wordbind.sources import Recording

    source = Recording(recording, start, end)
    if source.start == source.end:
        raise WordbindError(f"the stretch from {source.start:g} to {source.end:g} s is empty")
    origin = f"Cut from {recording.resolve().name}, {source.start:g} to {source.end:g} s."
    save_recording(source, out, f"{source.manifest.note} {origin}".strip())


@click.command()
@study_options
@click.option("--segments", "pipeline", metavar="PIPELINE", help="Write a file for each segment that this cuts out.")
@click.option("--out", type=PATH, required=True, metavar="FOLDER", help="The folder to make.")
def export(study: Study, pipeline: str | None, out: Path) -> None:
    """Write a recording, or its segments, as WAV and CSV."""
    from wordbind import analysis

    if pipeline:
        click.echo(f"Wrote {counted(len(study.run(analysis.export_segments, pipeline, out)), 'segment')} to {out}")
    elif study.load or study.prime or study.frozen or study.settings:
        raise WordbindError("--load, --prime, --frozen and --set need --segments PIPELINE")
    else:
        with progress_bar("Exporting") as report:
            paths = analysis.export(study.source(), out, report)
        click.echo(f"Wrote {', '.join(path.name for path in paths)} to {out}")

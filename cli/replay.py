"""wordbind replay"""

from pathlib import Path

import click

from wordbind.cli.options import (
    PATH,
    POSITIVE,
    RunOptions,
    configured,
    end_option,
    run_options,
    speaker_option,
    start_option,
    voice,
)
from wordbind.cli.terminal import say


@click.command()
@click.argument("pipeline")
@click.argument("recording", type=PATH)
@click.option("--events", is_flag=True, help="Print each event, not just the summary.")
@start_option
@end_option
@click.option("--pace", type=POSITIVE, help="A multiple of real time. Without it, flat out.")
@click.option("--chunk-ms", type=click.FloatRange(0.1), help="Input to a block. It never changes the result.")
@speaker_option
@run_options
def replay(
    pipeline: str,
    recording: Path,
    events: bool,
    start: float,
    end: float | None,
    pace: float | None,
    chunk_ms: float | None,
    speaker: str | None,
    options: RunOptions,
) -> None:
    """Run a pipeline on a recording.

    PIPELINE is words, actions or grounding, one of those after thesis-, tutor, commands, liu-commands, or your own
    FILE.py[:NAME].
    """
    from wordbind.cli.running import run_and_report
    from wordbind.sources import Recording

    source = Recording(recording, start, end, pace)
    chosen = configured(pipeline, options.settings, options.modalities, options.encoder)
    run_and_report(
        chosen, source, options, events or bool(pace or options.tap), chunk_ms and chunk_ms / 1000, *voice(speaker, say)
    )

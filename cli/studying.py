"""wordbind evaluate and assemble"""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from wordbind.cli.options import (
    PATH,
    RunOptions,
    bundled,
    configured,
    encoder_option,
    end_option,
    frozen_option,
    load_option,
    modality_option,
    prime_option,
    set_option,
    start_option,
)
from wordbind.cli.terminal import progress_bar, say
from wordbind.display.text import counted

if TYPE_CHECKING:
    from wordbind.runtime.source import Stored

T = TypeVar("T")
COUNT = click.IntRange(1)

labels_option = click.option(
    "--labels",
    type=click.Path(exists=True, dir_okay=False),
    help="CSV or Audacity labels, in place of the recording's.",
)


@dataclass(frozen=True)
class Study:
    """A recording, and how to replay it."""

    recording: Path
    start: float
    end: float | None
    load: Path | None
    prime: Path | None
    frozen: bool
    settings: tuple[str, ...]
    modalities: tuple[str, ...]
    encoder: str | None

    def source(self) -> Stored:
        """The recording, or a session assembled from a folder for each word."""
        from wordbind.sources import Clips, Recording
        from wordbind.sources.clips import clips_by_word
        from wordbind.storage.format import MANIFEST

        whole = not self.start and self.end is None
        if whole and not (self.recording / MANIFEST).exists() and clips_by_word(self.recording):
            clips = Clips(self.recording)
            say(f"note: assembled a session from {counted(len(clips.files), 'clip')}; `assemble` gives more choice")
            return clips
        return Recording(self.recording, self.start, self.end)

    def run(self, analyse: Callable[..., T], pipeline: str, *more: object) -> T:
        from wordbind.cli.running import EventCounter

        chosen, source = configured(pipeline, self.settings, self.modalities, self.encoder), self.source()
        arguments = RunOptions(load=self.load, prime=self.prime, frozen=self.frozen).arguments() | {"collect": True}
        with progress_bar("Replaying") as report:
            counter = EventCounter(
                True, lambda until: report((until - source.start) / (source.end - source.start or 1))
            )
            return analyse(chosen, source, *more, sinks=[counter], **arguments)


study_options = bundled(
    "study",
    Study,
    click.argument("recording", type=PATH),
    *(start_option, end_option, load_option, prime_option, frozen_option, set_option, modality_option),
    encoder_option,
)


@click.command()
@click.argument("pipeline")
@study_options
@labels_option
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, with an entry for each stream.")
def evaluate(pipeline: str, study: Study, labels: str | None, as_json: bool) -> None:
    """Score a pipeline against a recording's labels.

    RECORDING may also be a data set with a folder of clips for each word.
    """
    from wordbind import analysis

    evaluation = study.run(analysis.evaluate, pipeline, labels)
    click.echo(json.dumps(evaluation.as_dict()) if as_json else evaluation)


@click.command()
@click.argument("folder", type=PATH)
@click.option("--words", type=COUNT, help="Pick this many at random, not all.")
@click.option("--takes", type=COUNT, default=10, show_default=True, help="The most of each word.")
@click.option("--match", default="*", metavar="PATTERN", help="Only clips with such names, such as one speaker's.")
@click.option("--seed", type=click.IntRange(0), default=0, help="Picks the clips, their order and the pauses.")
@click.option("--out", type=PATH, required=True, metavar="RECORDING", help="The folder to make.")
def assemble(folder: Path, out: Path, **choice: Any) -> None:
    """Make a labelled recording from FOLDER/WORD/TAKE.wav."""
    from wordbind.cli.importing import save_recording
    from wordbind.sources import Clips

    save_recording(Clips(folder, **choice), out, f"Assembled from the clips in {folder.resolve().name}.")

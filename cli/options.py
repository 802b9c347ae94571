"""The options of every command that runs a pipeline."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wordbind.cli.terminal import say
from wordbind.errors import WordbindError

if TYPE_CHECKING:
    from wordbind import Model, Pipeline, Sink

PATH = click.Path(path_type=Path)
POSITIVE = click.FloatRange(0, min_open=True)
Command = Callable[..., Any]

set_option = click.option(
    "--set", "settings", multiple=True, metavar="STEP.PARAMETER=VALUE", help="Change a parameter; `info` lists them."
)
modality_option = click.option(
    "--modality", "modalities", multiple=True, metavar="STREAM", help="Let `grounding` or `tutor` bind this stream too."
)
encoder_option = click.option(
    "--encoder", metavar="whisper|FOLDER", help="Hear through a pretrained encoder, so that any voice is understood."
)
load_option = click.option("--load", type=PATH, metavar="MODEL", help="Start from what was learned before.")
speaker_option = click.option(
    "--speaker", metavar="DEVICE|FILE.wav|none", help="Where `tutor` names movements. Live, the default speaker."
)
frozen_option = click.option("--frozen", is_flag=True, help="Turn all learning off.")
prime_option = click.option(
    "--prime", type=PATH, metavar="RECORDING|MODEL", help="Prime the phone classifier from this."
)
start_option = click.option("--start", type=float, default=0.0, metavar="SECONDS", help="Begin here.")
end_option = click.option("--end", type=float, metavar="SECONDS", help="Stop here.")
_OPTIONS = [
    click.option("--json", "as_json", is_flag=True, help="Print one JSON event a line, and nothing else."),
    click.option("--log", type=PATH, metavar="FOLDER", help="Write each stream of events to a Parquet file."),
    click.option("--tap", multiple=True, metavar="STEP", help="Also report or log this step's stream."),
    click.option("--view", is_flag=True, help="Watch the signals, gates and events in Rerun."),
    click.option("--rrd", type=PATH, metavar="FILE.rrd", help="Write that view to a file."),
    load_option,
    prime_option,
    click.option("--save", type=PATH, metavar="MODEL", help="Save what was learned."),
    frozen_option,
    set_option,
    modality_option,
    encoder_option,
]


@dataclass(frozen=True)
class RunOptions:
    as_json: bool = False
    log: Path | None = None
    tap: tuple[str, ...] = ()
    view: bool = False
    rrd: Path | None = None
    load: Path | None = None
    prime: Path | None = None
    save: Path | None = None
    frozen: bool = False
    settings: tuple[str, ...] = ()
    modalities: tuple[str, ...] = ()
    encoder: str | None = None

    def arguments(self) -> dict[str, Any]:
        """For `Pipeline.run`. Whatever can be refused is refused here, before the work starts."""
        from wordbind.sources import Recording
        from wordbind.state.model import Model

        if self.save:
            reserve_model(self.save)
        note_if_blank(self.frozen, self.load)
        prime = self.prime and (Recording(self.prime) if self.prime.is_dir() else Model.load(self.prime))
        return {
            "tap": self.tap,
            "load": self.load,
            "prime": prime,
            "frozen": self.frozen,
            "collect": False,
            "fork": True,
        }

    def sinks(self, show: Callable[[str], object] | None) -> list[Sink]:
        """Events go to standard output as JSON, or else to `show`. Remarks are for the user in any case."""
        from wordbind.sinks import Console, JsonLines, ParquetLog

        sinks: list[Sink] = [ParquetLog(self.log)] if self.log else []
        if self.view or self.rrd:
            from wordbind.sinks import Viewer

            sinks += [*([Viewer()] if self.view else []), *([Viewer(self.rrd)] if self.rrd else [])]
        if self.as_json:
            sinks.append(JsonLines())
        return [*sinks, Console(show=show) if show and not self.as_json else Console(["remark"], say)]

    def keep(self, model: Model) -> None:
        """Save the model, if that was asked for."""
        if self.save:
            announce_saved(self.save, model.save(self.save))


def reserve_model(path: Path) -> None:
    """From before a model is loaded until the command ends, so that no two commands undo each other."""
    from wordbind.files import writing
    from wordbind.state.model import check_destination

    check_destination(path)
    click.get_current_context().with_resource(writing(path))


def note_if_blank(frozen: bool, load: Path | None) -> None:
    if frozen and not load:
        say("note: --frozen without --load, so nothing is known and nothing will be learned")


def announce_saved(path: Path, earlier: Path | None) -> None:
    say(f"Saved the model to {path}{displaced(earlier)}")


def displaced(earlier: Path | None) -> str:
    return f"; the one that was there is now {earlier}" if earlier else ""


def bundled(name: str, kind: type, *options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """A decorator that adds some options, and hands them to the command as one dataclass."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gather(**given: Any) -> Any:
            bundle = kind(**{each.name: given.pop(each.name) for each in fields(kind)})
            return command(**given, **{name: bundle})

        decorated: Command = gather
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate


run_options = bundled("options", RunOptions, *_OPTIONS)


def configured(
    reference: str, settings: Sequence[str], modalities: Sequence[str] = (), encoder: str | None = None
) -> Pipeline:
    from wordbind.pipelines.catalogue import find, split_reference

    if modalities and split_reference(reference)[0]:
        raise WordbindError("only grounding and tutor take a --modality; in your own pipeline, add it to the join")
    pipeline = find("+".join([reference, *modalities]))
    return (_with_encoder(pipeline, encoder) if encoder else pipeline).set(assignments(settings))


def _with_encoder(pipeline: Pipeline, encoder: str) -> Pipeline:
    from wordbind.backends.pretrained import PUBLISHED, load_encoder

    if not (keys := [key for key in pipeline.parameters() if key.endswith(".encoder")]):
        raise WordbindError(f"no step of '{pipeline.name}' takes an --encoder")
    if encoder not in PUBLISHED and Path(encoder).is_dir():
        encoder = str(Path(encoder).resolve())  # a model remembers it, and may be loaded from elsewhere
    load_encoder(encoder)  # before any device is opened
    return pipeline.set(dict.fromkeys(keys, encoder))


def assignments(settings: Sequence[str]) -> dict[str, str]:
    for setting in settings:
        if "=" not in setting:
            raise WordbindError(f"'{setting}' must have the form STEP.PARAMETER=VALUE")
    return dict(setting.split("=", 1) for setting in settings)


def voice(speaker: str | None, tell: Callable[[str], object]) -> list[Sink]:
    """The sink for --speaker. The empty name is the default device."""
    if speaker is None or speaker == "none":
        return []
    from wordbind.sinks import Speak

    return [Speak(file=speaker) if speaker.lower().endswith(".wav") else Speak(speaker or None, tell=tell)]

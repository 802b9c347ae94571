"""wordbind live and wordbind record"""

from __future__ import annotations

from collections.abc import Callable
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wordbind.cli.devices import Devices, Robot, device_options
from wordbind.cli.options import (
    PATH,
    POSITIVE,
    RunOptions,
    announce_saved,
    configured,
    run_options,
    speaker_option,
    voice,
)
from wordbind.cli.terminal import own_stderr, say
from wordbind.display.text import duration
from wordbind.errors import WordbindError

if TYPE_CHECKING:
    from wordbind import Sink

seconds_option = click.option("--seconds", type=POSITIVE, help="Stop after this long, not only on Ctrl-C.")
compliant_option = click.option(
    "--compliant", is_flag=True, help="Let the arm be moved by hand. It needs gravity compensation."
)


@click.command()
@click.argument("pipeline")
@device_options
@compliant_option
@click.option("--move", is_flag=True, help="Let `tutor` move the arm when it is told to. A key or speech stops it.")
@speaker_option
@click.option("--publish", metavar="PORT", help="Send the events to this new YARP port, or with --ros this topic.")
@click.option("--send", metavar="PORT", help="Likewise, but only the recognised commands.")
@click.option("--record", "folder", type=PATH, metavar="RECORDING", help="Where to record; else a new dated folder.")
@click.option("--no-record", is_flag=True, help="Keep no recording.")
@seconds_option
@run_options
def live(
    pipeline: str,
    devices: Devices,
    compliant: bool,
    move: bool,
    speaker: str | None,
    publish: str | None,
    send: str | None,
    folder: Path | None,
    no_record: bool,
    seconds: float | None,
    options: RunOptions,
) -> None:
    """Run a pipeline on a microphone and a robot, and record the session."""
    from wordbind import Live
    from wordbind.cli.running import EventCounter
    from wordbind.cli.status import Status
    from wordbind.data.events import Command, Reply
    from wordbind.sinks import Autosave, Commands, Perform, Recorder, RosEvents, YarpEvents
    from wordbind.storage.format import MODEL

    if folder and no_record:
        raise WordbindError("--record and --no-record contradict each other")
    folder = None if no_record else folder or _dated_folder()
    chosen, arguments = configured(pipeline, options.settings, options.modalities, options.encoder), options.arguments()
    needed = {name for name, stream in chosen.graph.inputs.items() if not stream.optional}
    robot = devices.robot()
    otherwise = options.modalities or devices.touch or options.load  # words may be bound to those, or be examined
    if needed & {"joints", "hand"} and not (robot or devices.hand or otherwise):
        raise WordbindError(f"'{chosen.name}' needs an arm: add --sim, --ros, --arm /icub/right_arm, or --hand PORT")
    if compliant and devices.ros:
        raise WordbindError("--compliant does not go with --ros; use the arm's own hand-guiding mode")
    if devices.episodes and "episodes" not in chosen.graph.inputs:
        raise WordbindError(f"'{chosen.name}' takes no episodes; `actions`, `grounding` and `tutor` do")
    keyboard = any(step.kind is Command for step in chosen.graph.steps.values())
    feeds = devices.feeds(robot, microphone="audio" in chosen.graph.inputs, keyboard=keyboard)

    status = Status(_greeting(folder), devices.assumption)
    counter = EventCounter(bool(options.log))
    saves = [Autosave(folder / MODEL)] if folder else []
    saves += [Autosave(options.save)] if options.save else []
    replies = any(step.kind is Reply for step in chosen.graph.steps.values())
    if (move or speaker) and not replies:
        raise WordbindError(f"'{chosen.name}' neither moves nor speaks; `tutor` does")
    sinks: list[Sink] = [counter, *voice((speaker or "") if replies else None, status.warn)]
    events, publish = (RosEvents, publish or "/wordbind/events") if devices.ros else (YarpEvents, publish)
    sinks += [events(publish)] if publish else []
    sinks += [Commands(events(send))] if send else []
    sinks += [*([Recorder(folder)] if folder else []), *saves, *options.sinks(status.show)]
    # Sinks close in reverse, so the arm is the last thing touched, and the first put back.
    # It goes soft only once --move has had its chance to refuse.
    acts = replies and (robot or devices.hand or move)
    arm, stop = (robot.arm, robot.stop) if robot else (None, None)
    sinks += [Perform(arm, move or devices.sim is not None, tell=status.tell, stop=stop)] if acts else []
    sinks += [*_compliance(compliant, robot, status.tell), status]
    source = Live(feeds, seconds, status.warn)
    with own_stderr():
        model = chosen.run(source, sinks=sinks, **arguments).model
    if not options.as_json:
        click.echo(f"\nRan for {duration(source.reached)}: {counter}." + f"\n\n{model}" * bool(model.steps))
    if folder:
        say(f"The recording is in {folder}")
    for save in saves:
        announce_saved(save.path, save.earlier)


@click.command()
@click.argument("folder", metavar="[RECORDING]", type=PATH, required=False)
@device_options
@compliant_option
@click.option("--no-mic", is_flag=True, help="Record no sound.")
@click.option("--note", default="", help="Any text to keep with the recording.")
@seconds_option
def record(
    folder: Path | None, devices: Devices, compliant: bool, no_mic: bool, note: str, seconds: float | None
) -> None:
    """Record a microphone and a robot, with no pipeline."""
    from wordbind import Input, Live, Pipeline
    from wordbind.cli.info import describe_recording
    from wordbind.cli.status import Status
    from wordbind.sinks import Recorder
    from wordbind.sources import Recording

    folder = folder or _dated_folder()
    robot = devices.robot()
    if not (feeds := devices.feeds(robot, microphone=not no_mic, keyboard=False)):
        raise WordbindError("there is nothing to record: name a device")
    status = Status(_greeting(folder), devices.assumption)
    sinks = [Recorder(folder, note, keep_run=False), *_compliance(compliant, robot, status.tell), status]
    with own_stderr():
        Pipeline(*map(Input, feeds)).run(Live(feeds, seconds, status.warn), sinks=sinks, collect=False)
    click.echo(describe_recording(Recording(folder)))


def _compliance(wanted: bool, robot: Robot | None, tell: Callable[[str], object]) -> list[Sink]:
    from wordbind.sinks import Compliant

    if wanted and not robot:
        raise WordbindError("--compliant needs --arm")
    return [Compliant(robot.arm, tell)] if wanted and robot else []


def _greeting(folder: Path | None) -> str:
    return f"{f'Recording to {folder}' if folder else 'Running, with no recording'}. Ctrl-C stops."


def _dated_folder() -> Path:
    stem = f"session-{datetime.now():%Y-%m-%d-%H%M%S}"
    return next(path for n in count(1) if not (path := Path(stem if n == 1 else f"{stem}-{n}")).exists())

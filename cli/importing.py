"""wordbind import"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wordbind.cli.terminal import progress_bar, say
from wordbind.errors import WordbindError

if TYPE_CHECKING:
    from wordbind.runtime.source import Stored

FILE = click.Path(path_type=Path)


@click.command("import")
@click.option("--audio", type=FILE, help="WAV, FLAC, Ogg, MP3, m4a, or a video.")
@click.option("--joints", type=FILE, help="CSV: time and a column for each joint.")
@click.option("--torso", type=FILE, help="CSV: time and 3 angles.")
@click.option("--hand", type=FILE, help="CSV: time,x,y,z, and perhaps qx,qy,qz,qw and gripper.")
@click.option("--touch", type=FILE, help="CSV: time and a column for each sensor.")
@click.option("--stream", "others", multiple=True, metavar="NAME=FILE", help="CSV: time and any numbers.")
@click.option("--episodes", type=FILE, help="CSV: start,end of each demonstration, in place of the motion gate.")
@click.option("--labels", type=FILE, help="CSV: start,end,label and perhaps stream; or an Audacity label track.")
@click.option("--side", type=click.Choice(["left", "right"]), help="Which arm.")
@click.option("--hardware", metavar="VERSION", help="The joints are an iCub's, of this version: 1, 1.7, 2, 2.x or 3.")
@click.option("--urdf", type=FILE, help="The description of any other arm. A bag may hold its own.")
@click.option("--tip", metavar="LINK", help="The link of the URDF that is the hand.")
@click.option("--topic", multiple=True, metavar="STREAM=TOPIC", help="A bag's topic or a data set's feature.")
@click.option("--audio-rate", type=click.IntRange(1), metavar="HZ", help="Of a bag's bare 16-bit samples.")
@click.option("--audio-channels", type=click.IntRange(1), metavar="N", help="Of the same.")
@click.option("--time-unit", multiple=True, metavar="[STREAM=]UNIT", help="s, ms, us or ns, for one CSV file or all.")
@click.option("--angle-unit", type=click.Choice(["deg", "rad"]), help="Of joints and torso.")
@click.option("--length-unit", type=click.Choice(["m", "cm", "mm"]), help="Of the hand.")
@click.option("--offset", multiple=True, metavar="STREAM=SECONDS", help="When in the recording a file begins.")
@click.option("--note", default="", help="Any text to keep with the recording.")
@click.option("--out", type=FILE, required=True, metavar="RECORDING", help="The folder to make.")
def import_(
    out: Path, note: str, others: tuple[str, ...], time_unit: tuple[str, ...], offset: tuple[str, ...], **options: Any
) -> None:
    """Make a recording from files.

    Any stream may also come from a ROS 1 or ROS 2 bag, a LeRobot data set, or a yarpdatadumper folder.
    """
    from wordbind.sinks.recording import refuse_if_occupied
    from wordbind.sources import Files

    refuse_if_occupied(out)
    files = {name: path for name in ("audio", "joints", "torso", "hand", "touch") if (path := options.pop(name))}
    for setting in others:
        name, _, path = setting.partition("=")
        if not (name and path):
            raise WordbindError(f"write --stream NAME=FILE, not '{setting}'")
        if name in files:
            raise WordbindError(f"two files are given for the stream '{name}'")
        files[name] = Path(path).expanduser()
    streams = [*files, *(name for name in ("labels", "episodes") if options[name])]
    offsets = {stream: click.FLOAT(seconds) for stream, seconds in _by_stream(offset, streams).items()}
    topics = _by_stream(options.pop("topic"), list(files), for_all=len(files) == 1)
    source = Files(
        files, **options, topics=topics, time_unit=_by_stream(time_unit, streams, for_all=True), offsets=offsets
    )
    save_recording(source, out, note)
    for assumption in source.assumptions:
        say(f"note: {assumption}")


def save_recording(source: Stored, out: Path, note: str) -> None:
    from wordbind.cli.info import describe_recording
    from wordbind.sinks import record

    with progress_bar("Writing") as report:
        recording = record(source, out, note, report)
    click.echo(describe_recording(recording))


def _by_stream(settings: tuple[str, ...], streams: list[str], for_all: bool = False) -> dict[str, str]:
    values: dict[str, str] = {}
    for stream, _, value in sorted(setting.rpartition("=") for setting in settings):
        if stream not in streams and (stream or not for_all):
            raise WordbindError(f"write STREAM={value}, with one of the files given: {', '.join(streams)}")
        values |= dict.fromkeys([stream] if stream else streams, value)
    return values

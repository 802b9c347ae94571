"""Which reader a file needs."""

from pathlib import Path

from wordbind.data.events import Mark
from wordbind.data.kinds import check_name, kind_of
from wordbind.errors import WordbindError
from wordbind.sources.importers.bags.bag import Bag, is_bag
from wordbind.sources.importers.bags.joints import BagJoints
from wordbind.sources.importers.bags.rows import BagRows
from wordbind.sources.importers.bags.sound import BagSound
from wordbind.sources.importers.csv_file import CsvFile
from wordbind.sources.importers.dumper import DumpedRows, DumpedSound, is_dump
from wordbind.sources.importers.lerobot import LeRobot, is_lerobot
from wordbind.sources.importers.options import Options
from wordbind.sources.importers.series_file import SeriesFile
from wordbind.sources.importers.sound_file import AudioFile
from wordbind.sources.importers.table import SoundFile, Table


def open_file(path: Path, stream: str, options: Options) -> SoundFile | SeriesFile:
    check_name(stream)
    if kind_of(stream) is Mark:
        raise WordbindError(f"the name '{stream}' is reserved; give the stream another")
    if options.topic and not (is_bag(path) or is_lerobot(path)):
        raise WordbindError(f"{path} is no bag and no data set, so it has no topic {options.topic}")
    if stream == "audio":
        return _sound(path, options)
    return SeriesFile(path, _table(path, stream, options), stream, options)


def _sound(path: Path, options: Options) -> SoundFile:
    if is_bag(path):
        with Bag.opened(path) as bag:
            return BagSound(bag, options)
    if options.audio_rate or options.audio_channels:
        raise WordbindError(f"{path} states its own rate and channels; --audio-rate and --audio-channels are for bags")
    if is_lerobot(path):
        raise WordbindError(f"{path} is a LeRobot data set, which holds no sound")
    return (DumpedSound if is_dump(path) else AudioFile)(path)


def _table(path: Path, stream: str, options: Options) -> Table:
    if is_lerobot(path):
        return LeRobot(path, stream, options)
    if is_bag(path):
        with Bag.opened(path) as bag:
            return (BagJoints if stream in ("joints", "torso") else BagRows)(bag, stream, options)
    return DumpedRows(path, stream) if is_dump(path) else CsvFile(path, stream, options)

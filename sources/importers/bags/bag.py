"""A bag's topics and messages. Their times are those of arrival, the one clock that all topics share."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from wordbind.errors import WordbindError, require_extra

ROS1, MCAP, SQLITE = b"#ROSBAG", b"\x89MCAP", b"SQLite format 3"
SUFFIXES = {".bag": ROS1, ".mcap": MCAP, ".db3": SQLITE}
PACKED = (".gz", ".zip", ".zstd", ".zst", ".xz", ".bz2")
DEFINITIONS = {
    "audio_common_msgs/msg/AudioData": "uint8[] data",
    "audio_common_msgs/msg/AudioDataStamped": "std_msgs/Header header\naudio_common_msgs/AudioData audio",
    "audio_common_msgs/msg/AudioInfo": (
        "uint8 channels\nuint32 sample_rate\nstring sample_format\nuint32 bitrate\nstring coding_format"
    ),
}
"""Types from outside ROS's core, for bags that hold no definitions."""


def is_bag(path: Path) -> bool:
    if path.is_dir():
        return (path / "metadata.yaml").is_file() or any(each.suffix in SUFFIXES for each in path.iterdir())
    return bool(SUFFIXES.keys() & path.suffixes[-2:] and path.suffix in (*SUFFIXES, *PACKED)) or bool(_suffix(path))


class Bag:
    def __init__(self, path: Path, reader: Any) -> None:
        self.path, self._reader = path, reader
        self.types = {each.topic: each.msgtype.rpartition("/")[2] for each in reader.connections if each.msgcount}

    @classmethod
    @contextmanager
    def opened(cls, path: Path) -> Iterator[Bag]:
        highlevel, typesys = require_extra("rosbags.highlevel", "ros"), require_extra("rosbags.typesys", "ros")
        parts = _parts(path)
        with _blaming(path):
            reader = highlevel.AnyReader(parts, default_typestore=typesys.get_typestore(typesys.Stores.LATEST))
            reader.open()
        try:
            for name in sorted(DEFINITIONS.keys() & {each.msgtype for each in reader.connections}):
                for needed in ("audio_common_msgs/msg/AudioData", name):
                    if needed not in reader.typestore.types:
                        reader.typestore.register(typesys.get_types_from_msg(DEFINITIONS[needed], needed))
            yield cls(path, reader)
        finally:
            reader.close()

    def of_type(self, types: Sequence[str]) -> list[str]:
        return sorted(topic for topic, kind in self.types.items() if kind in types)

    def choose(self, stream: str, wanted: str | None, *tiers: Sequence[str]) -> str:
        """The topic that the user named, or else the only one of the first tier of types that has any."""
        fitting = [topic for types in tiers for topic in self.of_type(types)]
        if wanted:
            if named := [topic for topic in fitting if topic.strip("/") == wanted.strip("/")]:
                return named[0]
        elif len(likely := next(filter(None, map(self.of_type, tiers)), [])) == 1:
            return likely[0]
        if not fitting:
            held = ", ".join(f"{topic} ({kind})" for topic, kind in sorted(self.types.items())) or "no message"
            raise WordbindError(f"{self.path} has no {' or '.join(tiers[0])} for {stream}; it holds {held}")
        cause = f"no topic {wanted}" if wanted else "several topics"
        raise WordbindError(
            f"{self.path} has {cause} for {stream}; add --topic {stream}=TOPIC, with one of: {', '.join(fitting)}"
        )

    def messages(self, topic: str) -> Iterator[tuple[float, Any]]:
        connections = [each for each in self._reader.connections if each.topic == topic]
        with _blaming(self.path):
            for connection, nanoseconds, raw in self._reader.messages(connections):
                yield nanoseconds / 1e9, self._reader.deserialize(raw, connection.msgtype)

    def beside(self, topic: str, topics: Sequence[str]) -> Any:
        """The first message of that among some topics which is in the same namespace, or is the only one."""
        near = [each for each in topics if each.rpartition("/")[0] == topic.rpartition("/")[0]] or topics
        return next(self.messages(near[0]), (0, None))[1] if len(near) == 1 else None


def _parts(path: Path) -> list[Path]:
    """What to open. A folder's metadata goes on naming its files after they have been renamed."""
    files = [path]
    if path.is_dir():
        about = (path / "metadata.yaml").read_text(errors="replace") if (path / "metadata.yaml").is_file() else ""
        files = sorted(each for each in path.iterdir() if SUFFIXES.keys() & each.suffixes and each.is_file())
        files = [each for each in files if each.suffix in SUFFIXES] or [each for each in files if each.suffix in PACKED]
        if not files:
            raise WordbindError(f"{path} has a bag's metadata.yaml, but no .mcap or .db3 file")
        if all(each.name in about for each in files):
            return [path]
    for file in files:
        if file.suffix in PACKED:
            raise WordbindError(f"{file} is compressed; unpack it first, such as with gunzip")
        if (suffix := _suffix(file)) not in (None, file.suffix):
            raise WordbindError(f"{file} is a bag whose name must end in {suffix}; rename it")
    return files


def _suffix(file: Path) -> str | None:
    """The one that fits the file's content."""
    with file.open("rb") as opened:
        head = opened.read(16)
    return next((suffix for suffix, magic in SUFFIXES.items() if head.startswith(magic)), None)


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # a damaged bag may raise anything, from any of several libraries
        cause = " ".join(str(error).split())[:150].rstrip(".") or type(error).__name__
        tool = {".bag": "rosbag reindex", ".db3": "sqlite3 .recover"}.get(path.suffix, "mcap recover")
        raise WordbindError(f"{path} is damaged or cut short ({cause}); `{tool}` may mend it") from error

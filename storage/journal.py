"""The journal: how a stream is kept while it is being recorded, so that whatever was written survives a crash.

Each entry is its length and its CRC-32, as little-endian uint32, then MessagePack. Reading stops at the first entry
that is cut short or does not match its checksum.
"""

import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import msgpack

from wordbind.data.blocks import Series, Sound
from wordbind.data.events import Mark
from wordbind.data.facts import Facts
from wordbind.data.item import Item
from wordbind.data.kinds import kind_of

HEADER = struct.Struct("<II")
BATCH = 256  # entries to a block that is read


def journal_path(folder: Path, stream: str) -> Path:
    return folder / f"{stream}.journal"


def entry(item: Item) -> bytes:
    content: Any = item
    if isinstance(item, Sound):
        content = [item.index, item.values.astype("<f4").tobytes()]
    elif isinstance(item, Series):
        content = [item.times.astype("<f8").tobytes(), item.values.astype("<f8").tobytes()]
    payload = msgpack.encode(content)
    return HEADER.pack(len(payload), zlib.crc32(payload)) + payload


def read_journal(path: Path, stream: str, facts: Facts) -> Iterator[Any]:
    kind: Any = kind_of(stream, facts)
    blocks = []
    for payload in _payloads(path):
        if kind is Mark:
            yield msgpack.decode(payload, type=Mark)
            continue
        place, content = msgpack.decode(payload)
        values = np.frombuffer(content, "<f4" if kind is Sound else "<f8").reshape(-1, len(facts.columns))
        timing = {"rate": facts.rate, "index": place} if kind is Sound else {"times": np.frombuffer(place, "<f8")}
        blocks.append(kind(values=values, **timing))
        if len(blocks) == BATCH:
            yield kind.join(blocks)
            blocks = []
    if blocks:
        yield kind.join(blocks)


def journal_end(path: Path, stream: str, facts: Facts) -> float:
    """A time just after the last row."""
    blocks = (item for item in read_journal(path, stream, facts) if not isinstance(item, Mark))
    return max((float(block.timeline()[-1]) + 1 / facts.rate for block in blocks), default=0.0)


def _payloads(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while len(header := file.read(HEADER.size)) == HEADER.size:
            length, checksum = HEADER.unpack(header)
            payload = file.read(min(length, path.stat().st_size))
            if not length or len(payload) < length or zlib.crc32(payload) != checksum:
                return
            yield payload

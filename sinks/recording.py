"""Writing a recording."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from wordbind.data.blocks import Block, Regular, Series
from wordbind.data.facts import Facts
from wordbind.data.kinds import check_name
from wordbind.errors import WordbindError
from wordbind.files import StrPath, atomically, occupied
from wordbind.runtime.source import Stored
from wordbind.sources.importers.labels import moved, within
from wordbind.sources.recording import Recording
from wordbind.storage.format import LABELS, Manifest, encode, parquet_options

GROUP = 1 << 20  # values to a row group


def record(
    source: Stored, path: StrPath, note: str = "", progress: Callable[[float], object] | None = None
) -> Recording:
    """Save files, arrays or a stretch of another recording as a new recording, which appears whole or not at all.

    Args:
        note: Any text to keep with it.
        progress: Called now and then with the share that is done.
    """
    path = Path(path)
    refuse_if_occupied(path)
    with atomically(path) as draft:
        draft.mkdir()
        for stream, facts in source.facts.items():
            check_name(stream)
            write_stream(draft / f"{stream}.parquet", stream, facts, stretch(source, stream, progress))
        if (labels := stretch_labels(source)) is not None:
            pq.write_table(labels, draft / "labels.parquet", **parquet_options(LABELS))
        Manifest(dict(source.facts), source.end - source.start, labels is not None, note).write(draft)
    return Recording(path)


def refuse_if_occupied(path: Path) -> None:
    if occupied(path):
        raise WordbindError(f"{path} exists already, and is left as it is; choose another name")
    if path.resolve() == Path.cwd():
        raise WordbindError(f"{path} is the current folder; name a new one")


def write_stream(path: Path, stream: str, facts: Facts, items: Iterable[Any]) -> None:
    schema = encode(stream, facts, []).schema
    with pq.ParquetWriter(path, schema, **parquet_options(schema)) as writer, ThreadPoolExecutor(1) as scribe:
        written = None
        for group in _row_groups(items):
            table = encode(stream, facts, group)  # while another core packs the one before
            if written:
                written.result()
            written = scribe.submit(writer.write_table, table)
        if written:
            written.result()


def _row_groups(items: Iterable[Any]) -> Iterator[list[Any]]:
    group, size = [], 0
    for item in items:
        group.append(item)
        size += item.values.size if isinstance(item, Block) else 1
        if size >= GROUP:
            yield group
            group, size = [], 0
    if size:
        yield group


def stretch_labels(source: Stored) -> pa.Table | None:
    """The labels from the source's start to its end, with times counted from its start."""
    if (labels := source.labels()) is None:
        return None
    return moved(pa.Table.from_pylist(within(labels, source.start, source.end), LABELS), -source.start)


def stretch(source: Stored, stream: str, progress: Callable[[float], object] | None = None) -> Iterator[Any]:
    """The stream up to the source's end, with times counted from its start."""
    start = source.start
    for item in source.read(stream):
        if isinstance(item, Block):
            item, beyond = item.split(source.end)
            yield item.but(times=item.times - start) if isinstance(item, Series) else item
            if len(beyond.values):
                return
            if progress and len(item.values):
                reached = item.index / item.rate if isinstance(item, Regular) else item.timeline()[0]
                share = (reached - start) / (source.end - start)
                progress((list(source.facts).index(stream) + share) / len(source.facts))
        elif item.decided < source.end:
            yield item.but(start=item.start - start, end=item.end - start, decided=item.decided - start)

"""Replaying a recording."""

from __future__ import annotations

import time
from collections.abc import Collection, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from wordbind.data.blocks import Block, Sound, rows_before
from wordbind.data.kinds import kind_of
from wordbind.errors import WordbindError, unknown
from wordbind.files import StrPath
from wordbind.runtime.source import Stored, Tick
from wordbind.sources.streams import with_groups
from wordbind.storage.format import Manifest, decode
from wordbind.storage.journal import journal_end, journal_path, read_journal

BATCH = 1 << 19  # values to a block; numpy asks for huge pages for more, which are slow to come
ROWS = 1 << 14  # to a block of timed rows: minutes' worth, and few enough that the first do not hold up the start
LONGEST_CHUNK = 70.0
PACED_CHUNK = 0.02


class Recording(Stored):
    """A recording's streams, read in bounded memory.

    Args:
        path: Its folder.
        start, end: The stretch to give, in seconds. Times stay those of the whole recording.
        pace: A multiple of real time. None is flat out.
    """

    def __init__(self, path: StrPath, start: float = 0.0, end: float | None = None, pace: float | None = None) -> None:
        self.path = Path(path)
        self.manifest = Manifest.read(self.path)
        self.facts = {stream: with_groups(stream, facts) for stream, facts in self.manifest.streams.items()}
        self.pace, length = pace, self.manifest.duration
        if length is None:
            length = max(journal_end(journal_path(self.path, name), name, each) for name, each in self.facts.items())
        self.start, self.end = start, length if end is None else min(end, length)
        if not 0 <= start <= self.end:
            raise WordbindError(f"there is no stretch from {start:g} to {self.end:g} s in {path}, of {length:.1f} s")
        self.chunk = min(
            LONGEST_CHUNK, BATCH / max(max(each.rate * len(each.columns), 1) for each in self.facts.values())
        )
        if pace is not None:
            if not pace > 0:
                raise WordbindError(f"the pace must be above 0, not {pace:g}")
            self.chunk = PACED_CHUNK * max(pace, 1)

    def labels(self) -> pa.Table | None:
        if not self.manifest.labelled:
            return None
        with self._opened("labels") as file:
            return file.read()

    def check(self) -> None:
        """Read every page, so that damage anywhere raises an error."""
        self.labels()
        for stream in self.facts:
            for _ in self._items(stream):
                pass

    def read(self, stream: str) -> Iterator[Any]:
        if stream not in self.facts:
            raise unknown("stream", stream, self.facts)
        for item in _read_ahead(self._items(stream)):
            if isinstance(item, Block):
                yield item.split(self.start)[1]
            elif item.decided >= self.start:
                yield item

    def ticks(self, streams: Collection[str], sizes: Iterable[float]) -> Generator[Tick, None, None]:
        began = time.monotonic()
        for tick in super().ticks(streams, sizes):
            if self.pace:
                time.sleep(max(0.0, began + (tick.until - self.start) / self.pace - time.monotonic()))
            yield tick

    def _items(self, stream: str) -> Iterator[Any]:
        facts = self.facts[stream]
        if self.manifest.duration is None:
            yield from read_journal(journal_path(self.path, stream), stream, facts)
            return
        sound, size = kind_of(stream, facts) is Sound, BATCH // max(len(facts.columns), 1)
        unwanted, size = (rows_before(self.start, facts.rate), size) if sound else (0, min(size, ROWS))
        with self._opened(stream) as file:
            index = 0
            for group in range(file.num_row_groups):
                if index + (rows := file.metadata.row_group(group).num_rows) <= unwanted:
                    index += rows
                    continue
                for batch in file.iter_batches(size, [group], use_threads=False):
                    yield from decode(stream, facts, batch, index)
                    index += len(batch)

    @contextmanager
    def _opened(self, stream: str) -> Iterator[pq.ParquetFile]:
        path = self.path / f"{stream}.parquet"
        if not path.exists():
            raise WordbindError(f"{self.path} is damaged: {path.name} is missing")
        try:
            with pq.ParquetFile(path, page_checksum_verification=True) as file:
                yield file
        except (pa.ArrowException, OSError, KeyError, UnicodeError) as error:
            raise WordbindError(f"{path} is damaged: {' '.join(str(error).split())}") from error


def _read_ahead(items: Iterator[Any]) -> Iterator[Any]:
    """Decode the next block on another core while the pipeline works on this one."""
    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = reader.submit(next, items, None)
            yield item

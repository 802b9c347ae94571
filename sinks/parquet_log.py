"""Any streams as Parquet files."""

from collections.abc import Collection, Mapping
from contextlib import ExitStack
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from wordbind.data.port import Port
from wordbind.errors import WordbindError
from wordbind.files import StrPath, atomically
from wordbind.runtime.result import Collector
from wordbind.runtime.run import Run
from wordbind.runtime.source import Source
from wordbind.storage.format import MANIFEST


class ParquetLog(Collector):
    """Write `folder/STREAM.parquet` for each stream, with the columns that a result's table has.

    A run that fails or is interrupted leaves `STREAM.unfinished.parquet`, and an earlier log as it was.
    """

    def __init__(self, folder: StrPath, streams: Collection[str] | None = None) -> None:
        self.folder, self.streams = Path(folder), streams

    def attach(self, run: Run, source: Source) -> None:
        self.run = run

    def open(self, ports: Mapping[str, Port]) -> None:
        if self.folder.is_file() or (self.folder / MANIFEST).exists():
            raise WordbindError(f"{self.folder} is a {'file' if self.folder.is_file() else 'recording'}; log elsewhere")
        self.folder.mkdir(parents=True, exist_ok=True)
        super().open(ports)
        self.writers: dict[str, pq.ParquetWriter] = {}
        self.files = ExitStack()

    def store(self, stream: str, table: pa.Table) -> None:
        if stream not in self.writers:
            draft = self.files.enter_context(atomically(self._unfinished(stream)))
            writer = pq.ParquetWriter(draft, table.schema, compression="zstd", write_page_checksum=True)
            self.writers[stream] = self.files.enter_context(writer)
        if len(table):
            self.writers[stream].write_table(table)

    def close(self) -> None:
        with self.files:
            super().close()
        if self.run.finished:
            for stream in self.writers:
                self._unfinished(stream).replace(self.folder / f"{stream}.parquet")

    def _unfinished(self, stream: str) -> Path:
        return self.folder / f"{stream}.unfinished.parquet"

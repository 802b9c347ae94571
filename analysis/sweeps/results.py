"""A sweep's table on disk, which is whole at every moment."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from wordbind.errors import WordbindError
from wordbind.files import atomically
from wordbind.storage.format import digest

Row = dict[str, Any]
MARK, RECORDINGS = b"wordbind.sweep", b"wordbind.recordings"


class ResultsTable:
    """The rows so far, in the order of the plan. Rows of an earlier, different plan stay, after them.

    The rows of a recording that has changed since are dropped.

    Args:
        plan: For each run, the columns that tell it from the others.
        fingerprints: Of each pipeline, and under "" of what all runs share. A table that differs in one is left alone.
    """

    def __init__(self, path: Path | None, plan: Sequence[Row], fingerprints: dict[str, str]) -> None:
        self.path, self.fingerprints, self.keys = path, fingerprints, list(plan[0])
        self.plan = {self._key(run): run for run in plan}
        self.digests = {name: digest(Path(name)) for name in {run["recording"] for run in plan}} if path else {}
        self.rows = {self._key(row): row for row in self._earlier(path)} if path and path.exists() else {}

    def pending(self) -> list[Row]:
        """The runs that have no row yet, or that failed."""
        return [run for key, run in self.plan.items() if key not in self.rows or self.rows[key]["failure"]]

    def add(self, finished: Sequence[tuple[Row, Row]]) -> None:
        """Take runs with their figures."""
        self.rows |= {self._key(run): run | {"failure": None} | figures for run, figures in finished}
        if self.path:
            with atomically(self.path) as draft:
                about = {MARK: json.dumps(self.fingerprints), RECORDINGS: json.dumps(self.digests)}
                pq.write_table(self.table().replace_schema_metadata(about), draft)

    def table(self) -> pa.Table:
        rows = [self.rows[key] for key in self.plan | self.rows if key in self.rows]
        names = dict.fromkeys(name for row in rows for name in row if row[name] is not None)
        figures = [name for name in names if name not in (*self.keys, "failure")]
        columns = {name: [row.get(name) for row in rows] for name in [*self.keys, *figures]}
        return pa.table(columns | {"failure": pa.array([row["failure"] for row in rows], pa.string())})

    def _key(self, row: Row) -> tuple[Any, ...]:
        return tuple(str(row[key]) if isinstance(row[key], list) else row[key] for key in self.keys)

    def _earlier(self, path: Path) -> list[Row]:
        try:
            table = pq.ParquetFile(path).read()
            mark = (table.schema.metadata or {})[MARK]
        except (pa.ArrowException, OSError, KeyError) as error:
            raise WordbindError(f"{path} exists and is not the table of a sweep; choose another name") from error
        earlier = json.loads(mark) if mark.startswith(b"{") else {"": ""}  # version 0.1 wrote a bare digest
        if any(self.fingerprints.setdefault(name, each) != each for name, each in earlier.items()):
            raise WordbindError(
                f"{path} is from a sweep with other code, settings or grid columns; choose another name"
            )
        then = json.loads(table.schema.metadata[RECORDINGS])
        # The rows of a recording that is gone are still true of what it was.
        self.digests = {name: digest(Path(name)) or then[name] for name in then.keys() - self.digests} | self.digests
        return [row for row in table.to_pylist() if self.digests[row["recording"]] == then[row["recording"]]]

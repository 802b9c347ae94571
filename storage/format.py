"""The format of a recording: a manifest, and a Parquet file for each stream."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa

from wordbind.data.blocks import Signal, Sound
from wordbind.data.events import Mark
from wordbind.data.facts import Facts
from wordbind.data.kinds import KINDS, check_name, kind_of
from wordbind.data.port import Port
from wordbind.data.tables import as_table
from wordbind.errors import WordbindError
from wordbind.files import atomically
from wordbind.state.model import newer_format

FORMAT = 2
MANIFEST = "recording.json"
EVENTS, MODEL, STARTING_MODEL, PIPELINE_FILE = "events.jsonl", "model", "start.model", "pipeline.py"
FULL_SCALE = 32768
WIDE = 64  # columns, beyond which a signal's row is one list: Parquet takes its time over each column
LABELS = pa.schema({"start": pa.float64(), "end": pa.float64(), "label": pa.string(), "stream": pa.string()})


@dataclass(frozen=True)
class LiveRun:
    """How the pipeline ran while a recording was made. The reference is that of a pipeline from a file."""

    pipeline: str
    reference: str | None
    parameters: dict[str, Any]
    tap: list[str]
    loaded: bool
    frozen: bool
    version: str


@dataclass(frozen=True)
class Manifest:
    """What a recording holds. The duration is in seconds, and None while the streams are still journals."""

    streams: dict[str, Facts]
    duration: float | None
    labelled: bool = False
    note: str = ""
    run: LiveRun | None = None

    @classmethod
    def read(cls, folder: Path) -> Manifest:
        path = folder / MANIFEST
        if not folder.exists():
            raise WordbindError(f"there is no recording at {folder}")
        if not path.is_file():
            raise WordbindError(f"{folder} is not a recording: it has no {MANIFEST}. `wordbind import` makes one")
        try:
            document = json.loads(path.read_bytes())
            if document["format"] > FORMAT:
                raise WordbindError(newer_format(folder, document["format"], FORMAT))
            manifest = msgspec.convert(document, cls)
            for stream, facts in manifest.streams.items():
                _check_stream(stream, facts)
            return manifest
        except (KeyError, TypeError, ValueError) as error:
            raise WordbindError(f"{path} is damaged: {error}") from error

    def write(self, folder: Path) -> None:
        document = {"format": FORMAT, **msgspec.to_builtins(self)}
        document["streams"] = {name: _stated(facts) for name, facts in document["streams"].items()}
        with atomically(folder / MANIFEST) as draft:
            draft.write_text(json.dumps(document, indent=2) + "\n")


def digest(folder: Path) -> str | None:
    """Of a recording's streams and labels, or None if there is none here."""
    if not (folder / MANIFEST).is_file():
        return None
    whole = hashlib.sha256()
    for path in [folder / MANIFEST, *sorted(folder.glob("*.parquet")), *sorted(folder.glob("*.journal"))]:
        with path.open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()


def encode(stream: str, facts: Facts, items: Sequence[Any]) -> pa.Table:
    """Blocks or marks as rows. Sound has a row a sample, no time column, and null where it is missing."""
    if _is_wide(stream, facts):
        width = len(facts.columns)
        rows = Signal.join(items) if items else Signal(times=np.empty(0), values=np.empty((0, width)))
        return pa.table({"time": rows.times, "values": pa.FixedSizeListArray.from_arrays(rows.values.ravel(), width)})
    if (kind := kind_of(stream, facts)) is not Sound:
        return as_table(items, Port(kind, facts))
    samples = np.concatenate([sound.values for sound in items] or [np.empty((0, len(facts.columns)), np.float32)])
    missing = np.isnan(samples)
    if facts.depth and facts.depth <= 16:
        samples = (np.where(missing, 0, samples) * FULL_SCALE).astype(np.int16)
    columns = [
        pa.array(channel, mask=mask if mask.any() else None) for channel, mask in zip(samples.T, missing.T, strict=True)
    ]
    return pa.table(columns, names=facts.columns)


def decode(stream: str, facts: Facts, rows: pa.RecordBatch, index: int) -> list[Any]:
    """The reverse of `encode`, for rows from row `index` of their file on."""
    kind: Any = kind_of(stream, facts)
    if kind is Mark:
        return [Mark(**row) for row in rows.to_pylist()]
    if _is_wide(stream, facts):
        flat = rows["values"].flatten().to_numpy()
        return [Signal(times=rows["time"].to_numpy(), values=flat.reshape(len(rows), len(facts.columns)))]
    values = np.empty((len(rows), len(facts.columns)), np.float32 if kind is Sound else np.float64)
    for position, name in enumerate(facts.columns):
        scale = np.float32(1 / FULL_SCALE if rows[name].type == pa.int16() else 1)
        np.multiply(rows[name].to_numpy(zero_copy_only=False), scale, out=values[:, position])
    if kind is Sound:
        return [Sound(values=values, rate=facts.rate, index=index)]
    return [kind(times=rows["time"].to_numpy(), values=values)]


def parquet_options(schema: pa.Schema) -> dict[str, Any]:
    """Neighbouring samples of sound are close, so their differences pack best."""
    deltas = {column.name: "DELTA_BINARY_PACKED" for column in schema if column.type == pa.int16()}
    if deltas:
        return {"write_page_checksum": True, "use_dictionary": False, "column_encoding": deltas, "compression": "none"}
    narrow = not pa.types.is_fixed_size_list(schema.types[-1])
    return {"write_page_checksum": True, "compression": "zstd", "use_dictionary": narrow, "write_statistics": narrow}


def _is_wide(stream: str, facts: Facts) -> bool:
    return kind_of(stream, facts) is Signal and len(facts.columns) > WIDE


def _check_stream(stream: str, facts: Facts) -> None:
    try:
        check_name(stream)
    except WordbindError as error:
        raise ValueError(error) from error
    grouped = facts.grouped(*facts.groups).columns if facts.groups else facts.columns
    if facts.kind not in ("", *KINDS) or grouped != facts.columns:
        raise ValueError(f"the kind or the groups of {stream} do not fit it")
    kind = kind_of(stream, facts)
    if (kind is not Mark and not facts.columns) or (kind is Sound and facts.rate <= 0):
        raise ValueError(f"{stream} has no columns or no rate")


def _stated(facts: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in facts.items() if value}

"""The format of a recording: a manifest, and a Parquet file for each stream."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa

from wordbind.data.blocks import Sound
from wordbind.data.events import Mark
from wordbind.data.facts import Facts
from wordbind.data.kinds import INPUTS
from wordbind.data.port import Port
from wordbind.data.tables import as_table
from wordbind.errors import WordbindError
from wordbind.files import atomically
from wordbind.state.model import newer_format

FORMAT = 1
MANIFEST = "recording.json"
EVENTS, MODEL, STARTING_MODEL, PIPELINE_FILE = "events.jsonl", "model", "start.model", "pipeline.py"
FULL_SCALE = 32768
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
            return msgspec.convert(document, cls)
        except (KeyError, TypeError, ValueError) as error:
            raise WordbindError(f"{path} is damaged: {error}") from error

    def write(self, folder: Path) -> None:
        document = {"format": FORMAT, **msgspec.to_builtins(self)}
        document["streams"] = {name: _stated(facts) for name, facts in document["streams"].items()}
        with atomically(folder / MANIFEST) as draft:
            draft.write_text(json.dumps(document, indent=2) + "\n")


def encode(stream: str, facts: Facts, items: Sequence[Any]) -> pa.Table:
    """Blocks or marks as rows. Sound has a row a sample, no time column, and null where it is missing."""
    if INPUTS[stream] is not Sound:
        return as_table(items, Port(INPUTS[stream], facts))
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
    kind: Any = INPUTS[stream]
    if kind is Mark:
        return [Mark(**row) for row in rows.to_pylist()]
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
    return {"write_page_checksum": True, "compression": "zstd"}


def _stated(facts: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in facts.items() if value}

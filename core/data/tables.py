"""Streams as Arrow tables: a row an event, or a row a sample."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from wordbind.data.blocks import Block
from wordbind.data.events import Segment
from wordbind.data.facts import numbered
from wordbind.data.port import Port

_TYPES = {bool: pa.bool_(), int: pa.int64(), float: pa.float64(), str: pa.string()}


def as_table(items: Sequence[Any], port: Port) -> pa.Table:
    """Blocks give `time` and their columns. Events give their record, and segments their `features` too."""
    kind: Any = port.kind
    if issubclass(kind, Block):
        return _rows(items, port)
    schema = pa.schema({name: _TYPES[plain] for name, plain in kind.columns(port.facts).items()})
    table = pa.Table.from_pylist([event.record(port.facts) for event in items], schema)
    if issubclass(kind, Segment):
        features = [segment.features.astype(float).tolist() for segment in items]
        return table.append_column("features", pa.array(features, pa.list_(pa.list_(pa.float64()))))
    return table


def _rows(blocks: Sequence[Block], port: Port) -> pa.Table:
    names = port.facts.columns
    values = np.concatenate([block.values for block in blocks] or [np.empty((0, len(names)))])
    times = np.concatenate([block.timeline() for block in blocks] or [np.empty(0)])
    if len(names) != values.shape[1]:  # a function changed the width, and could not say so
        names = numbered("column", values.shape[1])
    return pa.table([times, *np.ascontiguousarray(values.T)], names=["time", *names])

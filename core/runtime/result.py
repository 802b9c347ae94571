"""What a run gives back to Python."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import pyarrow as pa

from wordbind.data.blocks import Block
from wordbind.data.item import Item
from wordbind.data.port import Port
from wordbind.data.tables import as_table
from wordbind.display.notebook import preformatted, preview
from wordbind.dsl.operator import Operator
from wordbind.errors import WordbindError, unknown
from wordbind.runtime.sink import Sink
from wordbind.state.model import Model


class Collector(Sink):
    """Keeps every row of the streams that it is given, but not the signals that their events hold on to."""

    EVENTS, VALUES = 256, 1 << 20  # how many are gathered into one table

    def open(self, ports: Mapping[str, Port]) -> None:
        self.ports = ports
        self.items: dict[str, list[Item]] = {stream: [] for stream in ports}
        self.values: Counter[str] = Counter()
        self.tables: dict[str, list[pa.Table]] = {stream: [] for stream in ports}

    def write(self, stream: str, item: Item) -> None:
        self.items[stream].append(item)
        self.values[stream] += item.values.size if isinstance(item, Block) else 0
        if len(self.items[stream]) == self.EVENTS or self.values[stream] > self.VALUES:
            self._convert(stream)

    def close(self) -> None:
        for stream in self.ports:
            self._convert(stream)

    def store(self, stream: str, table: pa.Table) -> None:
        if len(table) or not self.tables[stream]:
            self.tables[stream].append(table)

    def _convert(self, stream: str) -> None:
        items, self.items[stream] = self.items[stream], []
        self.values[stream] = 0
        try:
            table = as_table(items, self.ports[stream])
        except (pa.ArrowInvalid, pa.ArrowTypeError) as error:
            raise WordbindError(
                f"step '{stream}' gave a value of another type than it declares: {error}. "
                "For symbols that are text, an operator's open() gives self.facts.but(named=True)"
            ) from error
        self.store(stream, table)


class Result:
    """An Arrow table for each stream that was reported or tapped: `result["word"]`.

    Attributes:
        model: What was learned.
        operators: The steps that ran, by name, as the run left them.
    """

    def __init__(
        self, tables: Mapping[str, list[pa.Table]], model: Model, operators: Mapping[str, Operator[Any, Any]]
    ) -> None:
        self._tables = {stream: pa.concat_tables(parts).combine_chunks() for stream, parts in tables.items()}
        self.model, self.operators = model, operators

    def __getitem__(self, stream: str) -> pa.Table:
        if stream not in self._tables:
            raise unknown("reported or tapped stream", stream, self._tables)
        return self._tables[stream]

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables)

    def _repr_html_(self) -> str:
        return preformatted(self.model) + "".join(preview(stream, table) for stream, table in self._tables.items())

    def __repr__(self) -> str:
        return f"Result({', '.join(f'{stream}: {len(table)} rows' for stream, table in self._tables.items())})"

"""Pipelines, tables and results as a notebook shows them."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING

from wordbind.display.text import counted

if TYPE_CHECKING:
    import pyarrow as pa

ROWS = 10


def preformatted(text: object) -> str:
    return f"<pre>{escape(str(text))}</pre>"


def folded(title: str, content: str) -> str:
    return f"<details><summary>{escape(title)}</summary>{content}</details>"


def html_table(rows: Iterable[Iterable[object]]) -> str:
    """The first row is the header."""
    lines = ("".join(_cell(value, "td" if place else "th") for value in row) for place, row in enumerate(rows))
    return "<table>" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>"


def preview(stream: str, table: pa.Table) -> str:
    """A stream's first rows, under a heading that unfolds."""
    head = table.slice(0, ROWS)
    more = f"<p>and {len(table) - ROWS:,} more</p>" * (len(table) > ROWS)
    rows = [head.column_names, *(row.values() for row in head.to_pylist())]
    return folded(f"{stream}: {counted(len(table), 'row')}", html_table(rows) + more)


def _cell(value: object, tag: str) -> str:
    if isinstance(value, list):
        value = counted(len(value), "row")
    elif isinstance(value, float):
        value = round(value, 3)
    return f"<{tag}>{'' if value is None else escape(str(value))}</{tag}>"

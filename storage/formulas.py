"""Text in a CSV file that a spreadsheet would run as a formula gets an apostrophe in front, which import takes off."""

import re

import pyarrow as pa

_FORMULA = re.compile(r"'*(?![-+]?\d*\.?\d+\Z)\s*[-+=@\t\r]")


def escaped(text: str) -> str:
    """
    >>> [escaped(text) for text in ("=1+1", "'=1+1", "-5", "'tis")]
    ["'=1+1", "''=1+1", '-5', "'tis"]
    """
    return f"'{text}" if _FORMULA.match(text) else text


def unescaped(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def escaped_table(table: pa.Table) -> pa.Table:
    """With its headings and its text escaped."""
    columns = [
        pa.array([text and escaped(text) for text in column.to_pylist()], pa.string())
        if column.type == pa.string()
        else column
        for column in table.columns
    ]
    return pa.table(columns, names=list(map(escaped, table.column_names)))

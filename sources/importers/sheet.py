"""CSV as people save it: any separator, a title above the header, decimal commas, blank rows."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice, repeat
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from wordbind.errors import WordbindError
from wordbind.models.arrays import Floats
from wordbind.sources.units import SPELLINGS
from wordbind.storage.formulas import unescaped

HEAD = 100  # lines in which the header is looked for
LONGEST_LINE = 1 << 20
WIDEST = 2048  # columns besides the time
BLOCK, COLUMN_BLOCK = 1 << 20, 1 << 13  # bytes at a time: at least, and for each column
SEPARATORS = ",;\t| "
NUMBER = re.compile(r"[-+\N{MINUS SIGN}]?[.,]?\d[\d.,e+-]*|[-+]?(nan|inf)", re.IGNORECASE)
WORDS = {"true": "1", "false": "0"} | dict.fromkeys(["", "-", "na", "n/a", "#n/a", "null", "none"], "nan")


class Sheet:
    """Finds the header, which is the first line that `is_header` accepts with some separator.

    Attributes:
        names: The header's cells, stripped. A column without a name has the empty one.
    """

    def __init__(self, path: Path, is_header: Callable[[list[str]], bool], wanted: str) -> None:
        self.path, self._marks = path, set[str]()
        try:
            with path.open(encoding="utf-8-sig") as file:
                head = list(islice(iter(lambda: file.readline(LONGEST_LINE), ""), HEAD))
        except UnicodeDecodeError as error:
            raise WordbindError(f"{path} is not UTF-8 text; save it as CSV in UTF-8") from error
        found = [(n, s) for n in range(len(head)) for s in SEPARATORS if is_header(_cells(head[n], s))]
        if not found:
            raise WordbindError(
                f"{path} has no header line with {wanted}" if any(map(str.strip, head)) else f"{path} is empty"
            )
        # A title may hold the header's words too, but no row of numbers comes straight after it.
        line, self.separator = max(found, key=lambda each: _numeric(_filled(head, each[0] + 1, each[1])[:1]))
        self.names, self._skipped = list(map(unescaped, _cells(head[line], self.separator))), line + 1
        while not self.names[-1]:
            self.names.pop()
        below = _cells("".join(head[line + 1 : line + 2]), self.separator)
        if any(below) and all(plain_name(cell) in SPELLINGS or not plain_name(cell) for cell in below):
            units = (cell if plain_name(cell) else "" for cell in chain(below, repeat("")))
            self.names, self._skipped = (
                [f"{name} {unit}".strip() for name, unit in zip(self.names, units, strict=False)],
                line + 2,
            )
        self._rows = _filled(head, self._skipped, self.separator)
        # A spreadsheet may pad every row with separators, or only those of data.
        first_row = self._rows[0] if self._rows else self.names
        self._width = len(self.names) if any(first_row[len(self.names) :]) else max(len(first_row), len(self.names))
        if self._width > WIDEST + 1:
            raise WordbindError(f"{path} has {self._width:,} columns; the limit is {WIDEST:,} besides the time")

    def is_text(self, column: int) -> bool:
        """Whether a column starts with remarks, and no number."""
        if any(NUMBER.fullmatch(row[column]) for row in self._rows if len(row) > column):
            return False
        return any(row[column].lower() not in WORDS for row in self._rows if len(row) > column)

    def rows(self, columns: Sequence[int]) -> Iterator[Floats]:
        """The numbers of some columns, a stretch at a time."""
        for texts in self.batches(columns):
            yield np.array([self.numbers(*column) for column in zip(texts, columns, strict=True)]).T

    def batches(self, columns: Sequence[int]) -> Iterator[list[pa.Array]]:
        """The text of some columns, a stretch at a time."""
        names, uneven = [str(place) for place in range(self._width)], list[str]()
        block = max(BLOCK, COLUMN_BLOCK * self._width)

        def note(row: arrow_csv.InvalidRow) -> str:
            if any(_cells(row.text, self.separator)) and not row.text.startswith("#"):
                uneven.append(row.text)
            return "error" if len(uneven) > 1 else "skip"

        try:
            # Arrow's own file: its threads abort the process if they still hold a Python one at exit.
            with pa.OSFile(str(self.path)) as file:
                for batch in arrow_csv.open_csv(
                    file,
                    arrow_csv.ReadOptions(
                        column_names=names, skip_rows=self._skipped, use_threads=False, block_size=block
                    ),
                    arrow_csv.ParseOptions(delimiter=self.separator, newlines_in_values=True, invalid_row_handler=note),
                    arrow_csv.ConvertOptions(
                        column_types=dict.fromkeys(names, pa.string()), include_columns=[names[c] for c in columns]
                    ),
                ):
                    yield [pc.utf8_trim_whitespace(column) for column in batch.columns]
        except pa.ArrowInvalid as error:
            if not uneven and "Empty CSV" not in str(error) and "Could not skip" not in str(error):
                raise WordbindError(f"{self.path} cannot be read as CSV: {error}") from error
        if uneven and not (len(uneven) == 1 and self._cut_short(uneven[0])):
            raise WordbindError(f"{self.path} has {len(self.names)} columns, but not in the row {uneven[0][:80]!r}")

    def numbers(self, text: pa.Array, column: int) -> Floats:
        """A column's text as numbers. An empty cell is NaN."""
        try:
            if "," not in self._marks:
                numbers: Floats = _cast(text)
                if not self._marks and np.any(np.modf(numbers)[0], where=np.isfinite(numbers)):
                    self._marks.add(".")
                return numbers
        except pa.ArrowInvalid:
            pass
        return np.array([self._number(cell, column) for cell in text.to_pylist()], float)

    def _number(self, cell: str, column: int) -> float:
        self._marks.update(mark for mark in ".," if mark in cell)
        if len(self._marks) > 1:
            raise WordbindError(
                f"{self.path} has both . and , in its numbers ({cell[:40]!r} under '{self.names[column]}'), "
                "so which marks the decimals is ambiguous; save it without thousands separators"
            )
        try:
            return float(WORDS.get(cell.lower()) or cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
        except ValueError:
            raise WordbindError(f"{self.path}: {cell[:40]!r} under '{self.names[column]}' is not a number") from None

    def _cut_short(self, row: str) -> bool:
        """Whether this is the last line, and its writer was stopped in the middle of it."""
        with self.path.open("rb") as file:
            file.seek(max(0, self.path.stat().st_size - LONGEST_LINE))
            last = file.read().rstrip().splitlines()[-1]
        return last.strip() == row.strip().encode() and len(_cells(row, self.separator)) < self._width


def plain_name(cell: str) -> str:
    """
    >>> plain_name("# Shoulder Pitch (deg)")
    'shoulder_pitch_deg'
    """
    return re.sub(r"[\W_]+", "_", cell.lower()).strip("_")


def _cast(text: pa.Array) -> Floats:
    try:
        numbers: Floats = text.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        numbers = pc.if_else(pc.equal(text, ""), "nan", text).cast(pa.float64()).to_numpy()
    return numbers


def _cells(line: str, separator: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line.rstrip("\n")], delimiter=separator), [])]
    except csv.Error:
        return []


def _filled(lines: list[str], start: int, separator: str) -> list[list[str]]:
    return [cells for line in lines[start:] if any(cells := _cells(line, separator))]


def _numeric(rows: list[list[str]]) -> bool:
    return any(len(row) > 1 and any(map(NUMBER.fullmatch, row)) for row in rows)

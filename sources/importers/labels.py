"""What the tutor meant, from CSV or from a label track that Audacity exported."""

import math
import re
from collections.abc import Sequence
from itertools import compress
from pathlib import Path
from typing import Any

import pyarrow as pa

from wordbind.errors import WordbindError
from wordbind.files import StrPath
from wordbind.sources.importers.headings import Heading
from wordbind.sources.importers.sheet import Sheet
from wordbind.sources.units import TIME, Units, size_of
from wordbind.storage.format import LABELS
from wordbind.storage.formulas import unescaped

TRACK = re.compile(r"-?[\d.,]+\t-?[\d.,]+\s")


def read_labels(
    path: StrPath, units: Units | None = None, needed: Sequence[str] = ("start", "end", "label")
) -> pa.Table:
    """A table of `start`, `end`, `label` and `stream`. A label without a stream stands for every stream."""
    path = Path(path)
    text = path.read_text("utf-8-sig", errors="replace")
    rows = _track(path, text) if TRACK.match(text) else _csv(path, units or Units(), needed)
    for number, row in enumerate(rows, 1):
        if not -math.inf < row["start"] <= row["end"] < math.inf:
            what = "label" if "label" in needed else "episode"
            raise WordbindError(f"{path}: {what} {number} needs a start, and an end that is not before it")
    return pa.Table.from_pylist(rows, LABELS)


def within(labels: pa.Table, start: float, end: float) -> list[dict[str, Any]]:
    """The labels that lie in a stretch, wholly or in part."""
    return [row for row in labels.to_pylist() if row["end"] >= start and row["start"] <= end]


def moved(labels: pa.Table, seconds: float) -> pa.Table:
    rows = [row | {edge: round(row[edge] + seconds, 6) for edge in ("start", "end")} for row in labels.to_pylist()]
    return pa.Table.from_pylist(rows, LABELS)


def _csv(path: Path, units: Units, needed: Sequence[str]) -> list[dict[str, Any]]:
    def headings(cells: list[str]) -> dict[str, Heading]:
        found = (Heading.read(*cell) for cell in enumerate(cells))
        return {each.name: each for each in found if each.name in LABELS.names}

    wanted = f"{', '.join(map(repr, needed[:-1]))} and {needed[-1]!r}"
    sheet = Sheet(path, lambda cells: set(needed) <= headings(cells).keys(), wanted)
    columns, rows = headings(sheet.names), []
    for texts in sheet.batches([each.place for each in columns.values()]):
        cells: dict[str, Any] = {name: text.to_pylist() for name, text in zip(columns, texts, strict=True)}
        filled = [any(row) for row in zip(*cells.values(), strict=True)]
        for name, text in zip(columns, texts, strict=True):
            if name in ("start", "end"):
                cells[name] = sheet.numbers(text, columns[name].place) / size_of(TIME, columns[name].unit, units.time)
            elif name == "stream":
                cells[name] = [unescaped(stream).lower() or None for stream in cells[name]]
            else:
                cells[name] = list(map(unescaped, cells[name]))
        rows += [dict(zip(cells, row, strict=True)) for row in compress(zip(*cells.values(), strict=True), filled)]
    return rows


def _track(path: Path, text: str) -> list[dict[str, Any]]:
    rows = []
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip() and not line.startswith("\\"):  # a backslash begins the frequencies of the label above
            try:
                start, end, *label = line.split("\t", 2)
                times = {"start": float(start.replace(",", ".")), "end": float(end.replace(",", "."))}
            except ValueError as error:
                raise WordbindError(
                    f"{path}, line {number}: expected a start, an end and a label, with tabs"
                ) from error
            rows.append(times | {"label": "".join(label).strip()})
    return rows

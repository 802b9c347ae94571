"""Joints, hand positions and touches from a CSV file."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from wordbind.errors import blaming
from wordbind.models.arrays import Floats
from wordbind.sources.importers.headings import choose, has_time
from wordbind.sources.importers.sheet import Sheet


class CsvFile:
    """Its rows are the time and then the stream's columns, as they stand in the file.

    Attributes:
        units: What each of those columns' headings says, or None.
        origin: Text that may tell which arm it is.
    """

    def __init__(self, path: Path, stream: str, hardware: str | None) -> None:
        self.path, self._sheet = path, Sheet(path, has_time, "a column called 'time'")
        with blaming(path):
            self._headings = choose(stream, self._sheet.names, hardware)
        if stream == "touch":
            self._headings[1:] = [each for each in self._headings[1:] if not self._sheet.is_text(each.place)]
        self.names = [each.text for each in self._headings[1:]]
        self.units = [each.unit for each in self._headings]
        self.origin = " ".join([*self.names, path.name])

    def rows(self) -> Iterator[Floats]:
        places = [each.place for each in self._headings]
        for texts in self._sheet.batches(places):
            yield np.column_stack([self._sheet.numbers(*column) for column in zip(texts, places, strict=True)])

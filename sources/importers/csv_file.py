"""Timed rows from a CSV file."""

from collections.abc import Iterator
from pathlib import Path

from wordbind.display.text import abridged
from wordbind.errors import blaming
from wordbind.models.arrays import Floats
from wordbind.sources.importers.headings import choose, has_time, time_and_others
from wordbind.sources.importers.options import Options
from wordbind.sources.importers.sheet import Sheet
from wordbind.sources.importers.table import Table


class CsvFile(Table):
    def __init__(self, path: Path, stream: str, options: Options) -> None:
        self._sheet = Sheet(path, has_time, "a column called 'time'")
        with blaming(path):
            time, others = time_and_others(self._sheet.names)
            # Text where an arm's numbers belong is an error, which reading will report.
            usable = [each for each in others if stream in ("hand", "torso") or not self._sheet.is_text(each.place)]
            chosen = choose(stream, usable, options)
        self._places = [time.place, *(each.place for each in chosen.values())]
        self.columns, self.units = list(chosen), [time.unit, *(each.unit for each in chosen.values())]
        self.origin = " ".join([*(each.text for each in chosen.values()), path.name])
        if unused := set(others) - set(chosen.values()):
            self.remarks = [f"leaving out {abridged([each.text for each in others if each in unused])}"]

    def rows(self) -> Iterator[Floats]:
        return self._sheet.rows(self._places)

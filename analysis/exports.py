"""Recordings and segments as the files that other programs open."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike
from pyarrow import csv

from wordbind.data.blocks import Hand, Sound
from wordbind.data.events import Segment, Token, Utterance
from wordbind.data.facts import Facts
from wordbind.data.item import Item
from wordbind.data.kinds import kind_of
from wordbind.data.port import Port
from wordbind.data.tables import as_table
from wordbind.files import StrPath, atomically, file_name
from wordbind.pipeline import Pipeline
from wordbind.runtime.run import Run
from wordbind.runtime.sink import Sink
from wordbind.runtime.source import Source, Stored
from wordbind.sinks.recording import refuse_if_occupied, stretch, stretch_labels
from wordbind.sources.episodes import episode_spans
from wordbind.sources.streams import BRACKETED_UNIT
from wordbind.storage.formulas import escaped_table
from wordbind.storage.wav import wav_writer


def export(source: Stored, folder: StrPath, progress: Callable[[float], object] | None = None) -> list[Path]:
    """Write `audio.wav`, and a CSV file for each other stream and the labels, in a new folder.

    These are the files that `import` takes. Missing sound becomes silence.
    """
    with _new(Path(folder)) as draft:
        for stream, facts in source.facts.items():
            items = stretch(source, stream, progress)
            if kind_of(stream, facts) is Sound:
                _write_wav(draft / f"{stream}.wav", facts, source.end - source.start, (each.values for each in items))
            elif stream == "episodes":
                spans = np.reshape(list(episode_spans(items)), (-1, 2))
                csv.write_csv(pa.table({"start": spans[:, 0], "end": spans[:, 1]}), draft / "episodes.csv")
            else:
                port = Port(kind_of(stream, facts), _headed(facts))
                with csv.CSVWriter(draft / f"{stream}.csv", escaped_table(as_table([], port)).schema) as writer:
                    for item in items:
                        writer.write(escaped_table(as_table([item], port)))
        if (labels := stretch_labels(source)) is not None:
            csv.write_csv(escaped_table(labels), draft / "labels.csv")
    return sorted(Path(folder).iterdir())


def export_segments(pipeline: Pipeline, source: Stored, folder: StrPath, **run: Any) -> list[Path]:
    """Run a pipeline, and write each sound to `folder/STREAM/SYMBOL/START.wav` and any other to START.csv."""
    with _new(Path(folder)) as draft:
        pipeline.run(source, sinks=[_Segments(draft), *run.pop("sinks", ())], **run)
    return sorted(filter(Path.is_file, Path(folder).rglob("*")))


class _Segments(Sink):
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def attach(self, run: Run, source: Source) -> None:
        self.run = run

    def write(self, stream: str, item: Item) -> None:
        segment = item.segment if isinstance(item, Token) else item
        if not isinstance(segment, Segment):
            return
        folder, facts = self.folder / stream, self.run.raw_facts(stream)
        if isinstance(item, Token):
            title = "unknown" if item.symbol is None else "-".join(filter(None, [str(item.symbol), item.name]))
            folder /= file_name(title)
        folder.mkdir(parents=True, exist_ok=True)
        if isinstance(segment, Utterance):
            _write_wav(folder / f"{segment.start:09.3f}.wav", facts, segment.end - segment.start, [segment.raw])
        else:
            rows = Hand(times=np.linspace(segment.start, segment.end, len(segment.raw)).round(6), values=segment.raw)
            csv.write_csv(escaped_table(as_table([rows], Port(Hand, facts))), folder / f"{segment.start:09.3f}.csv")


def _headed(facts: Facts) -> Facts:
    """With the units in the columns' names, wherever `import` would not assume them."""
    if facts.hardware or facts.group("position") or facts.group("torso") or not facts.groups:
        return facts
    units = (group.units for group in facts.groups for _ in group.columns)
    names = (
        f"{name} ({unit})" if unit and not BRACKETED_UNIT.search(name) else name
        for name, unit in zip(facts.columns, units, strict=True)
    )
    return facts.but(columns=tuple(names))


@contextmanager
def _new(folder: Path) -> Iterator[Path]:
    refuse_if_occupied(folder)
    with atomically(folder) as draft:
        draft.mkdir()
        yield draft


def _write_wav(path: Path, facts: Facts, seconds: float, pieces: Iterable[ArrayLike]) -> None:
    with wav_writer(path, facts.rate, len(facts.columns), (facts.depth or 32) > 16, seconds) as write:
        for samples in pieces:
            write(np.nan_to_num(samples))

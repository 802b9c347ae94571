"""A session as the files that a lab has."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from wordbind.data.blocks import Series, Sound
from wordbind.data.events import Mark
from wordbind.data.facts import Facts, Side
from wordbind.data.kinds import check_name, kind_of
from wordbind.display.text import duration
from wordbind.errors import WordbindError, blaming
from wordbind.files import StrPath
from wordbind.models.robots.icub import ARM_PORT, JOINTS
from wordbind.runtime.source import Stored
from wordbind.sources.episodes import episode_marks
from wordbind.sources.importers.alignment import align
from wordbind.sources.importers.csv_file import CsvFile
from wordbind.sources.importers.dumper import DumpedRows, DumpedSound, is_dump
from wordbind.sources.importers.labels import moved, read_labels
from wordbind.sources.importers.series_file import SeriesFile
from wordbind.sources.importers.sound_file import BATCH, AudioFile
from wordbind.sources.streams import ordered
from wordbind.sources.units import Units

DIGITS = 6  # a Unix time holds no more as a float


class Files(Stored):
    """Streams from files, to run a pipeline on or to save with `sinks.record`. docs/formats.md describes them.

    Each stream's file is given under its name, as to `dict`: `Files(audio="a.wav", force="force.csv")`.

    Args:
        labels, episodes: What the tutor meant, and when each demonstration starts and ends.
        side: Which arm.
        hardware: Says that the joints are an iCub's, and of which version.
        time_unit: "s", "ms", "us" or "ns", for every CSV file or by the name of the stream.
        angle_unit: "deg" or "rad".
        length_unit: "m", "cm" or "mm".
        offsets: The seconds into the recording at which a stream's file begins.

    Attributes:
        assumptions: What had to be assumed, as sentences for the user. Whatever is left out is logged as a warning.
    """

    def __init__(
        self,
        streams: Mapping[str, StrPath | None] | None = None,
        /,
        *,
        labels: StrPath | None = None,
        episodes: StrPath | None = None,
        side: Side | None = None,
        hardware: str | None = None,
        time_unit: str | Mapping[str, str] | None = None,
        angle_unit: str | None = None,
        length_unit: str | None = None,
        offsets: Mapping[str, float] | None = None,
        **named: StrPath | None,
    ) -> None:
        def units(stream: str) -> Units:
            return Units(
                time_unit.get(stream) if isinstance(time_unit, Mapping) else time_unit, angle_unit, length_unit
            )

        paths = {stream: _existing(path) for stream, path in {**(streams or {}), **named}.items() if path}
        if not paths:
            raise WordbindError("name at least one file: of audio, joints, torso, hand, touch or another stream")
        self._files = {stream: _open(paths[stream], stream, units(stream), side, hardware) for stream in ordered(paths)}
        self._aligned = align({stream: (file.first, file.end) for stream, file in self._files.items()}, offsets or {})
        self.assumptions = list(self._aligned.notes)
        for stream, file in self._files.items():
            for remark in file.remarks:
                logging.getLogger("wordbind").warning("%s: %s", paths[stream], remark)
        self.facts = {stream: file.facts for stream, file in self._files.items()}
        self.end = max(
            float(np.ceil(round((f.end - self._aligned.zeros[s]) * 1e6, 3))) / 1e6 for s, f in self._files.items()
        )
        if arm := self.facts.get("joints"):
            self.facts["joints"] = self._identified(arm, hardware)
        self._labels = self._read_labels(_existing(labels), units("labels")) if labels else None
        if episodes:
            spans = self._placed(read_labels(_existing(episodes), units("episodes"), ("start", "end"))).to_pydict()
            with blaming(episodes):
                self._episodes = episode_marks(zip(spans["start"], spans["end"], strict=True), self.end)
            self.facts["episodes"] = Facts()

    def labels(self) -> pa.Table | None:
        return self._labels

    def read(self, stream: str) -> Iterator[Any]:
        if stream == "episodes":
            return iter(self._episodes)
        file, zero = self._files[stream], self._aligned.zeros[stream]
        if isinstance(file, SeriesFile):
            return (_retimed(block, zero) for block in file.blocks())
        return _without_holes(file.blocks(), round((file.first - zero) * file.facts.rate))

    def _identified(self, arm: Facts, hardware: str | None) -> Facts:
        if not arm.hardware:
            if len(arm.columns) in (len(JOINTS), len(ARM_PORT)):
                self.assumptions.append("the joints are not taken for an iCub's; if they are, add --hardware VERSION")
            return arm
        if not (arm.side and hardware):
            arm = arm.but(side=arm.side or "right")
            self.assumptions.append(
                f"taking the joints for a version {arm.hardware} {arm.side} arm (--hardware, --side)"
            )
        return arm

    def _read_labels(self, path: Path, units: Units) -> pa.Table:
        if not len(labels := self._placed(read_labels(path, units))):
            raise WordbindError(f"{path} holds no label")
        if (late := labels["start"].to_numpy().min() - self.end) > 0:
            raise WordbindError(
                f"{path}: the first label would come {duration(late)} after the recording's end; "
                "if its times are not seconds, add --time-unit labels=ms"
            )
        return labels

    def _placed(self, spans: pa.Table) -> pa.Table:
        """Spans are on the files' clock if they fall on it. Otherwise they count from the start of the sound."""
        clock, zeros = self._aligned.clock, self._aligned.zeros
        if clock is not None and len(spans) and np.median(spans["end"].to_numpy()) >= clock:
            zero = clock
        elif "audio" in zeros:
            zero = zeros["audio"] - self._files["audio"].first
        else:
            zero = min(zeros.values()) if clock is None else 0.0
        return moved(spans, -zero)


def _open(
    path: Path, stream: str, units: Units, side: Side | None, hardware: str | None
) -> AudioFile | DumpedSound | SeriesFile:
    check_name(stream)
    if kind_of(stream) is Mark:
        raise WordbindError(f"the name '{stream}' is reserved; give the stream another")
    if stream == "audio":
        return (DumpedSound if is_dump(path) else AudioFile)(path)
    table = DumpedRows(path, stream) if is_dump(path) else CsvFile(path, stream, hardware)
    return SeriesFile(path, table, stream, units, side, hardware)


def _retimed(block: Series, zero: float) -> Series:
    return block.but(times=np.round(block.times - zero, DIGITS))


def _without_holes(blocks: Iterator[Sound], delay: int) -> Iterator[Sound]:
    """Start `delay` samples in, with missing sound wherever there is none."""
    reached = 0
    for sound in blocks:
        for index in range(reached, sound.index + delay, BATCH):
            shape = (min(BATCH, sound.index + delay - index), sound.values.shape[1])
            yield sound.but(values=np.full(shape, np.nan, np.float32), index=index)
        yield sound.but(index=sound.index + delay)
        reached = sound.index + delay + len(sound.values)


def _existing(path: StrPath) -> Path:
    if not Path(path).exists():
        raise WordbindError(f"there is no file {path}")
    return Path(path)

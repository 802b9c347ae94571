"""A session as the files that a lab has."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from wordbind.data.blocks import Series, Sound
from wordbind.data.facts import Facts, Side
from wordbind.display.text import duration
from wordbind.errors import WordbindError, blaming, unknown
from wordbind.files import StrPath
from wordbind.models.robots.icub import ARM_PORT, JOINTS
from wordbind.runtime.source import Stored
from wordbind.sources.episodes import Span, episode_marks
from wordbind.sources.importers.alignment import align
from wordbind.sources.importers.labels import moved, read_labels
from wordbind.sources.importers.options import Options
from wordbind.sources.importers.readers import open_file
from wordbind.sources.importers.series_file import SeriesFile
from wordbind.sources.importers.sound_file import BATCH
from wordbind.sources.streams import ordered
from wordbind.sources.units import Units
from wordbind.storage.format import LABELS

DIGITS = 6  # a Unix time holds no more as a float


class Files(Stored):
    """Streams from files, to run a pipeline on or to save with `sinks.record`. docs/formats.md describes them.

    Each stream's file is given under its name, as to `dict`: `Files(audio="a.wav", force="force.csv")`.

    Args:
        labels, episodes: What the tutor meant, and when each demonstration starts and ends.
        side: Which arm.
        hardware: Says that the joints are an iCub's, and of which version.
        urdf, tip: For any other arm: its description, and the link that is its hand.
        topics: A bag's topic or a data set's feature, by the name of the stream, where several fit.
        audio_rate, audio_channels: Of a bag's bare samples.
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
        urdf: StrPath | None = None,
        tip: str | None = None,
        topics: Mapping[str, str] | None = None,
        audio_rate: int | None = None,
        audio_channels: int | None = None,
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
        if (urdf or tip) and (hardware or "joints" not in paths):
            raise WordbindError("--urdf and --tip describe --joints, and go in place of an iCub's --hardware")
        if strays := (topics := topics or {}).keys() - paths.keys():
            raise unknown("file for the topic of", min(strays), paths)
        told = Options(Units(), side, hardware, Path(urdf) if urdf else None, tip, None, audio_rate, audio_channels)
        self._files = {
            stream: open_file(paths[stream], stream, replace(told, units=units(stream), topic=topics.get(stream)))
            for stream in ordered(paths)
        }
        self._line_up(offsets or {})
        for stream, file in self._files.items():
            self.assumptions += [f"{paths[stream]}: {note}" for note in file.notes]
            for remark in file.remarks:
                logging.getLogger("wordbind").warning("%s: %s", paths[stream], remark)
        self.facts = {stream: file.facts for stream, file in self._files.items()}
        if arm := self.facts.get("joints"):
            self.facts["joints"] = self._identified(arm, hardware)
        own_episodes, own_labels = self._own_spans()
        self._labels = self._read_labels(_existing(labels), units("labels")) if labels else own_labels
        if episodes or own_episodes:
            spans = self._read_episodes(_existing(episodes), units("episodes")) if episodes else own_episodes
            with blaming(episodes or "its episodes"):
                self._episodes, self.facts["episodes"] = episode_marks(spans, self.end), Facts()

    def labels(self) -> pa.Table | None:
        return self._labels

    def read(self, stream: str) -> Iterator[Any]:
        if stream == "episodes":
            return iter(self._episodes)
        file, zero = self._files[stream], self._aligned.zeros[stream]
        if isinstance(file, SeriesFile):
            return (_retimed(block, zero) for block in file.blocks())
        return _without_holes(file.blocks(), round((file.first - zero) * file.facts.rate))

    def _line_up(self, offsets: Mapping[str, float]) -> None:
        spans = {stream: (file.first, file.end) for stream, file in self._files.items()}
        self._aligned = align(spans, offsets, [stream for stream, file in self._files.items() if file.clocked])
        self.assumptions = list(self._aligned.notes)
        end = max(spans[stream][1] - zero for stream, zero in self._aligned.zeros.items())
        self.end = float(np.ceil(round(end * 10**DIGITS, 3))) / 10**DIGITS

    def _own_spans(self) -> tuple[list[Span], pa.Table | None]:
        """The episodes and the labels that a data set brings with it."""
        for stream, file in self._files.items():
            if isinstance(file, SeriesFile) and (episodes := file.table.episodes):
                zero = self._aligned.zeros[stream]
                rows = [{"start": start, "end": end, "label": task} for start, end, task in file.table.tasks]
                spans = [(round(start - zero, DIGITS), round(end - zero, DIGITS)) for start, end in episodes]
                return spans, moved(pa.Table.from_pylist(rows, LABELS), -zero) if rows else None
        return [], None

    def _read_episodes(self, path: Path, units: Units) -> list[Span]:
        return [
            (row["start"], row["end"]) for row in self._placed(read_labels(path, units, ("start", "end"))).to_pylist()
        ]

    def _identified(self, arm: Facts, hardware: str | None) -> Facts:
        if not arm.hardware:
            file = self._files["joints"]
            if len(arm.columns) in (len(JOINTS), len(ARM_PORT)) and not (arm.urdf or file.notes or file.clocked):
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

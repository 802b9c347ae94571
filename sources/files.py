"""A session as the files that a lab has."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from wordbind.data.blocks import Block, Series, Sound
from wordbind.data.facts import Side
from wordbind.display.text import duration
from wordbind.errors import WordbindError
from wordbind.files import StrPath
from wordbind.runtime.source import Stored
from wordbind.sources.importers.alignment import align
from wordbind.sources.importers.dumper import DumpedSound, is_dump
from wordbind.sources.importers.labels import moved, read_labels
from wordbind.sources.importers.series_file import SeriesFile
from wordbind.sources.importers.sound_file import BATCH, AudioFile
from wordbind.sources.units import Units

DIGITS = 6  # a Unix time holds no more as a float


class Files(Stored):
    """Streams from files, to run a pipeline on or to save with `sinks.record`. docs/formats.md describes them.

    Args:
        side, hardware: Of the arm.
        time_unit: "s", "ms", "us" or "ns", for every CSV file or by the name of the stream.
        angle_unit: "deg" or "rad".
        length_unit: "m", "cm" or "mm".
        offsets: The seconds into the recording at which a stream's file begins.

    Attributes:
        assumptions: What had to be assumed, as sentences for the user.
    """

    def __init__(
        self,
        *,
        audio: StrPath | None = None,
        joints: StrPath | None = None,
        torso: StrPath | None = None,
        hand: StrPath | None = None,
        touch: StrPath | None = None,
        labels: StrPath | None = None,
        side: Side | None = None,
        hardware: str | None = None,
        time_unit: str | Mapping[str, str] | None = None,
        angle_unit: str | None = None,
        length_unit: str | None = None,
        offsets: Mapping[str, float] | None = None,
    ) -> None:
        def units(stream: str) -> Units:
            return Units(
                time_unit.get(stream) if isinstance(time_unit, Mapping) else time_unit, angle_unit, length_unit
            )

        self._files: dict[str, AudioFile | DumpedSound | SeriesFile] = {}
        if audio:
            self._files["audio"] = (DumpedSound if is_dump(_existing(audio)) else AudioFile)(Path(audio))
        for stream, path in {"joints": joints, "torso": torso, "hand": hand, "touch": touch}.items():
            if path:
                self._files[stream] = SeriesFile(_existing(path), stream, units(stream), side, hardware)
        if not self._files:
            raise WordbindError("name at least one file of audio, joints, torso, hand or touch")
        self._aligned = align({stream: (file.first, file.end) for stream, file in self._files.items()}, offsets or {})
        self.assumptions = list(self._aligned.notes)
        self.facts = {stream: file.facts for stream, file in self._files.items()}
        self.end = max(
            float(np.ceil(round((f.end - self._aligned.zeros[s]) * 1e6, 3))) / 1e6 for s, f in self._files.items()
        )
        if (arm := self.facts.get("joints")) and not (arm.side and arm.hardware):
            self.facts["joints"] = arm = replace(arm, side=arm.side or "right", hardware=arm.hardware or "2")
            self.assumptions.append(
                f"taking the joints for a version {arm.hardware} {arm.side} arm (--hardware, --side)"
            )
        self._labels = self._placed(read_labels(_existing(labels), units("labels")), labels) if labels else None

    def labels(self) -> pa.Table | None:
        return self._labels

    def read(self, stream: str) -> Iterator[Block]:
        file, zero = self._files[stream], self._aligned.zeros[stream]
        if isinstance(file, SeriesFile):
            return (_retimed(block, zero) for block in file.blocks())
        return _without_holes(file.blocks(), round((file.first - zero) * file.facts.rate))

    def _placed(self, labels: pa.Table, path: StrPath) -> pa.Table:
        """Labels are on the files' clock if they fall on it. Otherwise they count from the start of the sound."""
        starts, clock, zeros = labels["start"].to_numpy(), self._aligned.clock, self._aligned.zeros
        if not len(starts):
            raise WordbindError(f"{path} holds no label")
        if clock is not None and np.median(starts) >= clock:
            zero = clock
        elif "audio" in zeros:
            zero = zeros["audio"] - self._files["audio"].first
        else:
            zero = min(zeros.values()) if clock is None else 0.0
        if (late := starts.min() - zero) > self.end:
            raise WordbindError(
                f"{path}: the first label would come {duration(late - self.end)} after the recording's end; "
                "if its times are not seconds, add --time-unit labels=ms"
            )
        return moved(labels, -zero)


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

"""Sound from any file that FFmpeg decodes, video included. Its length is counted, never taken from a header."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import av
import numpy as np

from wordbind.data.blocks import Sound
from wordbind.display.text import counted, duration
from wordbind.errors import WordbindError, blaming
from wordbind.sources.arrays import as_sound
from wordbind.sources.importers.table import SoundFile
from wordbind.sources.importers.wav_header import WavHeader
from wordbind.sources.streams import sound_facts

BATCH = 1 << 18  # values at a time
DEPTHS = {"u8": 8, "s16": 16, "s32": 32}
GAP = 0.1  # seconds by which a frame's stamp may be late, before the sound counts as having a hole
ESTIMATED = {"mp3", "aac", "wav"}  # formats whose stated length may be a guess


class AudioFile(SoundFile):
    """It has no clock: it runs from `first`, which is 0, to `end` seconds."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.remarks: list[str] = []
        with path.open("rb") as file:
            self._wav = WavHeader.read(file)
        self._damaged, samples, layouts = 0, 0, {}
        with self._opened() as stream:
            for index, frame in self._frames(stream):
                layouts[frame.sample_rate, frame.layout.nb_channels] = frame.format.packed.name
                samples = index + frame.samples
            stated = stream.container.format.name not in ESTIMATED and stream.duration
            declared, tracks = float((stated or 0) * stream.time_base), len(stream.container.streams.audio)
        if len(layouts) != 1:
            raise WordbindError(f"{path} {'changes its rate or its channels midway' if layouts else 'holds no sound'}")
        (rate, channels), kind = layouts.popitem()
        with blaming(path):
            self.facts = sound_facts(rate, channels, DEPTHS.get(kind))
        self.end = samples / rate
        if self._wav and self._wav.cut_short:
            declared = self.end * self._wav.declared / self._wav.present
        self._remark(declared, tracks)

    def blocks(self) -> Iterator[Sound]:
        first, reached, parts = 0, 0, list[np.ndarray]()
        with self._opened() as stream:
            for index, frame in self._frames(stream):
                if parts and (index > reached or (reached - first) * len(self.facts.columns) >= BATCH):
                    yield self._sound(parts, first)
                    parts = []
                first, reached = first if parts else index, index + frame.samples
                samples = frame.to_ndarray()
                parts.append(samples.T if frame.format.is_planar else samples.reshape(frame.samples, -1))
        yield self._sound(parts, first)

    def _remark(self, declared: float, tracks: int) -> None:
        if (self._wav and self._wav.cut_short) or declared > self.end + GAP:
            self.remarks.append(f"it is cut short: {duration(self.end)} are there, of {duration(declared)}")
        elif self._damaged:
            self.remarks.append(f"leaving out {counted(self._damaged, 'damaged packet')} of sound")
        if tracks > 1:
            self.remarks.append(f"taking the first of its {tracks} sound tracks")

    def _sound(self, parts: list[np.ndarray], index: int) -> Sound:
        samples = np.concatenate(parts)
        if samples.dtype == np.uint8:
            samples = (samples ^ 0x80).view(np.int8)
        elif self._wav and self._wav.shift:
            samples <<= self._wav.shift
        return as_sound(samples, self.facts.rate, index)

    def _frames(self, stream: Any) -> Iterator[tuple[int, Any]]:
        """Each with the number of its first sample."""
        index, zero, self._damaged = 0, None, 0
        left = self._wav.present if self._wav and self._wav.raw else None
        for packet in stream.container.demux(stream):
            if left is not None:  # bare samples would run on into whatever follows them
                packet, left = av.Packet(bytes(packet)[:left]), max(left - packet.size, 0)
                if not packet.size:
                    return
            try:
                frames = stream.decode(packet)
            except av.InvalidDataError:
                self._damaged += 1
                continue
            for frame in frames:
                if frame.pts is not None and frame.time_base:
                    zero = frame.time if zero is None else zero
                    stamped = round((frame.time - zero) * frame.sample_rate)
                    index = stamped if stamped - index > GAP * frame.sample_rate else index
                yield index, frame
                index += frame.samples

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        wav, options = self._wav, {"protocol_whitelist": "file"}  # a playlist may name addresses
        if wav and wav.raw:
            options |= {"sample_rate": str(wav.rate), "ch_layout": f"{wav.channels}C"}
            options |= {"skip_initial_bytes": str(wav.offset)}
        elif wav:
            options |= {"max_size": str(1 << 16), "ignore_length": str(int(wav.understated))}
        try:
            name = f"file:{self.path}"
            with av.open(name, format=wav.raw if wav else None, options=options) as container:
                if not container.streams.audio:
                    raise WordbindError(f"{self.path} holds no sound")
                yield container.streams.audio[0]
        except av.FFmpegError as error:
            raise WordbindError(f"{self.path} cannot be read as sound: {error.strerror}") from error

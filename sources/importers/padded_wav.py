"""WAV with 24-bit samples in the low bytes of 32, as `arecord -f S24_LE` writes it. libsndfile misreads that."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

PCM, EXTENSIBLE = 1, 0xFFFE


@dataclass(frozen=True)
class PaddedWav:
    path: Path
    offset: int
    frames: int
    channels: int

    @classmethod
    def recognise(cls, path: Path) -> "PaddedWav | None":
        with path.open("rb") as file:
            if file.read(12)[:4] != b"RIFF":
                return None
            layout = b""
            while len(header := file.read(8)) == 8 and header[:4] != b"data":
                size = int.from_bytes(header[4:], "little")
                after = file.tell() + size + size % 2
                layout = file.read(min(size, 20)) if header[:4] == b"fmt " else layout
                file.seek(after)
            offset = file.tell()
        kind, channels, _, _, frame_bytes, bits, _, valid_bits = struct.unpack_from(
            "<HHIIHHHH", layout.ljust(20, b"\0")
        )
        if frame_bytes != 4 * channels or {PCM: bits, EXTENSIBLE: valid_bits}.get(kind) != 24:
            return None
        size = min(int.from_bytes(header[4:], "little"), path.stat().st_size - offset)
        wav = cls(path, offset, size // frame_bytes, channels)
        # By the standard the samples are in the high bytes, which libsndfile reads well, and the lowest is zero.
        return wav if any((words & 0xFF).any() for words in wav._words(1 << 16)) else None

    def samples(self, batch: int) -> Iterator[np.ndarray]:
        """int32 at full scale, of shape (batch, channels)."""
        return (words << 8 for words in self._words(batch))

    def _words(self, batch: int) -> Iterator[np.ndarray]:
        for first in range(0, self.frames, batch):
            count, offset = min(batch, self.frames - first) * self.channels, self.offset + 4 * self.channels * first
            yield np.fromfile(self.path, "<i4", count, offset=offset).reshape(-1, self.channels)

"""What a WAV file's header says, for the cases that the decoder gets wrong or passes over in silence."""

from __future__ import annotations

import re
import struct
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np

PCM, FLOAT, EXTENSIBLE = 1, 3, 0xFFFE
UNKNOWN_SIZE = 0x7FFF0000  # a program that writes to a pipe declares this many bytes or more


@dataclass(frozen=True)
class WavHeader:
    """
    Attributes:
        offset: Where the samples start.
        declared, present: The bytes of samples that it claims, and that the file holds.
        raw: The decoder's name for the bare samples, if it would misread them with their header.
        shift: Bits by which to move those up. `arecord -f S24_LE` puts 24 bits in the low bytes of 32.
    """

    rate: int
    channels: int
    offset: int
    declared: int
    present: int
    raw: str | None
    shift: int

    @classmethod
    def read(cls, file: BinaryIO) -> WavHeader | None:
        length = file.seek(0, 2)
        file.seek(0)
        if (order := {b"RIFF": "<", b"RIFX": ">"}.get(file.read(12)[:4])) is None:
            return None
        layout = b""
        while len(chunk := file.read(8)) == 8:
            (size,), offset = struct.unpack(f"{order}I", chunk[4:]), file.tell()
            if chunk[:4] == b"data":
                break
            layout = file.read(min(size, 28)) if chunk[:4] == b"fmt " else layout
            file.seek(offset + size + size % 2)
        else:
            return None
        kind, channels, rate, _, frame, bits, _, valid, _, subkind = struct.unpack(
            f"{order}HHIIHHHHII", layout.ljust(28, b"\0")
        )
        kind, bits = (subkind, valid) if kind == EXTENSIBLE else (kind, bits)
        present = size if _is_chunk(file, offset + size + size % 2, length) else length - offset
        width, raw, shift = 8 * frame // max(channels, 1), None, 0
        if order == ">" and width in {PCM: (16, 24, 32), FLOAT: (32, 64)}.get(kind, ()):
            raw = f"{'s' if kind == PCM else 'f'}{width}be"
        elif (kind, bits, width) == (PCM, 24, 32):
            raw, shift = "s32le", 8 * _low_bytes_used(file, offset, present)
        return cls(rate, channels, offset, size, present, raw, shift)

    @property
    def cut_short(self) -> bool:
        return self.present < self.declared < UNKNOWN_SIZE

    @property
    def understated(self) -> bool:
        """As when a recorder dies between two updates of the size."""
        return self.present > self.declared + 1


def _is_chunk(file: BinaryIO, offset: int, length: int) -> bool:
    """Whether something other than samples starts here, such as a list of tags."""
    file.seek(min(offset, length))
    head = file.read(8)
    fits = min(int.from_bytes(head[4:], "little"), int.from_bytes(head[4:], "big")) <= length - offset
    return head[:3] in (b"ID3", b"TAG") or bool(re.fullmatch(rb"[\w ]{4}", head[:4]) and fits)


def _low_bytes_used(file: BinaryIO, offset: int, size: int) -> bool:
    """By the standard, 24 bits lie in the high bytes of 32, and the lowest is zero."""
    file.seek(offset)
    batches = (file.read(min(1 << 20, size - start)) for start in range(0, size, 1 << 20))
    return any(np.frombuffer(batch, np.uint8)[::4].any() for batch in batches)

"""Logs that yarpdatadumper wrote. A line is a counter, one or two times, and a message."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from wordbind.data.blocks import Sound
from wordbind.errors import WordbindError
from wordbind.models.arrays import Floats
from wordbind.models.robots.rotations import from_axis_angle
from wordbind.sources.arrays import as_sound
from wordbind.sources.importers.alignment import place_messages
from wordbind.sources.importers.table import SoundFile, Table
from wordbind.sources.streams import UNIX, is_icub_arm, sound_facts

LINE = re.compile(rb"\s*-?\d+\s+\d+\.\d+\s+[-(\dn]")
LINES = 8192  # at a time
SAME_CLOCK = 1.0  # seconds within which the sender's clock and the receiver's count as one


def is_dump(path: Path) -> bool:
    if path.is_dir():
        return True
    with path.open("rb") as file:
        return bool(LINE.match(file.read(200)))


class _Log:
    def __init__(self, path: Path) -> None:
        self.path = path / "data.log" if path.is_dir() else path
        if not self.path.is_file():
            raise WordbindError(f"{path} is a folder with no data.log, bag or meta/info.json")
        info = self.path.with_name("info.log")
        about = info.read_text(errors="replace") if info.is_file() and self.path.name == "data.log" else ""
        self.origin = " ".join([*re.findall(r"/\S+", about), self.path.name, self.path.parent.name])
        self._head = next(self.lines(1), [""])[0].split()
        if len(self._head) < 3:
            raise WordbindError(f"{self.path} holds no message")
        # Where the sender gives no stamp, a zero stands for it.
        third_is_time = re.fullmatch(r"\d+\.\d{6}", self._head[2]) and float(self._head[2]) > UNIX
        self._stamps = 2 if "tx+rx" in about or third_is_time else 1

    def lines(self, count: int) -> Iterator[list[str]]:
        """A last line without its line end was cut short."""
        with self.path.open(errors="replace") as file:
            whole = (line for line in file if line.endswith("\n") and not line.isspace())
            while batch := list(islice(whole, count)):
                yield batch

    def _parse(self, lines: list[str], columns: int) -> Floats:
        try:
            return np.loadtxt(lines, usecols=range(columns), ndmin=2, comments=None)
        except ValueError as error:
            reason = re.sub(r" at row \d+.*", "", str(error))
            raise WordbindError(f"{self.path} has a line that is not like its first: {reason}") from error


class DumpedRows(_Log, Table):
    """`state:o`, `stateExt:o`, a Cartesian state, or any other port of numbers."""

    def __init__(self, path: Path, stream: str) -> None:
        super().__init__(path)
        self._width = len(_first_list(" ".join(self._head)).split()) - 1 - self._stamps
        self._axis_angle = stream == "hand" and self._width == 7
        self.columns, self.units = self._width, ["s", *[None] * self._width]
        self.icub = is_icub_arm(self.origin)

    def rows(self) -> Iterator[Floats]:
        shift = None
        for lines in self.lines(LINES):
            rows = self._parse(list(map(_first_list, lines)), 1 + self._stamps + self._width)[:, 1:]
            if self._stamps == 2 and rows[0, 0]:
                # The sender's stamps are the more even, but the receiver's clock is the one that other logs share.
                shift = np.median(rows[:, 1] - rows[:, 0]) if shift is None else shift
                rows[:, 1] = rows[:, 0] + (shift if abs(shift) > SAME_CLOCK else 0)
            if self._axis_angle:
                rows[:, -4:] = from_axis_angle(rows[:, -4:-1], rows[:, -1:])
            yield rows[:, self._stamps - 1 :]


class DumpedSound(_Log, SoundFile):
    """Each message is `frames bytes channels rate (samples)`, one channel after the other, stamped after its last."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        if not "".join(self._head[5 + self._stamps :]).startswith("("):
            raise WordbindError(f"{self.path} is not a log of sound")
        fields = np.vstack([self._parse([line[:200] for line in lines], 5 + self._stamps) for lines in self.lines(256)])
        counters, stamps, (frames, size, channels, rate) = fields[:, 0], fields[:, -5], fields[:, -4:].T
        if not ((np.abs(fields) < 1e10).all() and 0 < frames.min() <= frames.max() < 1e7):
            raise WordbindError(f"{self.path} has a message with an impossible time or size")
        if np.ptp(fields[:, -3:], axis=0).any() or size[0] != 2:
            raise WordbindError(f"{self.path} must be 16-bit sound of one rate and channel count throughout")
        self.facts = sound_facts(int(rate[0]), int(channels[0]), 16)
        self.first, self._starts = place_messages(stamps, frames.astype(int), self.facts.rate, counters)
        self.end = self.first + (self._starts[-1] + frames[-1]) / self.facts.rate
        self._frames = frames.astype(int)

    def blocks(self) -> Iterator[Sound]:
        channels = len(self.facts.columns)
        for start, frames, (line,) in zip(self._starts, self._frames, self.lines(1), strict=False):
            try:
                samples = np.array(line.partition("(")[2].partition(")")[0].split(), np.int16).reshape(channels, frames)
            except (ValueError, OverflowError) as error:
                raise WordbindError(f"{self.path} has a damaged message at {start / self.facts.rate:.2f} s") from error
            yield as_sound(np.ascontiguousarray(samples.T), self.facts.rate, int(start))


def _first_list(line: str) -> str:
    """`stateExt:o` gives the angles in brackets, and then ten more lists."""
    return line.partition(")")[0].replace("(", " ")

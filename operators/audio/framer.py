"""Sound cut into frames."""

from collections.abc import Iterator

from wordbind.data.blocks import Frames, Sound
from wordbind.data.facts import Facts, numbered
from wordbind.dsl.operator import Count, Operator, running
from wordbind.errors import WordbindError
from wordbind.models.audio.spectra import frames_of
from wordbind.models.signal.row_buffer import RowBuffer


class Framer(Operator[Sound, Frames]):
    """Cut mono sound into frames: frame k holds `size` samples from sample k * `hop` on.

    Args:
        size: Samples in a frame.
        hop: Samples from one frame to the next. None is half the size.
    """

    size: Count = 512
    hop: Count | None = None

    buffer: RowBuffer = running(RowBuffer)

    def open(self) -> Facts:
        if len(self.facts.columns) != 1:
            raise WordbindError(f"it takes one channel, not {len(self.facts.columns)}; put Mono() before it")
        self.step = self.hop or max(1, self.size // 2)
        lag = self.facts.lag + (self.size - 1) / self.facts.rate
        return Facts(rate=self.facts.rate / self.step, columns=numbered("s", self.size), lag=lag, raw=self.facts)

    def process(self, sound: Sound) -> Iterator[Frames]:
        self.buffer.append(sound.values[:, 0], sound.index)
        first = -(-self.buffer.start // self.step)
        frames = frames_of(self.buffer.read(first * self.step, self.buffer.end), self.size, self.step)
        self.buffer.forget((first + len(frames)) * self.step)
        yield Frames(values=frames, rate=sound.rate / self.step, index=first, until=sound.until, sound=sound)

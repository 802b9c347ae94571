"""Sound at another rate."""

from collections.abc import Iterator
from typing import Annotated

import numpy as np
from msgspec import Meta

from wordbind.data.blocks import Sound
from wordbind.data.facts import Facts
from wordbind.dsl.operator import Operator, running
from wordbind.models.signal.resampling import Polyphase
from wordbind.models.signal.row_buffer import RowBuffer


class Resampler(Operator[Sound, Sound]):
    """Convert sound to `rate` samples a second. Sound at that rate already passes untouched."""

    rate: Annotated[int, Meta(gt=0, le=384_000)] = 16_000

    buffer: RowBuffer = running(RowBuffer)
    position: int = running(int)

    def open(self) -> Facts:
        if self.facts.rate == self.rate:
            return self.facts
        self.filter = Polyphase(round(self.facts.rate), self.rate)
        return self.facts.but(rate=self.rate, depth=None, lag=self.facts.lag + self.filter.reach / self.facts.rate)

    def process(self, sound: Sound) -> Iterator[Sound]:
        if self.facts.rate == self.rate:
            yield sound
            return
        if not self.buffer.pieces:
            self.buffer.append(self._silence(), sound.index - self.filter.reach)
            self.position = self.filter.first_output(sound.index)
        self.buffer.append(sound.values, sound.index)
        yield self._convert(sound.until)

    def flush(self) -> Iterator[Sound]:
        if self.buffer.pieces:
            self.buffer.append(self._silence(), self.buffer.end)
            yield self._convert(self.now)

    def _convert(self, until: float) -> Sound:
        start, self.position = (
            self.position,
            max(self.position, self.filter.first_output(self.buffer.end - self.filter.reach)),
        )
        values = self.filter.apply(
            self.buffer.read(self.buffer.start, self.buffer.end), self.buffer.start, start, self.position
        )
        self.buffer.forget(self.filter.first_input(self.position))
        return Sound(values=values, rate=self.rate, index=start, until=until)

    def _silence(self) -> np.ndarray:
        return np.zeros((self.filter.reach, len(self.facts.columns)), np.float32)

"""Telling the user what is wrong with live input, while it can still be put right."""

from collections.abc import Callable

import numpy as np

from wordbind.data.blocks import Sound
from wordbind.data.events import Mark
from wordbind.data.item import Item

MUTED_AFTER = 3.0  # seconds
SILENT = 1.5 / 32768
CLIPPED = 0.999
CLIPPED_SAMPLES = 4
REMINDER = 30.0  # seconds between warnings of clipping


class Health:
    """Is shown each block and mark, and calls `warn`."""

    def __init__(self, warn: Callable[[str], object]) -> None:
        self.warn = warn
        self.silence = 0.0
        self.clipped_at = -REMINDER

    def __call__(self, stream: str, item: Item) -> None:
        if isinstance(item, Sound):
            self._listen(item)
        elif isinstance(item, Mark) and item.kind == "lost":
            self.warn(f"{item.detail} has stopped arriving at {item.start:.1f} s; the rest goes on until it is back")
        elif isinstance(item, Mark) and item.kind == "gap":
            self.warn(f"{item.detail} has a gap of {item.end - item.start:.2f} s, from {item.start:.1f} s")
        elif isinstance(item, Mark) and item.kind == "zeros":
            self.warn(
                f"{item.detail} gives rows of zeros at {item.start:.1f} s; such rows are no poses, and are left out"
            )

    def _listen(self, sound: Sound) -> None:
        size, time = np.abs(sound.values), sound.index / sound.rate
        if (size < SILENT).all():
            before, self.silence = self.silence, self.silence + len(size) / sound.rate
            if before < MUTED_AFTER <= self.silence:
                self.warn("the microphone gives nothing but zeros; is it muted?")
            return
        self.silence = 0.0
        if time - self.clipped_at >= REMINDER and np.count_nonzero(size >= CLIPPED) >= CLIPPED_SAMPLES:
            self.clipped_at = time
            self.warn("the microphone is clipping; turn its gain down, or step back")

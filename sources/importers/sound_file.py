"""Sound from a WAV, FLAC, Ogg or MP3 file."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import soundfile

from wordbind.data.blocks import Sound
from wordbind.errors import WordbindError
from wordbind.sources.arrays import as_sound
from wordbind.sources.importers.padded_wav import PaddedWav
from wordbind.sources.streams import sound_facts

BATCH = 1 << 18  # values at a time
DEPTHS = {"PCM_S8": 8, "PCM_U8": 8, "PCM_16": 16, "ULAW": 16, "ALAW": 16, "PCM_24": 24, "PCM_32": 32}


class AudioFile:
    """It has no clock: it runs from `first`, which is 0, to `end` seconds."""

    first = 0.0
    remarks: Sequence[str] = ()

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._opened() as file:
            self.facts = sound_facts(file.samplerate, file.channels, DEPTHS.get(file.subtype))
            self._padded = PaddedWav.recognise(path)
            self.end: float = (self._padded or file).frames / file.samplerate
        if not self.end:
            raise WordbindError(f"{path} holds no sound")

    def blocks(self) -> Iterator[Sound]:
        index = 0
        for samples in self._samples(max(1, BATCH // len(self.facts.columns))):
            yield as_sound(samples, self.facts.rate, index)
            index += len(samples)

    def _samples(self, batch: int) -> Iterator[np.ndarray]:
        if self._padded:
            yield from self._padded.samples(batch)
            return
        with self._opened() as file:
            while len(samples := file.read(batch, "int16" if self.facts.depth == 16 else "float32")):
                yield samples

    @contextmanager
    def _opened(self) -> Iterator[soundfile.SoundFile]:
        try:
            with soundfile.SoundFile(self.path) as file:
                yield file
        except soundfile.LibsndfileError as error:
            raise WordbindError(f"{self.path} cannot be read as sound: {error.error_string}") from error

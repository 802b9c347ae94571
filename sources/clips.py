"""A labelled session, assembled from a data set with a folder for each word."""

import logging
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa

from wordbind.data.blocks import Sound
from wordbind.errors import WordbindError
from wordbind.files import StrPath
from wordbind.models.arrays import Floats
from wordbind.runtime.source import Stored
from wordbind.sources.arrays import as_sound
from wordbind.sources.importers.sound_file import AudioFile
from wordbind.sources.streams import sound_facts
from wordbind.storage.format import LABELS

SUFFIXES = {".wav", ".flac", ".ogg", ".opus", ".mp3", ".m4a", ".aac", ".aif", ".aiff", ".webm", ".mp4", ".mov"}
LEAD, PAUSES = 2.0, (1.0, 1.8)  # seconds before the first clip, and after each
LEVEL, NOISE = 0.05, 0.0015  # the root mean square of a clip, and of the noise throughout: 30 dB apart
FADE = 0.01  # seconds


class Clips(Stored):
    """The clips `folder/WORD/TAKE.wav` in shuffled order, at one level, with pauses, over faint noise.

    Folders whose names begin with _ or . are passed over.

    Args:
        words, takes: How many words to pick at random, and how many takes of each. None is all.
        match: Only clips whose names fit this pattern, such as one speaker's.
    """

    def __init__(
        self, folder: StrPath, words: int | None = None, takes: int | None = 10, match: str = "*", seed: int = 0
    ) -> None:
        found = clips_by_word(Path(folder), match)
        if not found:
            raise WordbindError(f"found no sound files like {Path(folder, 'WORD', match)}")
        rng, self.seed = np.random.default_rng(seed), seed
        chosen = [list(found.values())[place] for place in rng.permutation(len(found))[:words]]
        paths = [each[place] for each in chosen for place in rng.permutation(len(each))[:takes]]
        self.files = [AudioFile(paths[place]) for place in rng.permutation(len(paths))]
        for file in self.files:
            for remark in file.remarks:
                logging.getLogger("wordbind").warning("%s: %s", file.path, remark)
        self.rate = int(max(file.facts.rate for file in self.files))
        slots = [file.end + rng.uniform(*PAUSES) for file in self.files]
        self.onsets = np.rint(np.cumsum([LEAD, *slots]) * self.rate).astype(int)
        self.facts, self.end = {"audio": sound_facts(self.rate, 1, 16)}, int(self.onsets[-1]) / self.rate

    def labels(self) -> pa.Table:
        rows = [
            {"start": start, "end": start + file.end, "label": file.path.parent.name}
            for start, file in zip(self.onsets / self.rate, self.files, strict=False)
        ]
        return pa.Table.from_pylist(rows, LABELS)

    def read(self, stream: str) -> Iterator[Sound]:
        rng = np.random.default_rng(self.seed)
        for file, begin, end in zip([None, *self.files], [0, *self.onsets[:-1]], self.onsets, strict=True):
            samples = rng.normal(0, NOISE, end - begin)
            if file:
                clip = self._levelled(file)
                samples[: len(clip)] += clip
            yield as_sound(np.rint(samples.clip(-1, 1) * 32767).astype(np.int16), self.rate, int(begin))

    def _levelled(self, file: AudioFile) -> Floats:
        clip: Floats = np.nan_to_num(Sound.join(list(file.blocks())).values).mean(axis=1, dtype=float)
        clip -= clip.mean()
        if file.facts.rate != self.rate:
            from scipy.signal import resample_poly  # which takes a second to import

            clip = resample_poly(clip, self.rate, int(file.facts.rate))
        ramp = np.minimum(1, np.arange(len(clip)) / (FADE * self.rate))
        return clip * ramp * ramp[::-1] * LEVEL / (float(clip.std()) or 1)


def clips_by_word(folder: Path, match: str = "*") -> dict[str, list[Path]]:
    words = (word for word in sorted(folder.glob("[!_.]*")) if word.is_dir())
    found = {
        word.name: sorted(clip for clip in word.glob("[!.]*") if clip.suffix.lower() in SUFFIXES and clip.match(match))
        for word in words
    }
    return {word: clips for word, clips in found.items() if clips}

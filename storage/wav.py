"""Writing WAV files."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import soundfile
from numpy.typing import ArrayLike

LARGEST = 2**32 - 2**16  # bytes, beyond which it takes RF64's header


@contextmanager
def wav_writer(
    path: Path, rate: float, channels: int, floats: bool, seconds: float = 0.0
) -> Iterator[Callable[[ArrayLike], None]]:
    """Give a function that appends samples, as 16-bit integers or as `floats`. `seconds` is how long it will be."""
    width, subtype = (4, "FLOAT") if floats else (2, "PCM_16")
    header = "WAV" if seconds * rate * channels * width < LARGEST else "RF64"
    with _with_cause(path):
        file = soundfile.SoundFile(path, "w", round(rate), channels, subtype, format=header)
    with file:
        yield _with_cause(path)(file.write)


@contextmanager
def _with_cause(path: Path) -> Iterator[None]:
    """soundfile does not say why it could not write, so the system is made to."""
    try:
        yield
    except (soundfile.LibsndfileError, AssertionError):
        with path.open("ab") as again:
            again.write(bytes(1 << 20))
        raise

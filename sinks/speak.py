"""The robot's voice, which is the tutor's own."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np

from wordbind.backends.portaudio import RATES, cards, choose, open_stream, portaudio
from wordbind.data.events import Utterance
from wordbind.data.port import Port
from wordbind.errors import WordbindError
from wordbind.files import StrPath, atomically
from wordbind.live.session import LOG
from wordbind.models.arrays import Singles
from wordbind.models.signal.resampling import resample
from wordbind.sinks.answering import Answering
from wordbind.storage.format import FULL_SCALE
from wordbind.storage.wav import wav_writer

PAUSE = 0.5  # seconds after each word in a file


class Speak(Answering):
    """Name a movement that was shown alone, by playing the most typical take of its word.

    Args:
        device: A speaker's number or a part of its name. None is the default one.
        file: A new WAV file for the words, one after another, in place of a speaker.
        tell: Is told if the speaker fails midway.
    """

    kind = Utterance

    def __init__(
        self, device: int | str | None = None, file: StrPath | None = None, tell: Callable[[str], object] = LOG.warning
    ) -> None:
        self.device, self.file, self.tell = device, Path(file) if file else None, tell

    def open(self, ports: Mapping[str, Port]) -> None:
        self.rate, self._files = round(self.signal.rate), ExitStack()
        if self.file and self.file.exists():
            raise WordbindError(f"{self.file} exists already, and is left as it is; choose another name")
        if self.file:
            with ExitStack() as files:
                draft = files.enter_context(atomically(self.file))
                self._write = files.enter_context(wav_writer(draft, self.rate, 1, floats=False))
                self._files = files.pop_all()
        else:
            with portaudio() as audio:
                choose(cards(audio, "output"), self.device, "output")
        super().open(ports)

    def answer(self, symbol: int | str) -> None:
        sound = self.learner.exemplars(symbol)[0].raw[:, :1]
        if self.file:
            self._write(np.pad(sound[:, 0], (0, round(PAUSE * self.rate))))
        else:
            self.begin(lambda: self._play(sound.astype(np.float32)))

    def close(self) -> None:
        with self._files:
            super().close()

    def _play(self, sound: Singles) -> None:
        try:
            with portaudio() as audio:
                card = choose(cards(audio, "output"), self.device, "output")
                stream, rate, channels = open_stream(audio, card, "output", [self.rate, card.rate, *RATES])
                samples = resample(sound, self.rate, rate).clip(-FULL_SCALE, FULL_SCALE - 1).astype(np.int16)
                with closing(stream), self.marked("speaking"):
                    stream.write(samples.repeat(channels, axis=1).tobytes())
                    stream.stop_stream()  # waits until it has all been played
        except (OSError, WordbindError) as error:
            self.tell(f"the word could not be played: {error}")

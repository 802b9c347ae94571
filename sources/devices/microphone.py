"""A microphone."""

import time
from contextlib import ExitStack

import numpy as np

from wordbind.backends.portaudio import RATES, SoundCard, cards, choose, find_again, open_stream, portaudio, pyaudio
from wordbind.backends.silence import silence
from wordbind.errors import WordbindError
from wordbind.models.audio.mixing import Mixer
from wordbind.sources.devices.device import Device
from wordbind.sources.streams import sound_facts
from wordbind.storage.format import FULL_SCALE

DEAD_AFTER = 2.0  # seconds without sound


class Microphone(Device):
    """16-bit sound from all of a device's channels, mixed to one. Any that is in antiphase is turned over.

    Args:
        device: Its number or a part of its name, as `wordbind devices` lists them. None is the default one.
        rate: The rate to ask for. A device that lacks it gives its own, which a pipeline's `Resampler` converts.
    """

    period = 0.25

    def __init__(self, device: int | str | None = None, rate: int = 16_000) -> None:
        super().__init__()
        self.device, self.rate = device, rate
        self._held = ExitStack()
        self._chosen: tuple[SoundCard, list[SoundCard]] | None = None

    def connect(self) -> None:
        if self.stream != "audio":
            raise WordbindError(f"a microphone gives audio, not {self.stream}")
        audio = self._held.enter_context(portaudio())
        available = cards(audio, "input")
        card = find_again(*self._chosen, available) if self._chosen else choose(available, self.device, "input")
        self._overflow, self._mixer = pyaudio().paInputOverflow, Mixer()
        rates = [self.rate] if self._chosen else [self.rate, card.rate, *RATES]
        self._stream, self.rate, _ = open_stream(audio, card, "input", rates, stream_callback=self._hear)
        self._held.callback(self._stream.close)
        self._chosen, self.facts, self._heard = (card, available), sound_facts(self.rate, 1, 16), time.monotonic()

    def poll(self) -> bool:
        return bool(self._stream.is_active()) and time.monotonic() - self._heard < DEAD_AFTER

    def disconnect(self) -> None:
        with silence:
            self._held.close()

    def _hear(self, data: bytes, count: int, _: object, status: int) -> tuple[None, int]:
        if status & self._overflow:
            self.report_loss()
        self._heard = time.monotonic()
        mono = self._mixer.mix(np.frombuffer(data, np.int16).reshape(count, -1).astype(np.float32))
        self.deliver(mono.round().clip(max=FULL_SCALE - 1)[:, None] / FULL_SCALE)
        return None, 0  # paContinue

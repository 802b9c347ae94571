"""Sound cards, through PyAudio."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

from wordbind.backends.silence import silence
from wordbind.errors import WordbindError

Direction = Literal["input", "output"]
_setting_up = threading.Lock()  # PortAudio is not safe to start, stop or open from two threads
RATES = (48_000, 44_100, 32_000, 22_050, 16_000, 8000)


class SoundCard(NamedTuple):
    number: int
    name: str
    channels: int
    rate: int
    default: bool
    system: int = 0


def pyaudio() -> Any:
    try:
        import pyaudio
    except ImportError as error:
        raise WordbindError(
            "sound devices need PyAudio: install wordbind's `live` extra, which needs a C compiler and PortAudio's "
            "headers (portaudio19-dev), or use environment.yml"
        ) from error
    return pyaudio


@contextmanager
def portaudio() -> Iterator[Any]:
    with _setting_up, silence:  # ALSA and JACK report every device that they fail to find
        audio = pyaudio().PyAudio()
    try:
        yield audio
    finally:
        with _setting_up:
            audio.terminate()


def cards(audio: Any, direction: Direction) -> list[SoundCard]:
    default = audio.get_default_host_api_info()[f"default{direction.title()}Device"]
    found = (audio.get_device_info_by_index(index) for index in range(audio.get_device_count()))
    return [
        SoundCard(number, info["name"], channels, round(info["defaultSampleRate"]), number == default, info["hostApi"])
        for number, info in enumerate(found)
        if (channels := info[f"max{direction.title()}Channels"])
    ]


def choose(available: list[SoundCard], wanted: int | str | None, direction: Direction) -> SoundCard:
    """By number, by whole name, by a part of the name that only one has, or the default."""
    kind = "microphone" if direction == "input" else "speaker"
    if not available:
        raise WordbindError(f"there is no {kind}: plug one in, or start the sound server")
    if wanted is None:
        return next((card for card in available if card.default), available[0])
    text = str(wanted).lower()
    exact = [card for card in available if text in (str(card.number), card.name.lower())]
    matches = exact or [card for card in available if not text.isdigit() and text in card.name.lower()]
    # Windows lists a device once for each of its sound systems. The first of those is its default.
    if len({card.name for card in matches}) == 1:
        matches = [card for card in matches if card.system == matches[0].system]
    if len(matches) != 1:
        listed = ", ".join(f"{card.number} ({card.name})" for card in matches or available)
        raise WordbindError(f"{'more than one' if matches else 'no'} {kind} matches '{wanted}'; choose from {listed}")
    return matches[0]


def find_again(card: SoundCard, earlier: list[SoundCard], available: list[SoundCard]) -> SoundCard:
    """A card that was one of `earlier`, after it has been plugged in again. Another of its make will not do."""
    before, now = ([each for each in some if _make(each) == _make(card)] for some in (earlier, available))
    if len(now) != len(before):
        raise WordbindError(f"the sound device '{card.name}' is not back")
    # Those that were never unplugged have kept their names.
    others = {each.name for each in before} - {card.name}
    left = [each for each in now if each.name not in others]
    return left[0] if len(left) == 1 else now[before.index(card)]


def _make(card: SoundCard) -> tuple[int, str]:
    """Without the number that ALSA, as in (hw:1,0), or Windows, as in (2- USB Audio), gives it on plugging in."""
    return card.system, re.sub(r"(?<=hw:)\d+|(?<=\()\d+- ", "", card.name)


def open_stream(
    audio: Any, card: SoundCard, direction: Direction, rates: list[int], **options: Any
) -> tuple[Any, int, int]:
    """A 16-bit stream at the first of these rates that the card has, with its rate and its channel count."""
    options |= {direction: True, f"{direction}_device_index": card.number, "format": pyaudio().paInt16}
    refusal: OSError | None = None
    counts = sorted({1, min(2, card.channels), card.channels})
    if direction == "input":  # a microphone may be on any channel. A sound server offers dozens, and mixes them to two
        served = card.channels >= 32 and "hw:" not in card.name
        counts = [count for count in reversed(counts) if count <= 2 or not served]
    for channels in counts:
        for rate in dict.fromkeys(rates):
            try:
                with _setting_up, silence:
                    return (
                        audio.open(rate=rate, channels=channels, frames_per_buffer=rate // 50, **options),
                        rate,
                        channels,
                    )
            except OSError as error:
                refusal = error
    raise WordbindError(f"the sound device '{card.name}' cannot be opened ({refusal}); is another program using it?")

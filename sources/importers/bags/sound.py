"""AudioData messages, which are bare bytes: MP3, or samples whose format only another topic or the user knows."""

from array import array
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, pairwise
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray

from wordbind.data.blocks import Sound
from wordbind.errors import WordbindError, blaming
from wordbind.sources.arrays import as_sound
from wordbind.sources.importers.alignment import place_messages
from wordbind.sources.importers.bags.bag import Bag
from wordbind.sources.importers.bags.spool import Spool, batches
from wordbind.sources.importers.options import Options
from wordbind.sources.importers.table import SoundFile
from wordbind.sources.streams import sound_facts

FORMATS = {"S16LE": "<i2", "S32LE": "<i4", "F32LE": "<f4", "S8": "i1"}
MONO_RATES = (8_000, 16_000, 22_050, 44_100, 48_000)  # those whose bytes a second are not as likely some stereo's
PROBED = 300  # messages from which the format is judged
PIECES = 128  # messages or frames to an array
LONGEST_FRAME = 1441  # bytes of MP3

Message = tuple[float, bytes]
Piece = tuple[float, NDArray[Any]]


class BagSound(SoundFile):
    clocked = True

    def __init__(self, bag: Bag, options: Options) -> None:
        topic = bag.choose("audio", options.topic, ["AudioData"], ["AudioDataStamped"])
        messages = ((time, getattr(each, "audio", each).data.tobytes()) for time, each in bag.messages(topic))
        head, info = list(islice(messages, PROBED)), bag.beside(topic, bag.of_type(["AudioInfo"]))
        self.notes: list[str] = [f"taking {topic} for audio"] * (not options.topic)
        self.remarks: list[str] = []
        self._spool, stamps, counts = Spool(), array("d"), array("q")
        decode = self._mp3 if _is_mp3(b"".join(data[: 1 << 15] for _, data in head)[: 1 << 15]) else self._pcm
        for batch in batches(decode(bag, head, messages, info, options), PIECES):
            stamps.extend(time for time, _ in batch)
            counts.extend(len(samples) for _, samples in batch)
            self._spool.append(np.concatenate([samples for _, samples in batch]))
        if not sum(counts):
            raise WordbindError(f"{bag.path}: {topic} holds no sound")
        self._counts = np.array(counts)
        self.first, self._starts = place_messages(np.array(stamps), self._counts, self.facts.rate)
        self.end = self.first + (self._starts[-1] + counts[-1]) / self.facts.rate

    def blocks(self) -> Iterator[Sound]:
        for first, samples in zip(range(0, len(self._counts), PIECES), self._spool, strict=True):
            starts, counts = self._starts[first : first + PIECES], self._counts[first : first + PIECES]
            offsets = np.cumsum([0, *counts])
            gaps = 1 + np.flatnonzero(np.diff(starts) > counts[:-1])
            for begin, end in pairwise([0, *gaps, len(counts)]):
                yield as_sound(samples[offsets[begin] : offsets[end]], self.facts.rate, int(starts[begin]))

    def _pcm(self, bag: Bag, head: list[Message], rest: Iterator[Message], info: Any, told: Options) -> Iterator[Piece]:
        rate = told.audio_rate or (info and info.sample_rate)
        channels, name = told.audio_channels or (info and info.channels) or 1, (info and info.sample_format) or "S16LE"
        if info and (name not in FORMATS or info.coding_format.lower() not in ("", "wave", "wav", "pcm", "raw")):
            raise WordbindError(
                f"{bag.path} has sound as {info.coding_format} {name}, which is neither MP3 nor usual PCM"
            )
        if not rate:
            rate = _evident_rate(bag, head, channels)
            self.remarks.append(
                f"by its bytes a second, its sound is taken for 16-bit PCM at {rate:,} Hz, in {channels} "
                f"channel{'s' * (channels > 1)}; --audio-rate and --audio-channels say otherwise"
            )
        with blaming(bag.path):
            self.facts = sound_facts(rate, channels, 16 if name == "S16LE" else None)
        left, size = b"", channels * np.dtype(FORMATS[name]).itemsize
        for time, data in chain(head, rest):
            data = left + data
            whole = len(data) - len(data) % size
            left = data[whole:]
            yield time, np.frombuffer(data[:whole], FORMATS[name]).reshape(-1, channels)

    def _mp3(self, bag: Bag, head: list[Message], rest: Iterator[Message], *_: object) -> Iterator[Piece]:
        codec: Any = av.CodecContext.create("mp3float", "r")
        damaged, before = 0, head[0][0]
        # The parser gives a frame up only once it has seen the next, so it belongs to the message before.
        for time, data in chain(head, rest, [(0.0, None)]):
            for packet in codec.parse(data) if data != b"" else ():
                try:
                    frames = codec.decode(packet)
                except av.InvalidDataError:
                    damaged += 1
                    continue
                for frame in frames:
                    facts = sound_facts(frame.sample_rate, frame.layout.nb_channels, None)
                    if getattr(self, "facts", facts) != facts:
                        raise WordbindError(f"{bag.path}: its sound changes its rate or its channels midway")
                    self.facts = facts
                    yield before, frame.to_ndarray().T
            before = time
        if damaged > 1:  # a bag may well begin in the middle of one
            self.remarks.append(f"leaving out {damaged} damaged frames of sound")


def _is_mp3(data: bytes) -> bool:
    codec: Any = av.CodecContext.create("mp3float", "r")
    decoded = 0
    for packet in [*codec.parse(data), *codec.parse(None)]:
        with suppress(av.FFmpegError):
            decoded += packet.size if packet.size <= LONGEST_FRAME and codec.decode(packet) else 0
    return decoded > 0.7 * len(data)


def _evident_rate(bag: Bag, messages: list[Message], channels: int) -> int:
    """Only sound that came steadily shows its rate."""
    times = np.array([time for time, _ in messages])
    if len(times) >= 10 and 0 < 5 * np.diff(times).max() < (span := times[-1] - times[0]):
        measured = sum(len(data) for _, data in messages[1:]) / span / 2 / channels
        if fitting := [rate for rate in MONO_RATES if abs(measured / rate - 1) < 0.025]:
            return fitting[0]
    raise WordbindError(
        f"{bag.path} holds bare PCM samples, and does not tell their rate; add --audio-rate HZ, "
        "such as 16000, and --audio-channels N unless it is mono"
    )

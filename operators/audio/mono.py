"""Many channels to one."""

from collections.abc import Iterator

from wordbind.data.blocks import Sound
from wordbind.data.facts import Facts
from wordbind.dsl.operator import Index, Operator, running
from wordbind.errors import WordbindError
from wordbind.models.audio.mixing import Mixer


class Mono(Operator[Sound, Sound]):
    """Mix the channels of a sound, or pick one.

    Args:
        channel: The one to keep, counted from 0. None takes their mean, turning over any that is in antiphase.
    """

    channel: Index | None = None

    mixer: Mixer = running(Mixer)

    def open(self) -> Facts:
        if (self.channel or 0) >= len(self.facts.columns):
            raise WordbindError(f"there is no channel {self.channel}: the last is {len(self.facts.columns) - 1}")
        return self.facts.but(columns=("mono",))

    def process(self, sound: Sound) -> Iterator[Sound]:
        if self.channel is None and sound.values.shape[1] > 1:
            yield sound.but(values=self.mixer.mix(sound.values)[:, None])
        else:
            yield sound.but(values=sound.values[:, self.channel or 0, None])

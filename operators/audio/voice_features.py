"""The sound of a word, as a lexicon compares it best."""

from collections.abc import Callable, Iterator
from typing import Annotated

from msgspec import Meta

from wordbind.data.events import Utterance
from wordbind.data.facts import Facts, numbered
from wordbind.dsl.operator import Operator
from wordbind.errors import WordbindError
from wordbind.models.arrays import Floats, Singles
from wordbind.models.audio.voice import Voice


class VoiceFeatures(Operator[Utterance, Utterance]):
    """Replace an utterance's features by 32 frames of cepstra, their derivatives and voicing, rid of gain and noise.

    The noise is measured in the utterance itself, so give the gate a `preroll` of 0.15 s or more.

    Args:
        coefficients: Cepstra to keep, of 40 mel bands.
        pitch: Add the melody, for words that differ in tone alone. Intonation then counts too.
        encoder: "whisper", or a folder with a Whisper's weights, whose features take the place of all those. They
            carry over to other voices. It needs the `encoder` extra, and sound at 16 kHz.
    """

    coefficients: Annotated[int, Meta(gt=0, le=40)] = 16
    pitch: bool = False
    encoder: str = ""

    shapes_features = True

    def open(self) -> Facts:
        self.voice: Callable[[Singles], Floats]
        if self.encoder:
            return self._open_encoder()
        self.voice = Voice(self.facts.source.rate, self.coefficients, self.pitch)
        columns = [name for stem in ("c", "dc", "ddc") for name in numbered(stem, self.coefficients)]
        return self.facts.but(rate=0.0, columns=(*columns, "voicing", *["pitch"] * self.pitch))

    def process(self, utterance: Utterance) -> Iterator[Utterance]:
        yield utterance.but(features=self.voice(utterance.raw[:, 0]))

    def _open_encoder(self) -> Facts:
        from wordbind.backends.pretrained import load_encoder

        encoder = load_encoder(self.encoder)  # first, since it knows what to say if the extra is missing
        from wordbind.models.audio.encoded_voice import DIMENSIONS, EncodedVoice
        from wordbind.models.audio.whisper import RATE

        if self.facts.source.rate != RATE:
            raise WordbindError(f"the encoder takes {RATE} Hz, not {self.facts.source.rate:g}; add Resampler({RATE})")
        if self.pitch:
            raise WordbindError("pitch cannot be added to an encoder's features")
        self.voice = EncodedVoice(encoder)
        columns = numbered("e", encoder.width)
        return self.facts.but(rate=0.0, columns=columns, dimensions=DIMENSIONS, encoder=encoder.digest)

"""The sound of a word, as a lexicon compares it best."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta

from wordbind.data.events import Utterance
from wordbind.data.facts import Facts, numbered
from wordbind.dsl.operator import Operator
from wordbind.models.audio.voice import Voice


class VoiceFeatures(Operator[Utterance, Utterance]):
    """Replace an utterance's features by 32 frames of cepstra, their derivatives and voicing, rid of gain and noise.

    The noise is measured in the utterance itself, so give the gate a `preroll` of 0.15 s or more.

    Args:
        coefficients: Cepstra to keep, of 40 mel bands.
        pitch: Add the melody, for words that differ in tone alone. Intonation then counts too.
    """

    coefficients: Annotated[int, Meta(gt=0, le=40)] = 16
    pitch: bool = False

    shapes_features = True

    def open(self) -> Facts:
        self.voice = Voice(self.facts.source.rate, self.coefficients, self.pitch)
        columns = [name for stem in ("c", "dc", "ddc") for name in numbered(stem, self.coefficients)]
        return self.facts.but(rate=0.0, columns=(*columns, "voicing", *["pitch"] * self.pitch))

    def process(self, utterance: Utterance) -> Iterator[Utterance]:
        yield utterance.but(features=self.voice(utterance.raw[:, 0]))

"""The spectral shape of speech."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta

from wordbind.data.events import Utterance
from wordbind.data.facts import Facts, numbered
from wordbind.dsl.operator import Count, Index, Operator, Positive
from wordbind.errors import WordbindError
from wordbind.models.audio.spectra import Cepstra


class MFCC(Operator[Utterance, Utterance]):
    """Replace an utterance's features by the mel-frequency cepstral coefficients of its sound.

    Args:
        coefficients: How many to keep, from the first.
        filters: Mel filters, from `low` to `high` Hz. None is half the sampling rate.
        size, hop: Samples in a frame, and from one to the next.
        emphasis: The pre-emphasis coefficient.
        liftering: The length of the sine lifter; 0 for none.
    """

    coefficients: Count = 15
    filters: Count = 30
    size: Count = 512
    hop: Count = 256
    low: Annotated[float, Meta(ge=0)] = 0.0
    high: Positive | None = None
    emphasis: Annotated[float, Meta(ge=0, le=1)] = 0.97
    liftering: Index = 22

    shapes_features = True

    def open(self) -> Facts:
        rate = self.facts.source.rate
        if self.coefficients > self.filters:
            raise WordbindError(f"{self.filters} filters cannot give {self.coefficients} coefficients")
        if not self.low < (self.high or rate / 2) <= rate / 2:
            raise WordbindError(f"low must be under high, and high at most {rate / 2:g} Hz")
        self.cepstra = Cepstra(rate, **self.parameters())
        return self.facts.but(rate=rate / self.hop, columns=numbered("c", self.coefficients))

    def process(self, utterance: Utterance) -> Iterator[Utterance]:
        yield utterance.but(features=self.cepstra(utterance.raw[:, 0]))

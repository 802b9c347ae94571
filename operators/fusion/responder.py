"""Deciding to answer."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta

from wordbind.data.events import Concept, Reply
from wordbind.data.facts import Facts
from wordbind.dsl.operator import Operator


class Responder(Operator[Concept, Reply]):
    """Answer a word alone with its action, and an action alone with its word. Sinks carry the answer out.

    Args:
        confidence: The least that is answered. A pair that was shown once reaches at most 0.67, and twice 0.8.
        heard: The least confidence in a word itself. Its answer moves the arm, so a near miss had better get none.
    """

    confidence: Annotated[float, Meta(ge=0.5, le=1)] = 0.7
    heard: Annotated[float, Meta(ge=0.5, le=1)] = 0.9

    def open(self) -> Facts:
        self.sides = [part.origin for part in self.facts.parts]
        return self.facts.but(origin=self.name)

    def process(self, concept: Concept) -> Iterator[Reply]:
        alone = concept.first or concept.second
        whole = alone and (alone.segment is None or alone.segment.whole)
        sure = concept.confidence >= self.confidence and not (concept.first and concept.first.confidence < self.heard)
        if whole and sure and concept.recalled is not None:
            yield Reply(
                start=concept.start,
                end=concept.end,
                decided=self.now,
                symbol=concept.recalled,
                confidence=concept.confidence,
                lexicon=self.sides[1 if concept.first else 0],
            )

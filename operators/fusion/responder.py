"""Deciding to answer."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta

from wordbind.data.events import Concept, Reply
from wordbind.data.facts import Facts
from wordbind.dsl.operator import Operator


class Responder(Operator[Concept, Reply]):
    """Answer a word alone with its action, and anything else alone with its word. Sinks carry the answer out.

    So nothing but speech ever moves the arm.

    Args:
        confidence: The least that is answered. A pair that was shown once reaches at most 0.67, and twice 0.8. A word
            whose last lessons disagree stays under 0.5.
        heard: The least confidence in a word itself. Its answer moves the arm, so a near miss had better get none.
    """

    confidence: Annotated[float, Meta(ge=0.5, le=1)] = 0.7
    heard: Annotated[float, Meta(ge=0.5, le=1)] = 0.9

    def open(self) -> Facts:
        parts = self.facts.parts
        self.speech = [place for place, part in enumerate(parts) if part.kind == "sound"]
        self.movement = [place for place, part in enumerate(parts) if part.kind in ("joints", "hand")]
        return self.facts.but(origin=self.name)

    def process(self, concept: Concept) -> Iterator[Reply]:
        (place, token), *others = ((place, token) for place, token in enumerate(concept.tokens) if token)
        spoken = place in self.speech
        if others or not concept.partners or (token.segment and not token.segment.whole):
            return
        if concept.confidence < self.confidence or (spoken and token.confidence < self.heard):
            return
        wanted = [*self.movement, *range(len(concept.partners))] if spoken else self.speech
        if (other := next((each for each in wanted if concept.partners[each] is not None), None)) is not None:
            yield Reply(
                start=concept.start,
                end=concept.end,
                decided=self.now,
                symbol=concept.partners[other],
                confidence=concept.confidence,
                lexicon=self.facts.parts[other].origin,
            )

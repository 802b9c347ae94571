"""Concepts that grow."""

from collections.abc import Iterator

from wordbind.data.events import Concept, Notice, Pair, Revision, Token
from wordbind.data.facts import Facts
from wordbind.display.text import counted
from wordbind.dsl.operator import Operator, learned, running
from wordbind.errors import WordbindError
from wordbind.models import concepts
from wordbind.models.lexicon import Change
from wordbind.operators.learners.lexicon import revisions

RECENT = 64  # revisions that a token may have missed while it waited for its partner


class Concepts(Operator[Pair, Concept]):
    """Join the symbols of two streams that keep coming together, into as many concepts as it takes.

    A pair is a lesson. A lone symbol teaches nothing, and recalls the other side's. Where the two sides of a pair
    disagree, the surer one wins. Revisions of either lexicon are applied to the lessons so far.
    """

    model: concepts.Concepts = learned(concepts.Concepts)
    recent: list[tuple[int, Change]] = running(list)

    def open(self) -> Facts:
        if any(part.named for part in self.facts.parts):
            raise WordbindError("it takes integer symbols, not names")
        return self.facts.but(origin=self.name)

    def process(self, pair: Pair) -> Iterator[Concept | Revision]:
        tokens = (pair.first, pair.second)
        symbols = first, second = [self._mended(side, token) for side, token in enumerate(tokens)]
        if pair.first and pair.second and first is not None and second is not None and not self.frozen:
            yield from revisions(self.model.learn(first, second, (pair.first.take, pair.second.take)))
        concept, confidence, recalled = None, 0.0, None
        for side, (token, symbol) in enumerate(zip(tokens, symbols, strict=True)):
            if token and symbol is not None:
                found, share = self.model.concept(side, symbol)
                if found is not None and (concept is None or share * token.confidence > confidence):
                    concept, confidence = found, share * token.confidence
                    recalled = None if tokens[1 - side] else self.model.recall(side, symbol)[0]
        yield Concept.joining(pair, concept, confidence, recalled)

    def notice(self, notice: Notice) -> Iterator[Revision]:
        origins = [part.origin for part in self.facts.parts]
        if isinstance(notice, Revision) and notice.step in origins and not self.frozen:
            side, change = origins.index(notice.step), Change(notice.change, notice.symbol, notice.into, notice.takes)
            self.recent = [*self.recent[-RECENT:], (side, change)]
            yield from revisions(self.model.revise(side, change))

    def summary(self) -> list[str]:
        lines = []
        for concept, sides in self.model.members().items():
            names = (
                f"{part.origin} {each}" for part, side in zip(self.facts.parts, sides, strict=True) for each in side
            )
            lines.append(f"{self.name} {concept}: {' + '.join(names)}")
        return [counted(len(lines), "concept"), *lines]

    def _mended(self, side: int, token: Token | None) -> int | None:
        """A token's symbol, after any revision that overtook the token."""
        if token is None or not isinstance(token.symbol, int):
            return None
        symbol: int | None = token.symbol
        for revised, change in self.recent:
            if revised == side and symbol == change.symbol and change.covers(token.take):
                symbol = change.into
        return symbol

"""What was said, paired with what was done, felt or seen meanwhile."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from wordbind.data.events import Pair, Segment, Token
from wordbind.data.facts import Facts, numbered
from wordbind.dsl.join import ManyJoin
from wordbind.dsl.operator import running
from wordbind.errors import WordbindError


@dataclass(eq=False)
class Overlap:
    """Tokens that all overlap, by their stream's place. It is `grown` once a larger one holds them."""

    tokens: dict[int, Token]
    grown: bool = False

    @property
    def start(self) -> float:
        """Of the time that they share."""
        return max(token.extent[0] for token in self.tokens.values())

    @property
    def end(self) -> float:
        return min(token.extent[1] for token in self.tokens.values())

    def within(self, other: "Overlap") -> bool:
        theirs = {(place, token.start, token.end) for place, token in other.tokens.items()}
        return {(place, token.start, token.end) for place, token in self.tokens.items()} < theirs


class OverlapSynchronizer(ManyJoin[Token | Segment, Pair]):
    """Give one pair for each largest set of tokens of different streams that overlap in time, spanning them all.

    A set is known to be complete once the other streams would have announced any segment that began before its end.
    A segment, which a learner downstream is to name, goes as a token without a symbol. A word that was cut out of a
    sentence overlaps whatever the sentence does.
    """

    waiting: list[Overlap] = running(list)

    def open(self) -> Facts:
        unnamed = ("first", "second", *numbered("input_", len(self.input_facts))[2:])
        parts = [part.but(origin=part.origin or name) for part, name in zip(self.input_facts, unnamed, strict=True)]
        origins = [part.origin for part in parts]
        if twice := next((origin for origin in origins if origins.count(origin) > 1), None):
            raise WordbindError(f"two of its inputs are symbols of '{twice}'")
        self.lags = {place: part.lag for place, part in enumerate(parts) if not part.missing}
        return Facts(parts=tuple(parts), lag=max(self.lags.values()))

    def process_from(self, position: int, event: Token | Segment) -> Iterator[Pair]:
        token = event if isinstance(event, Token) else Token.of(event, None)
        start, end = token.extent
        joined = [
            each for each in self.waiting if position not in each.tokens and each.start < end and start < each.end
        ]
        for each in joined:
            each.grown = True
        larger = [Overlap(each.tokens | {position: token}) for each in joined]
        for new in [*larger, Overlap({position: token})]:
            new.grown = any(map(new.within, larger))
            if len(new.tokens) == len(self.lags):
                yield self._pair(new)
            else:
                self.waiting.append(new)

    def due(self) -> float:
        return min(map(self._deadline, self.waiting), default=math.inf)

    def wake(self) -> Iterator[Pair]:
        return self._release([each for each in self.waiting if self._deadline(each) <= self.now])

    def held(self) -> float:
        return min((token.extent[0] for each in self.waiting for token in each.tokens.values()), default=math.inf)

    def flush(self) -> Iterator[Pair]:
        return self._release(list(self.waiting))

    def _deadline(self, overlap: Overlap) -> float:
        end, latest = overlap.end, 0.0
        for place, lag in self.lags.items():
            if place not in overlap.tokens:
                latest = math.inf if self.underway[place] < end else max(latest, round(end + lag, 6))
        return latest

    def _release(self, done: list[Overlap]) -> Iterator[Pair]:
        for each in done:
            self.waiting.remove(each)
            if not each.grown:
                yield self._pair(each)

    def _pair(self, overlap: Overlap) -> Pair:
        tokens = overlap.tokens
        start, end = min(token.start for token in tokens.values()), max(token.end for token in tokens.values())
        first, second, *others = map(tokens.get, range(len(self.input_facts)))
        return Pair(start=start, end=end, decided=self.now, first=first, second=second, others=tuple(others))

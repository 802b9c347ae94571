"""What was said, paired with what was done meanwhile."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from wordbind.data.events import Pair, Segment, Token
from wordbind.data.facts import Facts
from wordbind.dsl.join import Join
from wordbind.dsl.operator import running
from wordbind.errors import WordbindError


@dataclass
class Waiting:
    token: Token
    side: int
    paired: bool = False


class OverlapSynchronizer(Join[Token | Segment, Token, Pair]):
    """Give one pair for each two tokens that overlap in time, spanning both, and one for a token that overlaps none.

    A token is known to be alone once the other stream would have announced any segment that began before its end.
    A segment of the first stream, which a learner downstream is to name, goes as a token without a symbol.
    """

    waiting: list[Waiting] = running(list)

    def open(self) -> Facts:
        parts = (self.facts, self.second_facts or Facts(origin="second"))
        if parts[0].origin == parts[1].origin != "":
            raise WordbindError(f"both of its inputs are symbols of '{parts[0].origin}'")
        self.lags = [part.lag for part in parts]
        named = (part.but(origin=part.origin or name) for part, name in zip(parts, ("first", "second"), strict=True))
        return Facts(parts=tuple(named), lag=max(self.lags))

    def process(self, event: Token | Segment) -> Iterator[Pair]:
        return self._arrive(Waiting(event if isinstance(event, Token) else Token.of(event, None), 0))

    def process_second(self, token: Token) -> Iterator[Pair]:
        return self._arrive(Waiting(token, 1))

    def due(self) -> float:
        return min(map(self._deadline, self.waiting), default=math.inf)

    def wake(self) -> Iterator[Pair]:
        return self._release([each for each in self.waiting if self._deadline(each) <= self.now])

    def held(self) -> float:
        return min((each.token.start for each in self.waiting), default=math.inf)

    def flush(self) -> Iterator[Pair]:
        return self._release(list(self.waiting))

    def _arrive(self, new: Waiting) -> Iterator[Pair]:
        for old in self.waiting:
            if old.side != new.side and old.token.start < new.token.end and new.token.start < old.token.end:
                old.paired = new.paired = True
                yield self._pair(old, new)
        self.waiting.append(new)

    def _deadline(self, each: Waiting) -> float:
        other = 1 - each.side
        return math.inf if self.underway[other] < each.token.end else round(each.token.end + self.lags[other], 6)

    def _release(self, done: list[Waiting]) -> Iterator[Pair]:
        for each in done:
            self.waiting.remove(each)
            if not each.paired:
                yield self._pair(each)

    def _pair(self, *members: Waiting) -> Pair:
        tokens = {member.side: member.token for member in members}
        start, end = min(token.start for token in tokens.values()), max(token.end for token in tokens.values())
        return Pair(start=start, end=end, decided=self.now, first=tokens.get(0), second=tokens.get(1))

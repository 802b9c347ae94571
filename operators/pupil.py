"""What the taught learners share: telling lessons and corrections from questions."""

import math
from collections.abc import Iterable, Iterator

from wordbind.data.events import Command, Pair, Segment, Symbol, Token
from wordbind.data.facts import Facts
from wordbind.data.notices import Notice, Remark, Revision
from wordbind.dsl.learner import Learner
from wordbind.dsl.operator import Operator, Seconds, learned, running
from wordbind.errors import WordbindError


class Pupil(Operator[Pair, Command], Learner):
    """Answer each segment of the first stream once, and learn its meaning from a token of the second.

    A token that overlaps the segment makes it a lesson. One that overlaps nothing, and starts soon after the segment,
    corrects it. The last such token counts, so nothing is learned until the next segment, or the time for one is up.

    Args:
        patience: Seconds after a segment's end within which a correction must start.
    """

    patience: Seconds = 2.5

    meanings: list[int | str] = learned(list)
    heard: Token | None = running(lambda: None)  # the segment that can still be corrected, and its meaning so far

    def answer(self, segment: Segment) -> tuple[int | None, float]:
        """The place of the segment's meaning in `meanings`, or None, and the confidence. It changes nothing."""
        raise NotImplementedError

    def learn(self, segment: Segment, label: int) -> Iterable[Notice] | None:
        """The segment means `meanings[label]`."""
        raise NotImplementedError

    def entries(self) -> dict[int | str, int | None]:
        return dict.fromkeys(self.meanings)

    def open(self) -> Facts:
        if len(self.facts.parts) != 2:
            raise WordbindError(f"it takes pairs of two streams, not of {len(self.facts.parts)}")
        named = self.facts.parts[1].named or any(isinstance(meaning, str) for meaning in self.meanings)
        return Facts(lag=self.facts.lag, origin=self.name, named=named)

    def process(self, pair: Pair) -> Iterator[Command | Notice]:
        taught = pair.symbols[1]
        if pair.first and not (self.heard and pair.first.start <= self.heard.start):
            if pair.first.segment is None:
                raise WordbindError("the first stream of its pairs must hold segments, such as utterances")
            yield from self._settle()
            yield self._command(pair.first.segment, taught)
        elif self.heard and pair.second and self._corrects(pair.second, self.heard):
            self.heard = self.heard.but(symbol=taught)
            yield Remark(text=f"what was heard at {self.heard.start:.2f} s means {taught}")

    def notice(self, notice: Notice) -> Iterable[Notice]:
        """Where the teacher is a lexicon, follow its merges."""
        if isinstance(notice, Revision) and notice.step == self.facts.parts[1].origin and not self.frozen:
            heirs: dict[Symbol, int] = {notice.symbol: notice.into or 0} if notice.change == "merge" else {}
            self.meanings = [heirs.get(meaning, meaning) for meaning in self.meanings]
        return ()

    def due(self) -> float:
        if self.heard is None or self.underway[0] <= self.heard.extent[1] + self.patience:
            return math.inf
        return self.heard.extent[1] + self.patience + self.facts.lag

    def wake(self) -> Iterable[Notice]:
        return self._settle()

    flush = wake

    def _command(self, segment: Segment, taught: Symbol) -> Command:
        label, confidence = self.answer(segment)
        guess = None if label is None else self.meanings[label]
        self.heard = Token.of(segment, taught if self._teachable(segment) else None)
        token = Token.of(segment, guess, confidence) if self.heard.symbol is None else self.heard
        return Command(**vars(token), guess=guess, taught=taught)

    def _corrects(self, token: Token, heard: Token) -> bool:
        soon = token.start <= heard.extent[1] + self.patience
        return soon and token.symbol not in (None, heard.symbol) and self._teachable(heard.segment)

    def _teachable(self, segment: Segment | None) -> bool:
        return segment is not None and segment.whole and not self.frozen

    def _settle(self) -> Iterable[Notice]:
        heard, self.heard = self.heard, None
        if heard and heard.segment and heard.symbol is not None:
            if heard.symbol not in self.meanings:
                self.meanings.append(heard.symbol)
            return self.learn(heard.segment, self.meanings.index(heard.symbol)) or ()
        return ()

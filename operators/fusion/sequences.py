"""Runs of symbols as segments, so that lexicons stack."""

import math
from collections.abc import Iterator

import numpy as np

from wordbind.data.events import Segment, Token
from wordbind.data.facts import Facts, numbered
from wordbind.dsl.operator import Count, Operator, Seconds, running
from wordbind.errors import WordbindError
from wordbind.models.arrays import Floats

WIDTH = 17  # random features in a symbol's code: enough that any two codes are about equally far apart


class Sequences(Operator[Token, Segment]):
    """Gather the symbols or concepts that follow each other closely into one segment, for a further `Lexicon`.

    A segment's features are a fixed code for each symbol, and its `raw` is the symbols, with NaN for None.

    Args:
        pause: Seconds without a token that end a sequence.
        longest: The number of tokens that ends one.
    """

    pause: Seconds = 1.2
    longest: Count = 12

    tokens: list[Token] = running(list)

    def open(self) -> Facts:
        if self.facts.named:
            raise WordbindError("it takes integer symbols, not names")
        return Facts(columns=(*numbered("code", WIDTH), "length"), lag=self.facts.lag, raw=Facts(columns=("symbol",)))

    def process(self, token: Token) -> Iterator[Segment]:
        if token.start > self._end() + self.pause:
            yield from self.flush()
        self.tokens.append(Token(start=token.start, end=token.end, decided=token.decided, symbol=token.symbol))
        if len(self.tokens) == self.longest:
            yield from self.flush()

    def due(self) -> float:
        deadline = self._end() + self.pause
        return math.inf if self.underway[0] <= deadline else deadline + self.facts.lag

    def wake(self) -> Iterator[Segment]:
        return self.flush()

    def held(self) -> float:
        return min((token.start for token in self.tokens), default=math.inf)

    def flush(self) -> Iterator[Segment]:
        if self.tokens:
            raw = np.array([[token.symbol] for token in self.tokens], float)
            segment = Segment(start=self.held(), end=self._end(), decided=self.now, features=_coded(raw), raw=raw)
            self.tokens = []
            yield segment

    def _end(self) -> float:
        return max((token.end for token in self.tokens), default=math.inf)


def _coded(symbols: Floats) -> Floats:
    """A row a symbol, between two of silence. The last column is the length, which time warping would hide."""
    rows = np.zeros((len(symbols) + 2, WIDTH + 1))
    for row, seed in zip(rows[1:-1], np.nan_to_num(symbols[:, 0] + 1).astype(int), strict=True):
        row[:WIDTH] = np.random.default_rng(seed).choice([-1.0, 1.0], WIDTH)
    rows[:, WIDTH] = len(symbols) * math.sqrt(WIDTH) / 2
    return rows

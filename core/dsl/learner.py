"""What repairs, reports and the sinks that answer ask of an operator that learns symbols."""

from collections.abc import Callable, Collection, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordbind.data.events import Symbol, Token
from wordbind.data.notices import Revision
from wordbind.errors import WordbindError

Weights = dict[tuple[Symbol, int, Symbol], float]
"""How strongly a concept goes with a symbol of one of its streams, by (concept, the stream's place, symbol)."""


class Exemplar(NamedTuple):
    """A remembered take: its `Token.take`, and its segment's raw signal. Sound is int16."""

    take: int
    raw: NDArray[Any]


class Learner:
    """Inherit from this beside `Operator`, write `entries`, and add whichever of the rest suit.

    The methods that change something are called on a model, between runs. The steps that hold the learner's symbols
    are told of the change afterwards.
    """

    def entries(self) -> dict[Any, int | None]:
        """Each symbol, with the number of takes that it was learned from, or None if those are not counted."""
        raise NotImplementedError

    def exemplars(self, symbol: Any) -> list[Exemplar]:
        """An entry's remembered takes, the most typical first. The robot speaks and moves from these."""
        return []

    def rename(self, symbol: Any, name: str | None) -> None:
        """The user has named an entry. Events get the name in any case."""

    def keep(self, token: Token) -> None:
        """During a run: this token of ours came together with one of another stream, so its entry must stay."""

    def merge(self, symbol: Any, into: Any) -> None:
        """Make two entries one, under the second's symbol."""
        raise self._cannot("merge entries")

    def forget(self, symbol: Any) -> None:
        """Drop an entry."""
        raise self._cannot("forget an entry")

    def split(self, symbol: Any, takes: Collection[int]) -> Revision:
        """Move these takes to a new entry, and say so. Given none, choose the takes that differ most from the rest."""
        raise self._cannot("split an entry")

    def splittable(self, symbol: Any) -> list[int]:
        """The takes among which `split` can divide an entry."""
        return [exemplar.take for exemplar in self.exemplars(symbol)]

    def drop(self, symbol: Any, take: int) -> None:
        """Forget one take of an entry that has others."""
        raise self._cannot("drop a take")

    def unlink(self, first: tuple[str, Any], second: tuple[str, Any]) -> Iterable[Revision]:
        """Forget that two symbols, each given as (stream, symbol), came together. Yield what that changes."""
        raise self._cannot("unlink a pair")

    def convert(self, features: Callable[[NDArray[Any]], NDArray[Any]]) -> None:
        """The input is now an encoder's. Make each take's features afresh, by this function of its raw signal."""
        raise self._cannot("change its features")

    def gaussians(self, symbol: Any) -> list[tuple[NDArray[Any], NDArray[Any]]]:
        """For a report: each of an entry's HMMs, as its means `(states, d)` and Cholesky factors `(states, d, d)`."""
        return []

    def weights(self) -> Weights | None:
        """For a report on concepts. With None, it counts the events."""
        return None

    def members(self) -> dict[Any, dict[str, list[Symbol]]] | None:
        """For a report on concepts: the symbols of each stream in each. With None, it goes by the weights."""
        return None

    def links(self) -> dict[tuple[tuple[str, Symbol], tuple[str, Symbol]], int]:
        """The pairs that `unlink` would take, each with the number of its lessons."""
        return {}

    def signals(self, symbol: Any) -> list[NDArray[np.float64]]:
        """The exemplars' raw signals, as floats."""
        return [exemplar.raw.astype(np.float64) for exemplar in self.exemplars(symbol)]

    def _cannot(self, action: str) -> WordbindError:
        return WordbindError(f"a {type(self).__name__} cannot {action}")

"""When a gate opens and shuts, given for each row whether its level is over the threshold."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wordbind.models.arrays import Floats


class Opened(NamedTuple):
    """At `row` it became known that there is activity, from so many rows `before` it."""

    row: int
    before: int = 0


class Shut(NamedTuple):
    """At `row` it became known that the activity ran from row `first` to row `last`.

    It is `whole` if it was seen to begin and to end. `lead` is the number of rows that were there before it.
    """

    row: int
    first: int
    last: int
    whole: bool
    lead: int
    resumed: bool = False


@dataclass
class Trigger:
    """Opens on an active row, and shuts after `hangover` quiet ones, on a missing one, or after `longest` rows.

    Activity that outlasts `longest` must stop before the gate opens again, unless there is an `overlap`: then it
    goes on in pieces that share so many rows, of which none is whole.
    """

    first: int | None = None
    last: int = -1
    missing: int = -1
    spent: bool = False
    resumed: bool = False

    def scan(
        self, excess: Floats, index: int, hangover: int, patience: Callable[[int, int], int], longest: int, overlap: int
    ) -> Iterator[Opened | Shut]:
        """Go through rows `index`, `index + 1`, ...: active where `excess` is above 0, missing where it is NaN.

        Given the first and the last active row, `patience` may ask for more quiet rows than `hangover`.
        """
        states = np.where(np.isnan(excess), -1, excess > 0)
        begins = [0, *((states[1:] != states[:-1]).nonzero()[0] + 1).tolist()][: len(states)]
        for begin, end in zip(begins, [*begins[1:], len(states)], strict=False):
            state, begin, end = int(states[begin]), index + begin, index + end
            if state < 0:
                yield from self.interrupt(begin)
                self.missing = end - 1
            elif state:
                yield from self._active(begin, end, longest, overlap)
            elif end > self.last + hangover:
                self.spent = False
                if self.first is not None and end > (row := self.last + patience(self.first, self.last)):
                    yield from self._shut(row, ended=True)

    def interrupt(self, row: int) -> Iterator[Shut]:
        """There is no data at this row."""
        self.spent = False
        return self._shut(row, ended=self.last < row - 1)

    def _active(self, begin: int, end: int, longest: int, overlap: int) -> Iterator[Opened | Shut]:
        if self.first is None and not self.spent:
            self.first = begin
            yield Opened(begin)
        while self.first is not None and end > self.first + longest:
            self.last, self.spent = max(begin, self.first + longest), not overlap
            yield from self._shut(self.last, ended=False)
            if overlap:
                self.first, self.resumed = self.last - overlap, True
                yield Opened(self.last, overlap)
        self.last = end - 1

    def _shut(self, row: int, ended: bool) -> Iterator[Shut]:
        if self.first is not None:
            first, self.first = self.first, None
            lead = first - self.missing - 1
            resumed, self.resumed = self.resumed, False
            yield Shut(row, first, self.last, ended and lead > 0 and not resumed, lead, resumed)

"""Which symbols of two streams belong together: those that meet far more often than chance would have them.

With n(x, y) lessons of x with y out of N, the lift is n(x, y) N / (n(x) n(y)). It is 1 for symbols that have nothing to
do with each other. End 0 is the stream that names, such as the words, and end 1 is what is named.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from wordbind.models.concepts.recency import current

COINCIDENCE = 2  # lessons that may join two concepts by mistake
COMPARABLE = 0.6  # the share of a count, or of a lift, that is nearly as good
CHANCE = 2.0  # the mean lift below which a symbol with several partners has no preference
EVERYWHERE = 1.25  # the same, where those partners come with nothing else


class Contrast:
    """
    Args:
        histories: For either end, each symbol's partners in the order of the lessons.

    Attributes:
        general: For either end, the symbols that go with anything, such as filler words. They are tied to nothing.

    >>> lessons = [(0, 5), (9, 5), (1, 6), (9, 6), (2, 7), (9, 7)] * 2
    >>> contrast = Contrast([{pair[end]: [p[1 - end] for p in lessons if p[end] == pair[end]] for pair in lessons}
    ...                      for end in (0, 1)])
    >>> contrast.general, sorted(set(contrast.ties()))
    ([{9}, set()], [(0, 5), (1, 6), (2, 7)])
    """

    def __init__(self, histories: Sequence[Mapping[int, Sequence[int]]]) -> None:
        self._totals = [{symbol: len(partners) for symbol, partners in each.items()} for each in histories]
        self._counts = [{symbol: Counter(partners) for symbol, partners in each.items()} for each in histories]
        self._lessons = sum(self._totals[0].values())
        self.general = [{symbol for symbol in histories[end] if self._is_general(end, symbol)} for end in (0, 1)]
        self._counts = [
            {
                symbol: Counter(current(specific))
                for symbol, partners in histories[end].items()
                if symbol not in self.general[end]
                and (specific := [each for each in partners if each not in self.general[1 - end]])
            }
            for end in (0, 1)
        ]

    def favourite(self, end: int, symbol: int) -> int:
        """The partner with the greatest count times lift. A tie goes to the one that was met later."""
        counts, totals = self._counts[end][symbol], self._totals[1 - end]
        return max(reversed(counts), key=lambda partner: counts[partner] ** 2 / totals[partner])

    def ties(self) -> Iterator[tuple[int, int]]:
        """Each symbol with its favourite, and partners that are too frequent to be mistakes."""
        for name, counts in self._counts[0].items():
            yield name, self.favourite(0, name)
            yield from ((name, named) for named in counts if len(counts) > 1 and self._is_frequent(name, named))
        for named in self._counts[1]:
            if not self._has_moved_on(name := self.favourite(1, named), named):
                yield name, named

    def _lift(self, end: int, symbol: int, partner: int) -> float:
        chance = self._totals[end][symbol] * self._totals[1 - end][partner] / self._lessons
        return self._counts[end][symbol][partner] / chance

    def _is_general(self, end: int, symbol: int) -> bool:
        counts, total = self._counts[end][symbol], self._totals[end][symbol]
        if total <= COINCIDENCE or max(counts.values()) > COMPARABLE * total:
            return False
        lift = sum(count * self._lift(end, symbol, partner) for partner, count in counts.items()) / total
        own = [count for partner, count in counts.items() if len(self._counts[1 - end][partner]) == 1]
        if 2 * sum(own) > total:  # as with synonyms, unless it is in nearly every lesson
            return lift < EVERYWHERE and sum(count > 1 for count in own) > 2
        return (len(counts) > 2 and lift < CHANCE) or not any(self._stands_out(end, symbol, each) for each in counts)

    def _stands_out(self, end: int, symbol: int, partner: int) -> bool:
        """Whether the partner goes with this symbol about as well as with its favourite."""
        best = self._lift(1 - end, partner, self.favourite(1 - end, partner))
        return self._lift(end, symbol, partner) > COMPARABLE * best

    def _is_frequent(self, name: int, named: int) -> bool:
        ours, theirs = self._counts[0][name], self._counts[1][named]
        often = min(ours[named], theirs[name]) > max(COINCIDENCE, COMPARABLE * max(*ours.values(), *theirs.values()))
        return often and self._stands_out(0, name, named) and self._stands_out(1, named, name)

    def _has_moved_on(self, name: int, named: int) -> bool:
        """Whether a name was corrected to something that has another. One that has none may be a variant."""
        return named not in self._counts[0][name] and len(self._counts[1][self.favourite(0, name)]) > 1

"""Which symbols of two streams belong together: those that meet far more often than chance would have them.

With n(x, y) lessons of x with y out of N, the lift is n(x, y) N / (n(x) n(y)). It is 1 for symbols that have nothing to
do with each other. End 0 is the stream that names, such as the words, and end 1 is what is named.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from wordbind.models.concepts.recency import current

COMPARABLE = 0.6  # the share of a count, or of a lift, that is nearly as good
CHANCE = 2.0  # the mean lift below which a symbol with several partners has no preference
EVERYWHERE = 1.25  # the same, where those partners come with nothing else
FREQUENT = 1 / 8  # the product of a pair's shares in its two symbols' lessons above which it is no slip


class Counts:
    """How often each two symbols met, from the partners of each name."""

    def __init__(self, histories: Mapping[int, Sequence[int]]) -> None:
        self.met: list[dict[int, Counter[int]]] = [{}, defaultdict(Counter)]
        for name, partners in histories.items():
            self.met[0][name] = Counter(partners)
            for named, count in self.met[0][name].items():
                self.met[1][named][name] = count
        self.totals = [{symbol: counts.total() for symbol, counts in end.items()} for end in self.met]
        self.lessons = sum(self.totals[0].values())

    def lift(self, end: int, symbol: int, partner: int) -> float:
        chance = self.totals[end][symbol] * self.totals[1 - end][partner] / self.lessons
        return self.met[end][symbol][partner] / chance

    def favourite(self, end: int, symbol: int) -> int:
        """The partner with the greatest count times lift."""
        counts, totals = self.met[end][symbol], self.totals[1 - end]
        return max(reversed(counts), key=lambda partner: counts[partner] ** 2 / totals[partner])

    def is_general(self, end: int, symbol: int) -> bool:
        """Whether a symbol goes with anything, as a filler word does."""
        counts, total = self.met[end][symbol], self.totals[end][symbol]
        if total < 3 or max(counts.values()) > COMPARABLE * total:
            return False
        lift = sum(count * self.lift(end, symbol, partner) for partner, count in counts.items()) / total
        own = [count for partner, count in counts.items() if len(self.met[1 - end][partner]) == 1]
        if 2 * sum(own) > total:  # as with synonyms, unless it is in nearly every lesson
            return lift < EVERYWHERE and sum(count > 1 for count in own) > 2
        return (len(counts) > 2 and lift < CHANCE) or not any(self._stands_out(end, symbol, each) for each in counts)

    def _stands_out(self, end: int, symbol: int, partner: int) -> bool:
        """Whether the partner goes with this symbol about as well as with its favourite."""
        best = self.lift(1 - end, partner, self.favourite(1 - end, partner))
        return self.lift(end, symbol, partner) > COMPARABLE * best


def contrast(
    histories: Mapping[int, Sequence[int]], accompanied: Collection[int] = ()
) -> tuple[list[tuple[int, int]], list[list[int]]]:
    """The pairs that are tied, and for either end the symbols that go with anything, which are tied to nothing.

    Args:
        histories: Each name's partners, in the order of the lessons.
        accompanied: The names that mostly came beside another. A run of theirs shows what was being taught at the
            time, and is no sign that they were corrected.

    >>> contrast({0: [5, 5], 1: [6, 6], 2: [7, 7], 9: [5, 6, 7, 5, 6, 7]})
    ([(0, 5), (1, 6), (2, 7)], [[9], []])
    """
    counts = Counts({name: each if name in accompanied else current(each) for name, each in histories.items()})
    general = [[symbol for symbol in sorted(counts.met[end]) if counts.is_general(end, symbol)] for end in (0, 1)]
    if any(general) or accompanied:
        specific = {name: [each for each in histories[name] if each not in general[1]] for name in histories}
        histories = {name: partners for name, partners in specific.items() if partners and name not in general[0]}
        counts = Counts({name: current(partners) for name, partners in histories.items()})
    return sorted(set(_ties(counts, histories))), general


def _ties(counts: Counts, histories: Mapping[int, Sequence[int]]) -> Iterator[tuple[int, int]]:
    for named in counts.met[1]:
        yield counts.favourite(1, named), named
    for name, partners in counts.met[0].items():
        yield name, (favourite := counts.favourite(0, name))
        for named, count in partners.items():
            if count > 1 and count**2 > FREQUENT * counts.totals[0][name] * counts.totals[1][named]:
                yield name, named
        # What a name was corrected from may be a variant of what it now means, if neither has another name.
        if len(counts.met[1][favourite]) == 1:
            yield from ((name, earlier) for earlier in set(histories[name]) - counts.met[1].keys())

"""Telling a tutor's correction from a slip, by the order of a symbol's partners. The newest comes last."""

from collections.abc import Collection, Sequence
from itertools import pairwise

RUN = 3  # lessons, of the last four, that make a correction
UNLIKELY = 0.03  # the chance of such a run under the earlier lessons, below which it is no accident
UNSETTLING = 2  # lessons for which a contradiction raises doubt


def current(partners: Sequence[int]) -> list[int]:
    """The partners since the last correction.

    >>> current([5, 5, 5, 6, 6]), current([5, 5, 5, 6, 6, 6]), current([6, 5, 6, 5, 6, 6, 6])
    ([5, 5, 5, 6, 6], [6, 6, 6], [6, 5, 6, 5, 6, 6, 6])
    """
    start = 0
    for end in range(RUN, len(partners) if len(set(partners)) > 1 else 0):
        recent = [place for place in range(max(start, end - RUN), end + 1) if partners[place] == partners[end]]
        if len(recent) >= RUN and (before := partners[start : recent[0]]):
            share = (before.count(partners[end]) + 0.5) / (len(before) + 1)
            start = recent[0] if share**RUN < UNLIKELY else start
    return list(partners[start:])


def contradicted(partners: Sequence[int], chosen: int, alternatives: Collection[int]) -> bool:
    """Whether one of the last lessons speaks against the chosen partner.

    An alternative does not, if the two have been taking turns, as the two directions of a circle do. Nor does one
    that came once, as a poorly shown gesture does, if the chosen one has come again since.

    >>> [contradicted(each, 5, [6]) for each in ([5, 5, 5, 6], [5, 5, 6, 5], [5, 6, 5, 6, 5], [5, 5, 5, 5, 6, 6, 5])]
    [True, False, False, True]
    """

    def takes_turns(other: int) -> bool:
        both = [each for each in partners if each in (chosen, other)]
        turns = sum(before != after for before, after in pairwise(both))
        return other in alternatives and turns >= 3 and 3 * both.count(other) >= len(both)

    def was_misread(other: int) -> bool:
        return other in alternatives and partners.count(other) == 1 and partners[-1] == chosen

    return any(not (other == chosen or takes_turns(other) or was_misread(other)) for other in partners[-UNSETTLING:])

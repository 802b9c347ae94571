"""Giving concepts numbers that keep their meaning while their members change."""

from collections import Counter
from collections.abc import Callable, Iterable

from wordbind.models.lexicon import Change

Member = tuple[int, int]
"""A side, and a symbol of that side."""


def renumbered(
    ties: Iterable[tuple[Member, Member]], old: list[dict[int, int]], unused: int, weight: Callable[[Member], int]
) -> tuple[list[dict[int, int]], int, list[Change]]:
    """Each old concept goes to the group of tied symbols that has most of its weight.

    Args:
        old: For each side, the concept of each symbol.
        unused: The first number that no concept has had.

    Returns:
        Those two as they are now, and the changes.
    """
    groups, shares = _connected(ties), Counter[tuple[int, int]]()
    for place, group in enumerate(groups):
        for side, symbol in group:
            if symbol in old[side]:
                shares[old[side][symbol], place] += weight((side, symbol))
    ranked = sorted(shares, key=lambda pair: (-shares[pair], pair))
    numbers, changes = dict[int, int](), []
    for concept, place in ranked:
        if place not in numbers and concept not in numbers.values():
            numbers[place] = concept
    for place in [place for place in range(len(groups)) if place not in numbers]:
        numbers[place], unused = unused, unused + 1
        if (parent := next((concept for concept, each in ranked if each == place), None)) is not None:
            changes.append(Change("split", parent, numbers[place]))
    for concept in sorted({concept for side in old for concept in side.values()} - set(numbers.values())):
        heir = next((numbers[place] for each, place in ranked if each == concept), None)
        changes.append(Change("retire" if heir is None else "merge", concept, heir))
    new: list[dict[int, int]] = [{} for _ in old]
    for place, group in enumerate(groups):
        for side, symbol in group:
            new[side][symbol] = numbers[place]
    return new, unused, changes


def _connected(ties: Iterable[tuple[Member, Member]]) -> list[list[Member]]:
    group_of: dict[Member, list[Member]] = {}
    for tie in ties:
        ours, theirs = (group_of.setdefault(member, [member]) for member in tie)
        if ours is not theirs:
            ours += theirs
            group_of.update(dict.fromkeys(theirs, ours))
    return sorted(sorted(group) for member, group in group_of.items() if member == group[0])

"""The takes that a lexicon remembers."""

from dataclasses import dataclass, field

import numpy as np

from wordbind.models.arrays import Ints, Singles
from wordbind.models.lexicon.entry import Take
from wordbind.models.lexicon.tally import NONE, Tally, empty_tally, free_group, move
from wordbind.models.lexicon.warping import IDENTICAL, Bank

GROWTH = 64  # slots for takes that are added at a time
SPARE_GROUPS = 4  # for a new take, a split, and what the searches try out


@dataclass
class Memory:
    """Takes by their slot, with the distances between them and the groups that they are in."""

    takes: dict[int, Take] = field(default_factory=dict)
    tally: Tally = field(default_factory=empty_tally)

    def __post_init__(self) -> None:
        self._bank = Bank()
        for slot, take in self.takes.items():
            self._bank.put(slot, take.frames)

    def distances(self, frames: Singles) -> Singles:
        """From some frames to each slot. A free slot gets 0, whatever it once held."""
        distances, slots = np.zeros(len(self.tally.groups), np.float32), max(self.takes, default=-1) + 1
        distances[:slots] = self._bank.distances(frames, slots)
        distances[self.tally.groups == NONE] = 0
        return distances

    def copies(self, distances: Singles, group: int) -> int:
        """How many of a group's takes are all but the same as the one with these distances."""
        return int(np.count_nonzero(distances[self.tally.groups == group] < IDENTICAL + 0.15))

    def add(self, take: Take, distances: Singles, group: int) -> int:
        """Remember a take, and give its slot."""
        tally = self.tally = self.tally.with_room(GROWTH * (len(self.takes) // GROWTH + 1), 0)
        slot = int(tally.groups.argmin())
        tally.distances[slot, : len(distances)] = tally.distances[: len(distances), slot] = distances
        # Classical scaling needs a take to be nearer to itself than to any other.
        tally.distances[slot, slot], tally.meanings[slot] = IDENTICAL, NONE
        move(tally, slot, group)
        self.takes[slot] = take
        self._bank.put(slot, take.frames)
        return slot

    def drop(self, slots: Ints) -> None:
        self.move(slots, NONE)
        for slot in slots.tolist():
            del self.takes[slot]

    def move(self, slots: Ints, group: int) -> None:
        for slot in slots.tolist():
            move(self.tally, slot, group)

    def new_group(self, label: int) -> int:
        self.tally = self.tally.with_room(0, int(np.count_nonzero(self.tally.sizes)) + 1 + SPARE_GROUPS)
        group = free_group(self.tally)
        self.tally.labels[group] = label
        return group

    def explain(self, slot: int, meaning: int) -> bool:
        """Note the meaning that came with a take. Tell whether its group has seen another."""
        group = int(self.tally.groups[slot])
        move(self.tally, slot, NONE)
        self.tally.meanings[slot] = meaning
        move(self.tally, slot, group)
        return not set(self.tally.meanings[self.tally.members(group)].tolist()) <= {meaning, NONE}

    def keep_newest(self, group: int, count: int) -> None:
        if self.tally.sizes[group] > count:
            slots = self.tally.members(group)
            self.drop(slots[np.argsort(self.numbers(slots))[:-count]])

    def numbers(self, slots: Ints) -> tuple[int, ...]:
        return tuple(self.takes[slot].number for slot in slots.tolist())

    def slot_of(self, number: int) -> int | None:
        """Takes are held in the order of their numbers, so a recent one is found at once."""
        slot = next((slot for slot, take in reversed(self.takes.items()) if take.number <= number), None)
        return slot if slot is not None and self.takes[slot].number == number else None

    def by_typicality(self, groups: list[int]) -> list[Take]:
        slots = np.flatnonzero(np.isin(self.tally.groups, groups))
        order = self.tally.distances[np.ix_(slots, slots)].sum(axis=1).argsort(kind="stable")
        return [self.takes[slot] for slot in slots[order].tolist()]

"""The takes that a lexicon remembers."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from wordbind.models.arrays import Ints, Singles
from wordbind.models.lexicon.calibration import Calibration, Calibrator, MetricChoice, calibrated
from wordbind.models.lexicon.entry import Take
from wordbind.models.lexicon.metric import IDENTICAL, Metric, standardised
from wordbind.models.lexicon.tally import NONE, Tally, empty_tally, free_group, move

GROWTH = 64  # slots for takes that are added at a time
SAMPLE = 32  # takes that a calibration looks at
SPARE_GROUPS = 4  # for a new take, a split, and what the searches try out


@dataclass
class Memory:
    """Takes by their slot, with the distances between them and the groups that they are in."""

    takes: dict[int, Take] = field(default_factory=dict)
    tally: Tally = field(default_factory=empty_tally)
    calibration: Calibration = field(default_factory=Calibration)

    def __post_init__(self) -> None:
        self.measure_by("auto")

    def measure_by(self, choice: MetricChoice, calibrator: Calibrator | None = None) -> None:
        """Neither is saved, since they may be functions."""
        self._choice, self._calibrator = choice, calibrator
        self._metric: Metric | None = None

    def distances(self, frames: Singles) -> Singles:
        """From some frames to each slot. A free slot gets 0, whatever it once held."""
        self._check(frames)
        distances, slots = np.zeros(len(self.tally.groups), np.float32), max(self.takes, default=-1) + 1
        if slots:
            ratios = self._loaded().ratios(self.calibration.weighted(frames), slots)
            distances[:slots] = standardised(ratios, self.calibration.dimensions or frames.shape[1])
            distances[self.tally.groups == NONE] = 0
        return distances

    def calibrate(self, frames: Singles) -> bool:
        """Suit the metric to the takes and to one that is about to come. Tell whether the distances have changed."""
        self._check(frames)
        slots = self._sample()
        takes = np.array([*(self.takes[slot].frames for slot in slots), frames])
        if slots:
            self._loaded()  # refuses takes that were compared by another metric
        found = self._calibrator(takes) if self._calibrator else calibrated(takes, self._choice)
        if self.calibration.serves_for(found):
            return False
        self.calibration, self._metric = found, None
        self._measure_again()
        return True

    def convert(self, frames: dict[int, Singles]) -> None:
        """Give the take in each slot other features. The groups stay."""
        for slot, take in self.takes.items():
            take.frames = frames[slot]
        self.calibration, self._metric = Calibration(), None
        if frames and not self.calibrate(next(iter(frames.values()))):
            self._measure_again()

    def copies(self, distances: Singles, group: int) -> int:
        """How many of a group's takes are all but the same as the one with these distances."""
        return int(np.count_nonzero(distances[self.tally.groups == group] < IDENTICAL + 0.15))

    def add(self, take: Take, distances: Singles, group: int) -> int:
        """Remember a take, and give its slot."""
        tally = self.tally = self.tally.with_room(GROWTH * (len(self.takes) // GROWTH + 1), 0)
        slot = int(tally.groups.argmin())
        tally.meanings[slot] = NONE
        self._place(slot, distances, group)
        self._loaded().put(slot, self.calibration.weighted(take.frames))
        self.takes[slot] = take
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

    def _place(self, slot: int, distances: Singles, group: int) -> None:
        self.tally.distances[slot, : len(distances)] = self.tally.distances[: len(distances), slot] = distances
        self.tally.distances[slot, slot] = IDENTICAL  # classical scaling needs a take to be nearest to itself
        move(self.tally, slot, group)

    def _measure_again(self) -> None:
        for slot, take in self.takes.items():
            distances, group = self.distances(take.frames), int(self.tally.groups[slot])
            move(self.tally, slot, NONE)
            self._place(slot, distances, group)

    def _sample(self) -> list[int]:
        """Slots, two from each group in turn and the largest group first, so that there is variety and repetition."""
        groups, sizes, seen = self.tally.groups.tolist(), self.tally.sizes.tolist(), Counter[int]()
        turns = {}
        for slot in reversed(self.takes):
            turns[slot] = (seen[groups[slot]] // 2, -sizes[groups[slot]], groups[slot])
            seen[groups[slot]] += 1
        return sorted(turns, key=turns.__getitem__)[: SAMPLE - 1]

    def _loaded(self) -> Metric:
        if self._metric is None:
            self._metric = self.calibration.new_metric(self._choice)
            for slot, take in self.takes.items():
                self._metric.put(slot, self.calibration.weighted(take.frames))
        return self._metric

    def _check(self, frames: Singles) -> None:
        if self.takes and (width := next(iter(self.takes.values())).frames.shape[1]) != frames.shape[1]:
            raise ValueError(f"the takes so far have {width} features, not {frames.shape[1]}")

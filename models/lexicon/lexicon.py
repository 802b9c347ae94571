"""A lexicon that finds its own size."""

import math
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordbind.models.arrays import Floats, Ints, Singles
from wordbind.models.lexicon.calibration import Calibration
from wordbind.models.lexicon.criteria import Criteria
from wordbind.models.lexicon.entries import UNNAMED, Entries
from wordbind.models.lexicon.entry import Answer, Change, Take
from wordbind.models.lexicon.evidence import Norms, best_match, norms_of
from wordbind.models.lexicon.search import best_home, best_merge, best_split, first_misfit, widest_split
from wordbind.models.lexicon.tally import NONE
from wordbind.models.lexicon.warping import as_frames

SHARPNESS = 16.0  # log odds of being right for each unit of margin, as measured on fresh takes
REFRESH = 4  # a group that is full remembers one take in so many
COPIES = 2  # of one recording that a group remembers
CALIBRATION = 256  # the most takes between two; at first there is one with each take


@dataclass
class Lexicon(Entries):
    """Names each take as it comes, and mends its entries as evidence arrives.

    >>> time = np.linspace(0, 1, 50)[:, None]
    >>> rise, arch = np.hstack([time, time**2]), np.hstack([time, np.sin(3 * time)])
    >>> lexicon = Lexicon()
    >>> [lexicon.learn(path).symbol for path in (rise, arch, 1.02 * rise, arch[::2])]
    [0, 1, 0, 1]
    >>> lexicon.recognise(arch[::-1]).symbol is None
    True
    """

    next_calibration: int = 0
    echoes: int = 0
    """Takes that got the same symbol as the one before, which is `latest`."""
    latest: int | None = None

    def __post_init__(self) -> None:
        self.judge_by(Criteria())

    def judge_by(self, criteria: Criteria, across_voices: bool = False) -> None:
        self._criteria = criteria.packed(across_voices)

    def recognise(self, features: Floats, leniency: float = 0.0, alternative: Floats | None = None) -> Answer:
        """Name features of shape `(frames, d)`, or give None, and change nothing. Leniency is added to the margin."""
        *_, group, margin = self._match(as_frames(features), alternative, NONE, self.norms(False), False)
        margin += leniency
        return Answer(self.symbols[group] if margin > 0 else None, _confidence(margin))

    def learn(
        self,
        features: Floats,
        raw: NDArray[Any] | None = None,
        name: str | None = None,
        alternative: Floats | None = None,
    ) -> Answer:
        """Name a take, with a new symbol if need be, and learn from it.

        Args:
            raw: Is remembered with the take.
            name: What the tutor says that it is. It then joins no entry of another name, and its entry gets this one.
            alternative: Other features of the take, which are used if only they fit an entry.
        """
        frames = as_frames(features)
        changes = self._calibrate(frames) if self.next_take >= self.next_calibration else []
        label, norms = self._label(name), self.norms(learning=True)
        frames, distances, group, margin = self._match(frames, alternative, label, norms, True)
        if margin <= 0 and self.full():
            return Answer(None, _confidence(margin), None, tuple(changes))
        number, self.next_take = self.next_take, self.next_take + 1
        if margin > 0:
            self.repetitions += 1
            # Habit helps to choose a symbol, but is no ground for acting on it.
            margin -= max(0.0, norms.doubt - norms.criteria.doubt - norms.criteria.trust)
        else:
            group, margin = self._found(label), -margin
        if label != NONE:
            self.memory.tally.labels[self._groups(self.symbols[group])] = label
        symbol = self.symbols[group]
        usage = self.usage[symbol]
        usage.heard, usage.last = usage.heard + 1, self.repetitions
        if self._worth_keeping(distances, group) or self._shows_more(raw, group):
            take = Take(number, frames, raw, NONE)
            slot = self.memory.add(take, distances, group)
            changes += self._review(slot, norms)
            symbol = take.called = self.symbols[self.memory.tally.groups[slot]]
            changes += self._tidy(spared=symbol)
        self.echoes, self.latest = self.echoes + (symbol == self.latest), symbol
        return Answer(symbol, _confidence(margin), number, tuple(changes))

    def explain(self, take: int, meaning: int) -> list[Change]:
        """Learn which symbol of another stream came with the take of this number."""
        self.keep(take)
        slot = self.memory.slot_of(take)
        if slot is None or not self.memory.explain(slot, meaning):
            return []
        return [*self._review(slot, self.norms(learning=True)), *self._tidy()]

    def split(self, symbol: int, takes: Collection[int] = ()) -> Change:
        """Move the takes of these numbers to a new entry, for good. Given none, cut where they differ most."""
        tally, groups = self.memory.tally, self._groups(symbol)
        if not groups:
            raise ValueError(f"entry {symbol} was found inside longer segments, and cannot be split; forget it")
        slots = self._slots(symbol, takes)
        if not takes:
            smallest = tally.members(min(groups, key=tally.sizes.__getitem__))
            slots = smallest if len(groups) > 1 else widest_split(tally, groups[0], self.norms(learning=False))
        if len(slots) in (0, tally.sizes[groups].sum()):
            raise ValueError(f"a split must leave entry {symbol} a take, and give the new one a take")
        change = self._transfer(slots, self._found(NONE))._replace(change="split")
        self._free_empty(groups)
        for each in (symbol, self.next_symbol - 1):
            self.usage[each].kept = True
            self.rename(each, self.name_of(each) or f"{UNNAMED}{each}")
        return change

    def convert(self, features: Callable[[NDArray[Any]], Floats]) -> None:
        """Make each take's features afresh from its raw signal."""
        kept = {slot: take.raw for slot, take in self.memory.takes.items() if take.raw is not None}
        if len(kept) < len(self.memory.takes):
            raise ValueError("it did not keep the sound of every take, so teach it afresh")
        self.memory.convert({slot: as_frames(features(raw)) for slot, raw in kept.items()})

    def norms(self, learning: bool) -> Norms:
        return norms_of(self.memory.tally, self._criteria, learning, self.echoes / (self.next_take + 2))

    def _match(
        self, frames: Singles, alternative: Floats | None, label: int, norms: Norms, learning: bool
    ) -> tuple[Singles, Singles, int, float]:
        """The frames that are used, their distances, the group that suits them best, and the margin."""
        distances = self.memory.distances(frames)
        group, margin = best_home(self.memory.tally, distances, label, norms, learning)
        if margin <= 0 and alternative is not None:
            other = self._match(as_frames(alternative), None, label, norms, learning)
            if other[-1] > 0:
                return other
        return frames, distances, group, margin

    def _calibrate(self, frames: Singles) -> list[Change]:
        """If the distances change, review every group, again and again while that splits some."""
        changed, changes, groups = self.memory.calibrate(frames), list[Change](), 0
        settled = self.memory.calibration == Calibration() and self.next_take > 4
        self.next_calibration = self.next_take + min(1 + self.next_take // (1 if settled else 6), CALIBRATION)
        while changed and groups < (groups := len(self.symbols)):
            for group in list(self.symbols):
                if group in self.symbols:
                    changes += self._review(self.memory.tally.members(group)[0], self.norms(learning=True))
        return changes

    def _worth_keeping(self, distances: Singles, group: int) -> bool:
        """Many copies of one recording would look like a variant of their own, and a full group has little to learn."""
        if self.memory.tally.sizes[group] >= self.takes and self.usage[self.symbols[group]].heard % REFRESH:
            return False
        return self.memory.copies(distances, group) < COPIES

    def _shows_more(self, raw: NDArray[Any] | None, group: int) -> bool:
        """Whether a signal has more columns than any in its group, such as joints where only a hand was seen."""
        kept = (self.memory.takes[slot].raw for slot in self.memory.tally.members(group).tolist())
        return raw is not None and all(each is None or each.shape[1:] < raw.shape[1:] for each in kept)

    def _review(self, slot: int, norms: Norms) -> Iterator[Change]:
        """Try to split a take's group, then to move its takes and its neighbour's, then to merge any two groups."""
        group = int(self.memory.tally.groups[slot])
        may_split = not (self.usage[self.symbols[group]].kept or self.full())
        if may_split and len(part := best_split(self.memory.tally, group, norms)):
            yield self._split(group, part)
        tally = self.memory.tally
        group = int(tally.groups[slot])
        slots = np.concatenate(
            [tally.members(each) for each in (group, best_match(tally, group, norms)[0]) if each >= 0]
        )
        while (misfit := first_misfit(tally, slots, norms))[0] != NONE:
            place, other = misfit
            yield from self._move(slots[place : place + 1], other)
            slots = slots[place + 1 :]
        while (pair := best_merge(tally, norms))[0] != NONE:
            yield from self._merge(*pair)

    def _split(self, group: int, part: Ints) -> Change:
        """The symbol stays with the part that was called by it more often, or failing that, first."""
        symbol = self.symbols[group]

        def claim(slots: Ints) -> tuple[int, int]:
            takes = [self.memory.takes[slot] for slot in slots.tolist()]
            return sum(take.called == symbol for take in takes), -min(take.number for take in takes)

        leaving = min(part, np.setdiff1d(self.memory.tally.members(group), part), key=claim)
        new = self._found(int(self.memory.tally.labels[group]))
        return self._transfer(leaving, new)._replace(change="split")

    def _move(self, slots: Ints, group: int) -> Iterator[Change]:
        if (change := self._transfer(slots, group)).symbol != change.into:
            yield change

    def _merge(self, a: int, b: int) -> Iterator[Change]:
        """The symbol that was heard more often survives, or failing that, the older."""
        group, into = sorted((a, b), key=lambda each: (self.usage[self.symbols[each]].heard, -self.symbols[each]))
        tally = self.memory.tally
        tally.labels[into] = max(tally.labels[a], tally.labels[b])
        self.memory.move(tally.members(group), into)
        if (symbol := self.symbols.pop(group)) != self.symbols[into]:
            yield self._unite(symbol, self.symbols[into])


def _confidence(margin: float) -> float:
    return (1 + math.tanh(SHARPNESS * margin / 2)) / 2

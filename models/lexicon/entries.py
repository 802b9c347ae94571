"""A lexicon's bookkeeping: which takes have which symbol, and which entries may go. It judges no likeness."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

import numpy as np

from wordbind.models.arrays import Ints
from wordbind.models.lexicon.entry import Change, Entry, Excerpts
from wordbind.models.lexicon.memory import Memory
from wordbind.models.lexicon.tally import NONE

UNNAMED = "\n"  # begins the label of an entry that was split by hand, which keeps it apart as a name would
PATIENCE_PER_ENTRY = 5  # the more entries there are, the longer each must wait for its turn


@dataclass
class Usage:
    """How often a symbol was heard, and when last, counted in repetitions. A kept one is never retired."""

    heard: int
    last: int
    kept: bool = False


@dataclass
class Entries:
    """An entry is a group of remembered takes, or several groups if they were merged by hand.

    A scrap is an entry that was heard once, and was never paired or named. No other is ever retired.

    Attributes:
        takes: The most that a group remembers.
        capacity: The most groups. To make room, the oldest scrap is retired; if there is none, nothing new is learned.
        patience: Repetitions of other entries after which a scrap is retired.
    """

    takes: int = 16
    capacity: int = 256
    patience: int = 100

    memory: Memory = field(default_factory=Memory)
    symbols: dict[int, int] = field(default_factory=dict)
    """The symbol of each group."""
    usage: dict[int, Usage] = field(default_factory=dict)
    names: list[str] = field(default_factory=list)
    """Every name that was given. A group's label is a place in this list."""
    excerpts: dict[int, Excerpts] = field(default_factory=dict)
    """By the number of their pattern."""
    next_symbol: int = 0
    next_take: int = 0
    repetitions: int = 0
    retired: int = 0

    def keep(self, take: int) -> None:
        """The take of this number was paired, so its entry stays."""
        if (slot := self.memory.slot_of(take)) is not None:
            self.memory.takes[slot].paired = True

    def full(self) -> bool:
        """Whether there is no room for another entry, and no scrap to make room with."""
        excess = len(self.symbols) - self.capacity
        return excess >= 0 and sum(map(self._is_scrap, self.usage)) <= excess

    def entries(self) -> list[Entry]:
        return [self.entry(symbol) for symbol in self.usage]

    def entry(self, symbol: int) -> Entry:
        takes = self.memory.by_typicality(self._groups(symbol))
        takes += [take for each in self._excerpts_of(symbol) for take in each.takes.values()]
        return Entry(symbol, self.name_of(symbol), self.usage[symbol].heard, takes)

    def name_of(self, symbol: int) -> str | None:
        label = self.memory.tally.labels[self._groups(symbol)].max(initial=NONE)
        return None if label == NONE or self.names[label].startswith(UNNAMED) else self.names[label]

    def rename(self, symbol: int, name: str | None) -> None:
        self.memory.tally.labels[self._groups(symbol)] = self._label(name)

    def merge(self, symbol: int, into: int) -> Change:
        """Make two entries one, for good. Their takes stay in separate groups, so they need not be alike."""
        if symbol == into:
            raise ValueError(f"entry {symbol} cannot be merged into itself")
        name = self.name_of(into) or self.name_of(symbol)
        change = self._unite(symbol, into)
        self.rename(into, name)
        self.usage[into].kept = True
        return change

    def forget(self, symbol: int) -> Change:
        for group in self._groups(symbol):
            self.memory.drop(self.memory.tally.members(group))
            del self.symbols[group]
        self.excerpts = {pattern: each for pattern, each in self.excerpts.items() if each.symbol != symbol}
        del self.usage[symbol]
        return Change("retire", symbol)

    def open_excerpts(self, pattern: int, symbol: int | None = None) -> tuple[Excerpts, list[Change]]:
        """Those of a pattern. They belong to the entry that is given, if there is such, or else to one of their own."""
        if symbol is None or symbol not in self.usage:
            if pattern in self.excerpts:
                return self.excerpts[pattern], []
            symbol, self.next_symbol = self.next_symbol, self.next_symbol + 1
            self.usage[symbol] = Usage(0, self.repetitions)
        excerpts = self.excerpts.setdefault(pattern, Excerpts(symbol))
        own = excerpts.symbol != symbol and not self._groups(excerpts.symbol)
        return excerpts, [self._unite(excerpts.symbol, symbol)] if own else []

    def count(self, symbol: int, heard: bool = True) -> int:
        """Number a take that was found inside a longer segment, and count it as heard, unless that was done before."""
        self.usage[symbol].heard += heard
        self.next_take += 1
        return self.next_take - 1

    def withdraw(self, symbol: int | None, take: int) -> list[Change]:
        """A take was no take of this entry. An entry that is left with none is retired."""
        if (slot := self.memory.slot_of(take)) is not None:
            symbol = self.symbols[group := int(self.memory.tally.groups[slot])]
            self.memory.drop(np.array([slot]))
            self._free_empty([group])
        if symbol is None or symbol not in self.usage:
            return []
        for excerpts in self._excerpts_of(symbol):
            excerpts.takes = {lesson: each for lesson, each in excerpts.takes.items() if each.number != take}
        self.usage[symbol].heard = max(1, self.usage[symbol].heard - 1)
        left = self._groups(symbol) or any(each.takes for each in self._excerpts_of(symbol))
        return [Change("drop", symbol, None, (take,)) if left else self.forget(symbol)]

    def drop(self, symbol: int, take: int) -> None:
        """Forget one take of an entry that has others."""
        numbers = [each.number for each in self.entry(symbol).takes]
        if take not in numbers:
            raise _no_take(symbol, take, numbers)
        if len(numbers) == 1:
            raise ValueError(f"take {take} is the only one of entry {symbol}; forget the entry")
        self.withdraw(symbol, take)
        self.usage[symbol].kept = True

    def _found(self, label: int) -> int:
        group = self.memory.new_group(label)
        self.symbols[group], self.usage[self.next_symbol] = self.next_symbol, Usage(0, self.repetitions)
        self.next_symbol += 1
        return group

    def _transfer(self, slots: Ints, group: int) -> Change:
        symbol, into = self.symbols[self.memory.tally.groups[slots[0]]], self.symbols[group]
        self.memory.move(slots, group)
        self.usage[symbol].heard -= len(slots)
        self.usage[into].heard += len(slots)
        return Change("move", symbol, into, self.memory.numbers(slots))

    def _unite(self, symbol: int, into: int) -> Change:
        self.symbols = {group: into if each == symbol else each for group, each in self.symbols.items()}
        for excerpts in self._excerpts_of(symbol):
            excerpts.symbol = into
        old, new = self.usage.pop(symbol), self.usage[into]
        self.usage[into] = Usage(old.heard + new.heard, max(old.last, new.last), old.kept or new.kept)
        return Change("merge", symbol, into)

    def _tidy(self, spared: int | None = None) -> Iterator[Change]:
        """Bound the memory. Time is counted in repetitions, so that a run of new words retires none of them."""
        for group in (self.memory.tally.sizes > self.takes).nonzero()[0].tolist():
            self.memory.keep_newest(group, self.takes)
        rare = [symbol for symbol, usage in self.usage.items() if usage.heard < 2 and symbol != spared]
        wait = self.patience + PATIENCE_PER_ENTRY * (len(self.usage) - len(rare))
        for symbol in rare:  # the oldest first
            due = self.repetitions - self.usage[symbol].last > wait or len(self.symbols) > self.capacity
            if due and self._is_scrap(symbol):
                self.retired += 1
                yield self.forget(symbol)

    def _is_scrap(self, symbol: int) -> bool:
        if self.usage[symbol].heard > 1 or self.usage[symbol].kept or self.name_of(symbol) is not None:
            return False
        return not any(take.paired for take in self.entry(symbol).takes)

    def _excerpts_of(self, symbol: int) -> list[Excerpts]:
        return [each for each in self.excerpts.values() if each.symbol == symbol]

    def _slots(self, symbol: int, takes: Collection[int]) -> Ints:
        members = np.flatnonzero(np.isin(self.memory.tally.groups, self._groups(symbol)))
        slots = dict(zip(self.memory.numbers(members), members, strict=True))
        if strange := set(takes) - slots.keys():
            raise _no_take(symbol, min(strange), slots)
        return np.array([slots[take] for take in sorted(set(takes))], np.int64)

    def _free_empty(self, groups: list[int]) -> None:
        for group in groups:
            if not self.memory.tally.sizes[group]:
                del self.symbols[group]

    def _groups(self, symbol: int) -> list[int]:
        if symbol not in self.usage:
            raise ValueError(f"there is no entry {symbol}")
        return [group for group, each in self.symbols.items() if each == symbol]

    def _label(self, name: str | None) -> int:
        if name is not None and name not in self.names:
            self.names.append(name)
        return NONE if name is None else self.names.index(name)


def _no_take(symbol: int, take: int, takes: Collection[int]) -> ValueError:
    return ValueError(f"entry {symbol} has no take {take}; it has {', '.join(map(str, sorted(takes)))}")

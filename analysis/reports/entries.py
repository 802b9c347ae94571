"""The entries and concepts as a run leaves them."""

from __future__ import annotations

import colorsys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import numpy as np

from wordbind.analysis.learners import open_learners
from wordbind.analysis.reports.observer import RunObserver
from wordbind.analysis.reports.takes import Signal, Take
from wordbind.data.events import Concept, Symbol
from wordbind.data.facts import Facts
from wordbind.display.text import called
from wordbind.dsl.learner import Learner
from wordbind.sinks.console import describe
from wordbind.state.model import Model

COLOURS = ["#2f74d0", "#e8791e", "#2e9e5b", "#d63c4f", "#8e5bd0", "#17aebf"]
COLOURS += ["#c9a400", "#e066b8", "#86b019", "#8c5a3c", "#2b3590", "#19675f"]
GREY = "#8a909a"
Key = tuple[str, Symbol]


@dataclass(eq=False)
class Entry:
    """A word, a movement or the like; or a concept, which has such entries as its `members`.

    Attributes:
        learned_from: How many takes, as `wordbind repair list` says.
        heard: This run's takes that belong to it in the end.
        remembered: The takes that the model holds, the most typical first.
        splittable: The numbers of those among which it can be split.
        links: The entries of other streams that it came with, and in how many lessons.
        repairs: The commands of `wordbind repair` that its learner takes.
    """

    stream: str
    symbol: Symbol
    name: str | None = None
    learned_from: int | None = None
    colour: str = GREY
    heard: list[Take] = field(default_factory=list)
    remembered: list[Take] = field(default_factory=list)
    splittable: list[int] = field(default_factory=list)
    history: list[tuple[float, str]] = field(default_factory=list)
    members: list[Entry] = field(default_factory=list)
    concept: Entry | None = None
    links: dict[Entry, int] = field(default_factory=dict)
    repairs: list[str] = field(default_factory=list)

    @property
    def title(self) -> str:
        return f"{self.stream} {called(self.symbol, self.name)}"

    @property
    def takes(self) -> list[Take]:
        """Those to show: the model's, or for a learner that keeps none, some from all over the session."""
        heard = [take for take in self.heard if take.signal]
        return self.remembered or heard[:: len(heard) // 16 + 1]

    @property
    def in_sentences(self) -> list[Take]:
        """The latest few takes that were found inside something longer."""
        return [take for take in self.heard if take.sentence][-2:]

    @property
    def labels(self) -> list[tuple[str, int]]:
        labelled = [take for take in self.remembered if take.label] or [take for take in self.heard if take.label]
        return Counter(take.label or "" for take in labelled).most_common()


def final_entries(observer: RunObserver, model: Model, symbolic: list[str]) -> dict[Key, Entry]:
    """Those of every stream of symbols, and of every learner in the model, whether or not it ran."""
    run = observer.run
    idle = {name: step for name, step in model.steps.items() if name not in run.operators}
    steps = {name: run.operators[name] for name in symbolic}
    if idle:
        opened = open_learners(model, run.pipeline)
        steps |= {name: step for name in idle if isinstance(step := opened[name], Learner)}
    entries: dict[Key, Entry] = {}
    for stream, step in steps.items():
        facts = step.facts.source if stream in idle else run.raw_facts(stream)
        for entry in _entries_of(stream, step, facts, observer.takes[stream]):
            if stream in model.steps:
                entry.name = model.steps[stream].names.get(str(entry.symbol))
                entry.repairs = ["name", *_repairs(step)]
            entries[stream, entry.symbol] = entry
    for stream in symbolic:
        if issubclass(run.ports[stream].kind, Concept):
            _join(stream, observer, entries)
        for take in observer.takes[stream]:
            if (stream, take.symbol) in entries:
                entries[stream, take.symbol].heard.append(take)
    _tell_histories(observer, entries)
    _paint(list(entries.values()))
    return entries


def _entries_of(stream: str, step: object, facts: Facts, takes: list[Take]) -> Iterator[Entry]:
    numbered, given = {take.number: take for take in takes}, {take.symbol for take in takes} - {None}
    sizes = step.entries() if isinstance(step, Learner) else dict.fromkeys(sorted(given, key=order))
    for symbol, size in sizes.items():
        entry = Entry(stream, symbol, learned_from=size)
        for number, raw in step.exemplars(symbol) if isinstance(step, Learner) else ():
            signal = Signal(raw.view, facts, audible=raw.dtype == np.int16)
            earlier = Take(stream, given=symbol, symbol=symbol, number=number, signal=signal)
            entry.remembered.append(numbered.get(number, earlier))
        entry.splittable = step.splittable(symbol) if isinstance(step, Learner) else []
        yield entry


def _repairs(step: object) -> list[str]:
    """Those that a learner has written. A concept follows from its members, so it takes none."""
    if not isinstance(step, Learner) or step.members() is not None:
        return []
    kinds = ("merge", "forget", "split", "drop")
    return [each for each in kinds if getattr(type(step), each) is not getattr(Learner, each)]


def _join(stream: str, observer: RunObserver, entries: dict[Key, Entry]) -> None:
    """Give a stream's concepts their members, and the members their links."""

    def entry(key: Key) -> Entry:
        return entries.setdefault(key, Entry(*key))  # such as a push that only the model knows

    step = observer.run.operators[stream]
    members = step.members() if isinstance(step, Learner) else None
    for concept, found in (_likeliest(stream, observer) if members is None else members).items():
        for key in [(side, symbol) for side in found for symbol in found[side] if concept is not None]:
            entry((stream, concept)).members.append(entry(key))
            entry(key).concept = entry(key).concept or entry((stream, concept))
    for take in observer.takes[stream]:  # a concept's event follows its parts, if those end up in one
        parts = (entries.get((part.stream, part.symbol)) for part in take.parts)
        homes = {part.concept for part in parts if part and part.concept and part.concept.stream == stream}
        if take.given is not None and len(homes) == 1:
            take.symbol = homes.pop().symbol
    for (first, second), lessons in step.links().items() if isinstance(step, Learner) else ():
        entry(first).links[entry(second)] = entry(second).links[entry(first)] = lessons


def _likeliest(stream: str, observer: RunObserver) -> dict[Any, dict[str, list[Symbol]]]:
    """Each symbol in the concept that it has most weight with."""
    sides, weights = observer.ports[stream].facts.parts, observer.weights(stream)
    best = {key[1:]: key[0] for key in sorted(weights, key=weights.__getitem__)}
    members: dict[Any, dict[str, list[Symbol]]] = defaultdict(lambda: {side.origin: [] for side in sides})
    for (side, symbol), concept in best.items():
        members[concept][sides[side].origin].append(symbol)
    return members


def _tell_histories(observer: RunObserver, entries: dict[Key, Entry]) -> None:
    """An entry's history takes in those of the entries that were merged into it."""
    histories: dict[Key, list[tuple[float, str]]] = defaultdict(list)
    for revision in observer.revisions:
        own, other = histories[revision.step, revision.symbol], histories[revision.step, revision.into]
        line = (revision.decided, describe("", revision, Facts()))
        other += [*own, line] if revision.change == "merge" else [line]
        own.append(line)
    for key, entry in entries.items():
        entry.history = sorted(set(histories[key]))


def _paint(entries: list[Entry]) -> None:
    """A concept and its members share a colour. Beside concepts, what is in none stays grey."""
    concepts, colours = [entry for entry in entries if entry.members], map(_colour, count())
    taught: dict[Symbol, str] = defaultdict(colours.__next__)  # a command and the push that teaches it have one symbol
    for entry in (each for each in concepts or entries if not each.concept):
        entry.colour = taught[entry.symbol] if isinstance(entry.symbol, str) else next(colours)
    for concept in reversed(concepts):  # a concept may itself be a member of a later one
        for member in concept.members:
            member.colour = (member.concept or concept).colour


def _colour(place: int) -> str:
    """Beyond the palette, hues that are a golden angle apart."""
    if place < len(COLOURS):
        return COLOURS[place]
    shares = colorsys.hls_to_rgb(place * 0.382 % 1, (0.35, 0.5, 0.65)[place % 3], 0.55)
    return "#" + bytes(round(255 * share) for share in shares).hex()


def order(symbol: Symbol) -> tuple[bool, Symbol]:
    """For sorting symbols, None first."""
    return symbol is not None, symbol

"""Liu's concepts."""

from collections.abc import Iterator

from wordbind.data.events import Concept, Pair, Symbol
from wordbind.data.facts import Facts
from wordbind.data.notices import Notice, Revision
from wordbind.display.text import counted
from wordbind.dsl.operator import Count, learned
from wordbind.models.association import Counters
from wordbind.operators.fusion.concept_learner import ConceptLearner


class Association(ConceptLearner):
    """Count how often each two symbols come together, and let either alone recall its likeliest partner.

    A concept goes by the name of its symbol on the second stream, so several words can share an action or a sensor.

    Args:
        capacity: The most counters. A new one then replaces the one that has been idle longest.
    """

    capacity: Count = 4096

    memory: Counters = learned(Counters)

    def open(self) -> Facts:
        self.require_two_streams()
        named = self.facts.parts[1].named or any(isinstance(link.symbols[1], str) for link in self.memory.links)
        return self.facts.but(origin=self.name, named=named)

    def process(self, pair: Pair) -> Iterator[Concept]:
        first, second = pair.symbols
        if first is not None and second is not None and not self.frozen:
            self.memory.count(first, second)
            del self.memory.links[self.capacity :]
        (meaning, sure), (name, _) = self.memory.recall(first, side=0), self.memory.recall(second, side=1)
        recalled: Symbol = None if pair.first and pair.second else meaning if pair.first else name
        concept, confidence = (second, pair.second.confidence) if pair.second and name is not None else (meaning, sure)
        yield Concept.joining(pair, concept, confidence, recalled)

    def notice(self, notice: Notice) -> tuple[()]:
        if isinstance(notice, Revision) and notice.change in ("merge", "retire") and not self.frozen:
            for side, part in enumerate(self.facts.parts):
                if part.origin == notice.step:
                    self.memory.merge(notice.symbol, notice.into, side)
        return ()

    def entries(self) -> dict[int | str, int | None]:
        return dict.fromkeys(link.symbols[1] for link in self.memory.links)

    def unlink(self, first: tuple[str, Symbol], second: tuple[str, Symbol]) -> tuple[()]:
        symbols = tuple(dict([first, second])[part.origin] for part in self.facts.parts)
        if symbols not in [tuple(link.symbols) for link in self.memory.links]:
            raise ValueError("they never came together")
        self.memory.links = [link for link in self.memory.links if link.symbols != symbols]
        return ()

    def summary(self) -> list[str]:
        first, second = (part.origin for part in self.facts.parts)
        lines = (f"{first} {x.symbols[0]} + {second} {x.symbols[1]}: {x.count:g}" for x in self.memory.links)
        return [counted(len(self.memory.links), "counter"), *sorted(lines)]

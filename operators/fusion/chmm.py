"""The thesis's concepts."""

from collections.abc import Iterator

import numpy as np

from wordbind.data.events import Concept, Notice, Pair, Remark, Revision, Symbol
from wordbind.data.facts import Facts
from wordbind.display.text import counted
from wordbind.dsl.learner import Weights
from wordbind.dsl.operator import Count, Index, Positive, learned, running
from wordbind.errors import WordbindError
from wordbind.models import chmm
from wordbind.models.hmm import HMM, LearningState, MultiCategorical
from wordbind.operators.fusion.concept_learner import ConceptLearner


class CHMM(ConceptLearner):
    """The cascaded HMM: a fixed number of hidden concepts, each emitting a symbol of both streams.

    A pair takes one step of RMLE. A lone symbol teaches nothing, and recalls the other side's likeliest.

    Args:
        concepts: Hidden states.
        symbols: The most a side. A later symbol counts as absent.
        step: Of RMLE. None is 0.3 / symbols.
        markov: Also learn which concept tends to follow which.
    """

    concepts: Count = 4
    symbols: Count = 10
    step: Positive | None = None
    markov: bool = False
    seed: Index = 0

    hmm: HMM[MultiCategorical] | None = learned(lambda: None)
    taught: tuple[set[int], set[int]] = learned(lambda: (set(), set()))
    context: LearningState | None = running(lambda: None)
    warned: bool = running(bool)

    sizes = ("concepts", "symbols")

    def open(self) -> Facts:
        self.require_two_streams()
        if any(part.named for part in self.facts.parts):
            raise WordbindError("it takes integer symbols, not names")
        fresh = chmm.CHMM.untrained(self.concepts, self.symbols, self.step, seed=self.seed)
        self.hmm, self._step = self.hmm or fresh.model, fresh.step
        return self.facts.but(origin=self.name)

    def process(self, pair: Pair) -> Iterator[Concept | Remark]:
        memory = self._memory()
        room = memory.model.emission.streams[0].parameters
        if not self.warned and any(isinstance(symbol, int) and symbol >= room for symbol in pair.symbols):
            self.warned = True
            yield Remark(text=f"symbols from {room} on do not fit and count as absent; raise {self.name}.symbols")
        first, second = (symbol if isinstance(symbol, int) and symbol < room else None for symbol in pair.symbols)
        recalled: Symbol = None
        if first is not None and second is not None and not self.frozen:
            self.taught[0].add(first)
            self.taught[1].add(second)
            concept, posterior = memory.learn(first, second)
        else:
            # Its tables say nothing but their random start about a symbol that never had a partner.
            first, second = (s if s in taught else None for s, taught in zip((first, second), self.taught, strict=True))
            recalled = None if pair.first and pair.second else memory.recall(first, second)
            if recalled not in self.taught[second is None]:
                recalled = None
            concept, posterior = memory.follow(first, second)
        self.context = memory.context
        yield Concept.joining(pair, concept, 0.0 if concept is None else posterior[concept], recalled)

    def notice(self, notice: Notice) -> tuple[()]:
        """A merged symbol hands its probability on, and a retired one is recalled no more."""
        if isinstance(notice, Revision) and notice.change in ("merge", "retire") and not self.frozen:
            for side, (part, taught) in enumerate(zip(self.facts.parts, self.taught, strict=True)):
                if part.origin == notice.step and notice.symbol in taught:
                    taught.remove(notice.symbol)
                    if notice.into is not None and self._memory().merge(side, notice.symbol, notice.into):
                        taught.add(notice.into)
        return ()

    def entries(self) -> dict[int, int | None]:
        return dict.fromkeys(range(self.concepts))

    def weights(self) -> Weights:
        """The observation matrices."""
        tables = enumerate(self._memory().model.emission.streams)
        return {
            (concept, side, symbol): float(share)
            for side, table in tables
            for (concept, symbol), share in np.ndenumerate(table.probabilities)
        }

    def members(self) -> dict[int | None, dict[str, list[Symbol]]]:
        memory = self._memory()
        members: dict[int | None, dict[str, list[Symbol]]] = {}
        for side, (part, taught) in enumerate(zip(self.facts.parts, self.taught, strict=True)):
            for symbol in sorted(taught):
                concept = memory.estimate(*((symbol, None), (None, symbol))[side]).concept
                members.setdefault(concept, {}).setdefault(part.origin, []).append(symbol)
        return members

    def summary(self) -> list[str]:
        lines = sorted(self.lines(self.members()))
        return [counted(len(lines), "concept"), *lines]

    def _memory(self) -> chmm.CHMM:
        assert self.hmm
        return chmm.CHMM(self.hmm, self.context or self.hmm.learning_state(), self._step, self.markov)

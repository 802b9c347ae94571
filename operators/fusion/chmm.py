"""The thesis's concepts."""

import math
from collections.abc import Iterator

import numpy as np

from wordbind.data.events import Concept, Pair, Symbol
from wordbind.data.facts import Facts
from wordbind.data.notices import Notice, Remark, Revision
from wordbind.display.text import counted
from wordbind.dsl.learner import Weights
from wordbind.dsl.operator import Count, Index, Positive, learned, running
from wordbind.errors import WordbindError
from wordbind.models import chmm
from wordbind.models.growing_chmm import GrowingCHMM
from wordbind.models.hmm import HMM, LearningState, MultiCategorical
from wordbind.operators.fusion.concept_learner import ConceptLearner


class CHMM(ConceptLearner):
    """The cascaded HMM: hidden concepts, each emitting a symbol of both streams.

    A pair takes one step of RMLE. A lone symbol teaches nothing, and recalls the other side's likeliest.

    Args:
        concepts: Hidden states. With None there are as many as come, up to 256.
        symbols: The most a side. A later symbol counts as absent. None is 10 if `concepts` is given, and else no limit.
        step: Of RMLE. None is 0.3 / symbols. Where concepts are added as they come, it is the least step, or 0.05.
        markov: Also learn which concept tends to follow which.
    """

    concepts: Count | None = None
    symbols: Count | None = None
    step: Positive | None = None
    markov: bool = False
    seed: Index = 0

    hmm: HMM[MultiCategorical] | None = learned(lambda: None)
    taught: tuple[set[int], set[int]] = learned(lambda: (set(), set()))
    lessons: list[float] = learned(list)
    context: LearningState | None = running(lambda: None)
    warned: bool = running(bool)

    sizes = ("concepts", "symbols")

    def open(self) -> Facts:
        self.require_two_streams()
        if any(part.named for part in self.facts.parts):
            raise WordbindError("it takes integer symbols, not names")
        self._room = self.symbols or (10 if self.concepts else math.inf)
        fresh = (
            chmm.CHMM.untrained(self.concepts, int(self._room), self.step, seed=self.seed)
            if self.concepts
            else GrowingCHMM.empty(self.step)
        )
        self.hmm, self._step = self.hmm or fresh.model, fresh.step
        return self.facts.but(origin=self.name)

    def process(self, pair: Pair) -> Iterator[Concept | Remark]:
        memory, room = self._memory(), self._room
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
                    memory, into = self._memory(), notice.into
                    if into is not None and into < self._room and memory.merge(side, notice.symbol, into):
                        taught.add(into)
                        self.context = memory.context
        return ()

    def entries(self) -> dict[int, int | None]:
        return dict.fromkeys(range(self.concepts or len(self.lessons)))

    def weights(self) -> Weights:
        """The observation matrices."""
        tables = enumerate(self._memory().model.emission.streams)
        return {
            (concept, side, symbol): float(share)
            for side, table in tables
            for (concept, symbol), share in np.ndenumerate(table.probabilities)
            if self.concepts or self.lessons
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
        if self.concepts:
            return chmm.CHMM(self.hmm, self.context, self._step, self.markov)
        return GrowingCHMM(self.hmm, self.context, self._step, self.markov, self.lessons)

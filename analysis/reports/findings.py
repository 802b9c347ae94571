"""What a run showed, arranged for the page and the figures alike."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from wordbind.analysis.evaluation import Evaluation, symbolic, title
from wordbind.analysis.reports.entries import GREY, Entry, final_entries
from wordbind.analysis.reports.mistakes import Review, against_labels, in_doubt, wrong_answers
from wordbind.analysis.reports.observer import RunObserver
from wordbind.analysis.reports.takes import Signal, Take
from wordbind.analysis.reports.trace import Trace
from wordbind.data.blocks import Block, Sound
from wordbind.data.events import Concept, Event, Symbol, Token
from wordbind.data.facts import Facts
from wordbind.data.notices import Notice
from wordbind.dsl.learner import Weights
from wordbind.runtime.source import Cutter, Stored
from wordbind.sinks.console import describe

LONGEST = 20.0  # seconds that are kept of a label which was missed


class Span(NamedTuple):
    start: float
    end: float
    text: str = ""
    colour: str = GREY
    take: Take | None = None


class Lane(NamedTuple):
    """A row of the timeline: a gate's trace, or some events."""

    name: str
    trace: Trace | None
    spans: list[Span]


class Findings:
    """A run's takes, entries and mistakes.

    Attributes:
        takes: Each stream's, in the order of their events.
        entries: By stream and symbol.
        symbolic, concepts: The streams that hold symbols, and those of them that hold concepts.
        silent: Whether no step gave an event.
    """

    def __init__(
        self, observer: RunObserver, evaluation: Evaluation, source: Stored, labels: list[dict[str, Any]]
    ) -> None:
        self.observer, self.evaluation, self.labels = observer, evaluation, labels
        self.result, self.pipeline = evaluation.result, observer.run.pipeline
        self.start, self.end, self.takes = observer.start, observer.end, observer.takes
        self.symbolic = symbolic(self.pipeline, self.result)
        self.concepts = [stream for stream in self.symbolic if issubclass(observer.ports[stream].kind, Concept)]
        self.entries = final_entries(observer, self.result.model, self.symbolic)
        self.reviews = list(self._reviews())
        self.silent = not any(len(self.result[name]) for name in observer.run.operators if name in observer.ports)
        for stream in filter(self.missed, self.symbolic):
            self._read_missed(stream, source)

    def title(self, stream: str, symbol: Symbol) -> str:
        return title(self.result, stream, symbol)

    def colour(self, stream: str, symbol: Symbol) -> str:
        return self.entries[stream, symbol].colour if (stream, symbol) in self.entries else GREY

    def sides(self, stream: str) -> list[str]:
        """The streams that a concept joins."""
        return [part.origin for part in self.observer.ports[stream].facts.parts]

    def entries_of(self, stream: str) -> list[Entry]:
        return [entry for entry in self.entries.values() if entry.stream == stream]

    def lanes(self) -> list[Lane]:
        """Gates and streams in the pipeline's order, then the labels."""
        lanes, ports = [], self.observer.ports
        for name in self.observer.run.operators:
            if name in self.observer.traces:
                lanes.append(Lane(name, self.observer.traces[name], []))
            if name in ports and issubclass(ports[name].kind, Event) and not issubclass(ports[name].kind, Notice):
                lanes.append(Lane(name, None, self._spans(name)))
        labelled = defaultdict(list)
        for row in self.labels:
            labelled[f"{row['stream'] or ''} labels".strip()].append(Span(row["start"], row["end"], row["label"]))
        return [*lanes, *(Lane(name, None, spans) for name, spans in sorted(labelled.items()))]

    def news(self) -> list[tuple[float, str]]:
        """The revisions and remarks."""
        revisions = [(each.decided, describe("", each, Facts())) for each in self.observer.revisions]
        remarks = [(row["decided"], f"{row['step']}: {row['text']}") for row in self.result["remark"].to_pylist()]
        return sorted(revisions + remarks)

    def missed(self, stream: str) -> list[Take]:
        """The takes that stand for labels which no event answered."""
        problems = (take for review in self.reviews if review.stream == stream for take in review.problems)
        return [take for take in problems if take.confidence is None]

    def _reviews(self) -> Iterator[Review]:
        scores = self.evaluation.scores
        for stream in self.symbolic:
            if stream in scores:
                yield against_labels(stream, scores[stream], self.takes[stream])
            else:
                yield in_doubt(stream, self.takes[stream], self.entries)
        for stream, recall in self.evaluation.recalls.items():
            yield wrong_answers(stream, recall, [take for each in self.concepts for take in self.takes[each]])

    def _spans(self, stream: str) -> list[Span]:
        if not issubclass(self.observer.ports[stream].kind, Token):
            return [Span(**row) for row in self.result[stream].select(["start", "end"]).to_pylist()]
        spans = []
        for take in [*self.takes[stream], *self.missed(stream)]:
            entry = self.entries.get((take.stream, take.symbol))
            text = entry.name or str(entry.symbol) if entry else "missed" if take.confidence is None else "?"
            spans.append(Span(take.start or 0, take.end or 0, text, self.colour(take.stream, take.symbol), take))
        return sorted(spans, key=lambda span: span.start)

    def _read_missed(self, stream: str, source: Stored) -> None:
        """No segment was cut for these, so their signal comes from the stream's first input."""
        run, node = self.observer.run, stream
        while run.edges[node]:
            node = run.edges[node][0].source
        name, reached = run.wanted[run.inputs.index(node)], self.start
        if not issubclass(run.ports[node].kind, Block):
            return
        cutter = Cutter(name, source.facts[name], partial(next, iter(source.read(name)), None), self.start)
        for take in self.missed(stream):
            while reached < (take.start or 0):
                cutter.take(reached := min(reached + LONGEST, take.start or 0))
            (block,) = cutter.take(reached := max(reached, min(take.end or 0, reached + LONGEST)))
            take.signal = Signal(block.values.copy().view, source.facts[name], audible=isinstance(block, Sound))


def probabilities(weights: Weights) -> Weights:
    """P(symbol | concept), for each side."""
    totals: dict[tuple[Symbol, int], float] = defaultdict(float)
    for (concept, side, _), weight in weights.items():
        totals[concept, side] += weight
    return {key: weight / totals[key[:2]] for key, weight in weights.items()}

"""What a run showed, arranged for the page and the figures alike."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from wordbind.analysis.evaluation import Evaluation, symbolic, title
from wordbind.analysis.reports.observer import RunObserver, Trace
from wordbind.data.events import Concept, Event, Notice, Revision, Symbol, Token
from wordbind.data.facts import POSITION
from wordbind.display.text import called
from wordbind.dsl.learner import Learner, Weights
from wordbind.models.arrays import Floats
from wordbind.sinks.console import describe

COLOURS = ["#3b7dd8", "#e8833a", "#3aa76d", "#d6536d", "#8e6bc9", "#2aa7b8"]
COLOURS += ["#c49a16", "#d070b8", "#7c9a2d", "#9c6b4f", "#5560b5", "#4f7f84"]
GREY = "#8a909a"
CARDS = 48  # entries shown of each stream, the most heard first


class Span(NamedTuple):
    start: float
    end: float
    text: str
    colour: str
    detail: str = ""


class Lane(NamedTuple):
    """A row of the timeline: a gate's trace, or some events."""

    name: str
    trace: Trace | None
    spans: list[Span]


@dataclass
class Card:
    """An entry, or under the symbol None what was not recognised. Its fate is empty while it stands."""

    symbol: Symbol
    title: str
    colour: str
    heard: int
    takes: list[Token]
    labels: list[tuple[str, int]]
    fate: str


class Findings:
    def __init__(self, observer: RunObserver, evaluation: Evaluation, labels: list[dict[str, Any]]) -> None:
        self.observer, self.evaluation, self.labels = observer, evaluation, labels
        self.result, self.pipeline = evaluation.result, observer.run.pipeline
        self.start, self.end = observer.start, observer.end
        ports = {name: port for name, port in observer.ports.items() if not issubclass(port.kind, Notice)}
        self.events = {name: self.result[name].to_pylist() for name in ports if issubclass(ports[name].kind, Event)}
        self.symbolic = symbolic(self.pipeline, self.result)
        self.concepts = [stream for stream in self.symbolic if issubclass(ports[stream].kind, Concept)]

    def title(self, stream: str, symbol: Symbol) -> str:
        return title(self.result, stream, symbol)

    def colour(self, stream: str, symbol: Symbol) -> str:
        if isinstance(symbol, str):
            symbol = self._words.index(symbol) if symbol in self._words else None
        return GREY if symbol is None else COLOURS[symbol % len(COLOURS)]

    def sides(self, stream: str) -> list[str]:
        """The streams that a concept joins."""
        return [part.origin for part in self.observer.ports[stream].facts.parts]

    def lanes(self) -> list[Lane]:
        """Gates and streams in the pipeline's order, then the labels."""
        lanes = []
        for name in self.observer.run.operators:
            if name in self.observer.traces:
                lanes.append(Lane(name, self.observer.traces[name], []))
            if name in self.events:
                lanes.append(Lane(name, None, [self._span(name, event) for event in self.events[name]]))
        labelled = defaultdict(list)
        for row in self.labels:
            labelled[f"{row['stream'] or ''} labels".strip()].append(Span(row["start"], row["end"], row["label"], ""))
        return [*lanes, *(Lane(name, None, spans) for name, spans in sorted(labelled.items()))]

    def cards(self, stream: str) -> list[Card]:
        takes = self.observer.takes[stream]
        most = sorted(takes, key=lambda symbol: -takes[symbol].sample.offered)[:CARDS]
        return [
            Card(
                symbol,
                self.title(stream, symbol),
                self.colour(stream, symbol),
                takes[symbol].sample.offered,
                list(takes[symbol]),
                self._labels_of(stream, symbol),
                self._fates.get((stream, symbol), ""),
            )
            for symbol in sorted(most, key=lambda each: (each is None, (stream, each) in self._fates, each))
        ]

    def spatial(self, stream: str) -> slice | None:
        """Where a stream's features begin with a position, so that its HMMs can be drawn among its paths."""
        leading = slice(0, len(POSITION.columns))
        return leading if self.observer.ports[stream].facts.columns[leading] == POSITION.columns else None

    def gaussians(self, stream: str, symbol: Symbol) -> list[tuple[Floats, Floats]]:
        learner = self.result.operators[stream]
        if isinstance(learner, Learner) and self.spatial(stream) and symbol in learner.entries():
            return learner.gaussians(symbol)
        return []

    def news(self) -> list[tuple[float, str]]:
        """The revisions and remarks."""
        facts = self.observer.ports[Revision.stream].facts
        revisions = [(row["decided"], describe("", Revision(**row), facts)) for row in self._revisions]
        remarks = [(row["decided"], f"{row['step']}: {row['text']}") for row in self.result["remark"].to_pylist()]
        return sorted(revisions + remarks)

    def _span(self, stream: str, event: dict[str, Any]) -> Span:
        start, end, symbol = event["start"], event["end"], event.get("symbol")
        if stream not in self.symbolic:
            return Span(start, end, "", GREY)
        text = "?" if symbol is None else event["name"] or str(symbol)
        detail = f"{called(symbol, event['name'])} ({event['confidence']:.0%})"
        if stream in self.concepts:
            parts = [
                f"{side} {self.title(side, event[side])}" for side in self.sides(stream) if event[side] is not None
            ]
            detail += ": " * bool(parts) + " + ".join(parts)
            detail += f", recalls {event['recalled']}" * (event["recalled"] is not None)
        return Span(start, end, text, self.colour(stream, symbol), detail)

    def _labels_of(self, stream: str, symbol: Symbol) -> list[tuple[str, int]]:
        score = self.evaluation.scores.get(stream)
        if score is None or symbol is None or symbol not in score.confusion.symbols:
            return []
        matrix, column = score.confusion, score.confusion.symbols.index(symbol)
        return (
            +Counter({label: row[column] for label, row in zip(matrix.labels, matrix.counts, strict=True)})
        ).most_common()

    @cached_property
    def _revisions(self) -> list[dict[str, Any]]:
        return list(self.result[Revision.stream].to_pylist())

    @cached_property
    def _fates(self) -> dict[tuple[str, Symbol], str]:
        ended = (row for row in self._revisions if row["change"] in ("merge", "retire"))
        return {
            (row["step"], row["symbol"]): "retired" if row["into"] is None else f"merged into {row['into']}"
            for row in ended
        }

    @cached_property
    def _words(self) -> list[str]:
        """The symbols that are text."""
        symbols = (event["symbol"] for stream in self.symbolic for event in self.events[stream])
        return sorted({symbol for symbol in symbols if isinstance(symbol, str)})


def probabilities(weights: Weights) -> Weights:
    """P(symbol | concept), for each side."""
    totals: dict[tuple[Symbol, int], float] = defaultdict(float)
    for (concept, side, _), weight in weights.items():
        totals[concept, side] += weight
    return {key: weight / totals[key[:2]] for key, weight in weights.items()}

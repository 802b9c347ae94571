"""Running a pipeline on a labelled session, and scoring each of its streams."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any

import pyarrow as pa

from wordbind.analysis.scoring import Row, Score, score
from wordbind.data.events import Reply, Symbol, Token
from wordbind.display.notebook import folded, html_table
from wordbind.display.text import aligned, called
from wordbind.dsl.dataflow import Dataflow
from wordbind.dsl.learner import Learner
from wordbind.errors import WordbindError
from wordbind.files import StrPath
from wordbind.pipeline import Pipeline
from wordbind.runtime.result import Result
from wordbind.runtime.source import Stored
from wordbind.sources.importers.labels import read_labels, within

Table = list[list[str]]
"""Text, with the header first."""


@dataclass(frozen=True, repr=False)
class Evaluation:
    """The score of each stream that has labels: `evaluation["word"].error`."""

    scores: dict[str, Score]
    result: Result

    def __getitem__(self, stream: str) -> Score:
        return self.scores[stream]

    def as_dict(self) -> dict[str, dict[str, Any]]:
        """Plain data, as `wordbind evaluate --json` prints it."""
        return {name: {"entries": entries(self.result, name)} | asdict(each) for name, each in self.scores.items()}

    def summary(self) -> Table:
        counts = ["symbols", "missed", "unknown", "surplus"]
        counts += ["accepted"] * any(each.accepted for each in self.scores.values())
        rows = [
            [stream, each.takes, f"{each.error:.2f}%", f"{each.purity:.2f}%", entries(self.result, stream)]
            + [getattr(each, count) for count in counts]
            for stream, each in self.scores.items()
        ]
        return [["stream", "takes", "error", "purity", "entries", *counts], *(list(map(str, row)) for row in rows)]

    def confusion(self, stream: str) -> Table:
        matrix = self.scores[stream].confusion
        header = ["none" if symbol is None else title(self.result, stream, symbol) for symbol in matrix.symbols]
        rows = zip(matrix.labels, matrix.counts, strict=True)
        return [["label", *header], *([label, *(str(count or ".") for count in counts)] for label, counts in rows)]

    def curve(self, stream: str) -> Table:
        points = self.scores[stream].curve
        return [
            ["up to take", *(str(point.takes) for point in points)],
            ["error", *(f"{point.error:.0f}%" for point in points)],
            ["symbols", *(str(point.symbols) for point in points)],
        ]

    def details(self) -> Iterator[tuple[str, Table]]:
        for stream in self.scores:
            yield f"{stream}: confusion matrix", self.confusion(stream)
            yield f"{stream}: learning curve", self.curve(stream)

    def __repr__(self) -> str:
        details = (f"{heading}\n{aligned(table)}" for heading, table in self.details())
        return "\n\n".join([*details, aligned(self.summary())])

    def _repr_html_(self) -> str:
        details = (folded(heading, html_table(table)) for heading, table in self.details())
        return html_table(self.summary()) + "".join(details)


def evaluate(pipeline: Pipeline, source: Stored, labels: pa.Table | StrPath | None = None, **run: Any) -> Evaluation:
    """Run a pipeline, with any arguments of `Pipeline.run`, and score it against the source's labels or these."""
    if not (rows := labels_of(source, labels)):
        raise WordbindError("there are no labels to score against; give a file with --labels, here or to `import`")
    evaluation = judge(pipeline, pipeline.run(source, **run), rows)
    if not evaluation.scores:
        streams = ", ".join(sorted({row["stream"] or "any stream" for row in rows}))
        raise WordbindError(f"the labels are for {streams}, and '{pipeline.name}' gives no such stream of symbols")
    return evaluation


def labels_of(source: Stored, labels: pa.Table | StrPath | None = None) -> list[dict[str, Any]]:
    table = source.labels() if labels is None else labels if isinstance(labels, pa.Table) else read_labels(labels)
    return [] if table is None else [{"stream": None} | row for row in within(table, source.start, source.end)]


def judge(pipeline: Pipeline, result: Result, labels: list[dict[str, Any]]) -> Evaluation:
    """A stream has its own labels; failing that, a learner's or an output's has those that name no stream."""
    graph, scores = pipeline.graph, {}
    outputs = {edge.source for output in graph.outputs for edge in graph.edges(output)}
    for stream in symbolic(pipeline, result):
        own: list[Row] = [row for row in labels if row["stream"] == stream]
        if not own and (stream in outputs or stream in result.model.steps):
            own = [row for row in labels if not row["stream"]]
        if own:
            scores[stream] = score(result[stream].to_pylist(), own)
    return Evaluation(scores, result)


def symbolic(pipeline: Dataflow, result: Result) -> list[str]:
    """The streams of a result that hold symbols of their own. A reply holds those of a lexicon."""
    kinds = {stream: step.kind for stream, step in pipeline.graph.steps.items() if stream in result}
    return [stream for stream, kind in kinds.items() if issubclass(kind, Token) and not issubclass(kind, Reply)]


def entries(result: Result, stream: str) -> int:
    """The size of a `Learner` at the end. For another step, the symbols that it gave out."""
    step = result.operators[stream]
    return len(step.entries() if isinstance(step, Learner) else result[stream]["symbol"].drop_null().unique())


def title(result: Result, stream: str, symbol: Symbol) -> str:
    """A symbol, with its name if it has one."""
    names: Mapping[str, str] = result.model.steps[stream].names if stream in result.model.steps else {}
    return called(symbol, names.get(str(symbol)))

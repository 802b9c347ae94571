"""Running a pipeline on a labelled session, and scoring each of its streams."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from itertools import chain
from typing import Any

import pyarrow as pa

from wordbind.analysis.recall import Recall, recall
from wordbind.analysis.scoring import Row, Score, overlap, score
from wordbind.data.events import Concept, Reply, Symbol, Token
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

SLACK = 0.02  # seconds by which a label may overhang what was replayed, and still count
TAKES = pa.schema(
    {"stream": "str", "start": "f8", "end": "f8", "label": "str", "symbol": "str", "confidence": "f8", "right": "bool"}
)
Table = list[list[str]]
"""Text, with the header first."""


@dataclass(frozen=True, repr=False)
class Evaluation:
    """The score of each stream that has labels: `evaluation["word"].error`.

    Attributes:
        recalls: For a stream of concepts or replies, how it answered what came alone.
    """

    scores: dict[str, Score]
    result: Result
    recalls: dict[str, Recall] = field(default_factory=dict)

    def __getitem__(self, stream: str) -> Score:
        return self.scores[stream]

    def as_dict(self) -> dict[str, dict[str, Any]]:
        """Plain data, as `wordbind evaluate --json` prints it."""
        plain = {name: {"entries": entries(self.result, name)} | _plain(each) for name, each in self.scores.items()}
        return plain | {name: plain.get(name, {}) | {"recall": _plain(each)} for name, each in self.recalls.items()}

    def table(self) -> pa.Table:
        """A row of figures for each stream. `.to_pandas()` makes it a data frame."""
        rows = [
            {"stream": stream}
            | {name: value for name, value in figures.items() if isinstance(value, int | float)}
            | {f"recall_{name}": value for name, value in figures.get("recall", {}).items()}
            for stream, figures in self.as_dict().items()
        ]
        return pa.table({name: [row.get(name) for row in rows] for name in dict.fromkeys(chain(*rows))})

    def takes(self) -> pa.Table:
        """A row for each labelled take and each surplus event, of each stream. The symbol is text."""
        rows = []
        for stream, each in self.scores.items():
            for label, event in each.matches:
                row, text = {**(label or {}), **(event or {}), "stream": stream}, label["label"] if label else None
                symbol = row.get("symbol")
                right = symbol is None if text == "" else symbol is not None and each.naming.get(text or "") == symbol
                rows.append(row | {"label": text, "symbol": None if symbol is None else str(symbol), "right": right})
        return pa.Table.from_pylist(rows, TAKES)

    def summary(self) -> Table:
        counts = ["symbols", "missed", "unknown", "surplus"]
        counts += ["accepted"] * any(each.accepted for each in self.scores.values())
        rows = [
            [stream, each.takes, f"{each.error:.2f}%", f"{each.purity:.2f}%", entries(self.result, stream)]
            + [getattr(each, count) for count in counts]
            for stream, each in self.scores.items()
        ]
        return [["stream", "takes", "error", "purity", "entries", *counts], *(list(map(str, row)) for row in rows)]

    def recall(self) -> Table:
        rows = [
            [stream, each.asked, f"{each.error:.2f}%", each.wrong, each.unanswered, each.accepted]
            for stream, each in self.recalls.items()
        ]
        return [["recall", "asked", "error", "wrong", "unanswered", "accepted"], *(list(map(str, row)) for row in rows)]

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
        return "\n\n".join([*details, aligned(self.summary()), *[aligned(self.recall())] * bool(self.recalls)])

    def _repr_html_(self) -> str:
        details = (folded(heading, html_table(table)) for heading, table in self.details())
        return html_table(self.summary()) + html_table(self.recall()) * bool(self.recalls) + "".join(details)


def _plain(figures: Score | Recall) -> dict[str, Any]:
    """Without the rows behind the figures."""
    hidden: dict[str, Any] = {each.name: [] for each in fields(figures) if not each.repr}
    return {name: value for name, value in asdict(replace(figures, **hidden)).items() if name not in hidden}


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
    rows = [] if table is None else within(table, source.start, source.end)
    return [
        {"stream": None, "cut": row["start"] < source.start - SLACK or row["end"] > source.end + SLACK} | row
        for row in rows
    ]


def judge(pipeline: Dataflow, result: Result, labels: list[dict[str, Any]]) -> Evaluation:
    """A stream has its own labels; failing that, a learner's or an output's has those that name no stream."""
    graph, scores, labelled = pipeline.graph, {}, {}
    outputs = {edge.source for output in graph.outputs for edge in graph.edges(output)}
    for stream in symbolic(pipeline, result):
        own: list[Row] = [row for row in labels if (row["stream"] or "").lower() == stream.lower()]
        if not own and (stream in outputs or stream in result.model.steps):
            own = [row for row in labels if not row["stream"]]
        if any(not row.get("cut") for row in own):
            scores[stream], labelled[stream] = score(result[stream].to_pylist(), own), own
    return Evaluation(scores, result, dict(_recalls(pipeline, result, scores, labelled)))


def _recalls(
    pipeline: Dataflow, result: Result, scores: dict[str, Score], labelled: dict[str, list[Row]]
) -> Iterator[tuple[str, Recall]]:
    """What a symbol stands for is its commonest label here, or else its name."""
    texts = {row["label"] for rows in labelled.values() for row in rows}
    names = ((stream, *named) for stream, step in result.model.steps.items() for named in step.names.items())
    meanings = {(stream, symbol): name for stream, symbol, name in names if name in texts}
    for stream, matrix in ((stream, each.confusion) for stream, each in scores.items()):
        for symbol, counts in zip(matrix.symbols, zip(*matrix.counts, strict=True), strict=True):
            meanings[stream, str(symbol)] = matrix.labels[counts.index(max(counts))]
    steps = pipeline.graph.steps
    for stream in (stream for stream in labelled if issubclass(steps[stream].kind, Concept)):
        asked = list(_questions(result, stream, [part.origin for part in result.operators[stream].facts.parts]))
        answered = {stream: asked}
        for name in (name for name in result if name in steps and issubclass(steps[name].kind, Reply)):
            replies = {row["start"]: [(row["lexicon"], str(row["symbol"]))] for row in result[name].to_pylist()}
            answered[name] = [row | {"answers": replies.get(row["start"], [])} for row in asked]
        yield from (
            (name, found) for name, rows in answered.items() if (found := recall(rows, labelled[stream], meanings))
        )


def _questions(result: Result, step: str, streams: list[str]) -> Iterator[dict[str, Any]]:
    """The events that came in one stream alone, each with what it recalled. A word that is not known still came."""
    streams = [stream for stream in streams if stream in result[step].column_names]
    events = {stream: result[stream].to_pylist() for stream in streams if stream in result}
    unknown = {stream: [row for row in rows if row["symbol"] is None] for stream, rows in events.items()}
    for row in result[step].to_pylist():
        absent = [stream for stream in streams if row[stream] is None]
        came = [stream for stream in absent if any(overlap(each, row) for each in unknown.get(stream, ()))]
        if len(absent) - len(came) >= len(streams) - 1:
            recalled = {stream: row.get(f"recalled_{stream}", row["recalled"]) for stream in absent}
            yield row | {
                "answers": [(stream, str(symbol)) for stream, symbol in recalled.items() if symbol is not None]
            }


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

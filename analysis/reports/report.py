"""A run as a page that needs no other file, and as figures."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from html import escape
from pathlib import Path
from typing import Any

import pyarrow as pa

from wordbind.analysis.evaluation import judge, labels_of
from wordbind.analysis.reports import figures, paths
from wordbind.analysis.reports.findings import Findings
from wordbind.analysis.reports.observer import RunObserver
from wordbind.analysis.reports.page import Origin, render
from wordbind.analysis.reports.style import FORMATS, Figure, styled
from wordbind.display.text import called
from wordbind.dsl.drawing import as_svg
from wordbind.errors import WordbindError, unknown
from wordbind.files import StrPath, atomically, file_name, require_suffix
from wordbind.pipeline import Pipeline
from wordbind.runtime.source import Stored
from wordbind.sources import Recording

MOVEMENTS = 24  # figures of each stream's entries, the most shown first


def report(pipeline: Pipeline, source: Stored, labels: pa.Table | StrPath | None = None, **run: Any) -> Report:
    """Run a pipeline, with any arguments of `Pipeline.run`, and keep what there is to see and hear."""
    if source.end <= source.start:
        raise WordbindError("there is nothing to report on in a stretch of 0 s")
    observer, rows = RunObserver(), labels_of(source, labels)
    result = pipeline.run(source, sinks=[observer, *run.pop("sinks", ())], **run)
    origin = Origin(source.path.resolve().name, source.manifest.note) if isinstance(source, Recording) else Origin()
    return Report(Findings(observer, judge(pipeline, result, rows), source, rows), origin)


class Report:
    """A notebook shows it as the page.

    Attributes:
        figures: The name of each figure.
        result, evaluation: Those of the run.
    """

    def __init__(self, findings: Findings, origin: Origin) -> None:
        self._findings, self._origin = findings, origin
        self.evaluation, self.result = findings.evaluation, findings.result
        self._drawings = dict(_drawings(findings))
        self.figures = list(self._drawings)

    def save(self, path: StrPath, model: StrPath | None = None, *, made_by: Sequence[str] = ()) -> None:
        """Write the page.

        Args:
            model: Where `result.model` is saved, for the commands that the page gives.
            made_by: If it is not saved yet, the words of a command that saves it there.
        """
        origin = self._origin._replace(model=str(Path(model).absolute()) if model else "", made_by=tuple(made_by))
        with atomically(require_suffix(path, ".html")) as draft:
            draft.write_text(self._page(origin) if model else self.html, "utf-8")

    def figure(self, name: str) -> Figure:
        """One of the `figures`, as a matplotlib figure to restyle or save."""
        if name not in self._drawings:
            raise unknown("figure", name, self._drawings)
        with styled():
            return self._drawings[name]()

    def save_figures(self, folder: StrPath, format: str = "svg") -> list[Path]:
        """Write each figure as SVG, PNG or PDF, and the pipeline's graph as SVG."""
        if format not in FORMATS:
            raise unknown("figure format", format, FORMATS)
        pictures = {f"{name}.{format}": self.figure(name).rendered(format) for name in self.figures}
        pictures["pipeline.svg"] = as_svg(self._findings.pipeline).encode()
        for name, content in pictures.items():
            with atomically(Path(folder, name)) as draft:
                draft.write_bytes(content)
        return [Path(folder, name) for name in pictures]

    @cached_property
    def html(self) -> str:
        return self._page(self._origin)

    def _page(self, origin: Origin) -> str:
        return render(self._findings, origin, {name: partial(self.figure, name) for name in self.figures})

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 80vh; border: 0"
        return f'<iframe title="Report" srcdoc="{escape(self.html)}" style="{style}"></iframe>'


def _drawings(findings: Findings) -> Iterator[tuple[str, Callable[[], Figure]]]:
    if findings.lanes():
        yield "timeline", partial(figures.timeline, findings)
    if findings.symbolic:
        yield "symbols", partial(figures.symbols, findings)
    for stream in dict.fromkeys(stream for stream, _ in findings.entries):
        drawn = [entry for entry in findings.entries_of(stream) if paths.signals(entry)]
        for entry in sorted(drawn, key=lambda entry: -len(entry.heard))[:MOVEMENTS]:
            yield f"{stream}-{file_name(called(entry.symbol))}", partial(paths.figure, findings, entry)
    for stream in filter(findings.observer.weights, findings.concepts):
        yield f"{stream}-matrices", partial(figures.matrices, findings, stream)
        yield f"{stream}-histories", partial(figures.histories, findings, stream)
    for stream in findings.evaluation.scores:
        yield f"{stream}-confusion", partial(figures.confusion, findings, stream)
    if findings.evaluation.scores:
        yield "learning", partial(figures.learning, findings)

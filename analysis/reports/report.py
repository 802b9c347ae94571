"""A run as a page that needs no other file, and as figures."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from html import escape
from importlib.metadata import version
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from typing import Any

import jinja2
import matplotlib
import pyarrow as pa
from matplotlib.figure import Figure

from wordbind.analysis.evaluation import entries, judge, labels_of
from wordbind.analysis.reports import figures, media
from wordbind.analysis.reports.findings import Findings
from wordbind.analysis.reports.observer import RunObserver
from wordbind.data.events import Utterance
from wordbind.display.text import called, counted, duration
from wordbind.dsl.drawing import as_svg
from wordbind.errors import WordbindError, unknown
from wordbind.files import StrPath, atomically, file_name, require_suffix
from wordbind.pipeline import Pipeline
from wordbind.runtime.source import Stored
from wordbind.sources import Recording

FORMATS = ("svg", "png")
MOVEMENTS = 24  # drawn of each stream, the most shown first


def report(pipeline: Pipeline, source: Stored, labels: pa.Table | StrPath | None = None, **run: Any) -> Report:
    """Run a pipeline, with any arguments of `Pipeline.run`, and keep what there is to see and hear."""
    if source.end <= source.start:
        raise WordbindError("there is nothing to report on in a stretch of 0 s")
    observer, rows = RunObserver(), labels_of(source, labels)
    result = pipeline.run(source, sinks=[observer, *run.pop("sinks", ())], **run)
    recorded = (
        (source.path.resolve().name, source.manifest.note) if isinstance(source, Recording) else ("a session", "")
    )
    return Report(Findings(observer, judge(pipeline, result, rows), rows), *recorded)


class Report:
    """A notebook shows it as the page.

    Attributes:
        figures: The name of each figure.
    """

    def __init__(self, findings: Findings, session: str, note: str) -> None:
        self._findings, self._session, self._note = findings, session, note
        self.evaluation, self.result = findings.evaluation, findings.result
        self._drawings = dict(_drawings(findings))
        self.figures = list(self._drawings)

    def save(self, path: StrPath) -> None:
        """Write the page."""
        with atomically(require_suffix(path, ".html")) as draft:
            draft.write_text(self.html, "utf-8")

    def figure(self, name: str) -> Figure:
        """One of the `figures`, as a matplotlib figure to restyle or save."""
        if name not in self._drawings:
            raise unknown("figure", name, self._drawings)
        with _styled():
            return self._drawings[name]()

    def save_figures(self, folder: StrPath, format: str = "svg") -> list[Path]:
        """Write each figure as SVG or PNG, and the pipeline's graph as SVG."""
        if format not in FORMATS:
            raise unknown("figure format", format, FORMATS)
        pictures = {f"{name}.{format}": self._rendered(name, format) for name in self.figures}
        pictures["pipeline.svg"] = as_svg(self._findings.pipeline).encode()
        for name, content in pictures.items():
            with atomically(Path(folder, name)) as draft:
                draft.write_bytes(content)
        return [Path(folder, name) for name in pictures]

    @cached_property
    def html(self) -> str:
        environment = jinja2.Environment(
            loader=jinja2.FunctionLoader(lambda name: (files(__package__) / name).read_text("utf-8")),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        environment.filters |= {"counted": counted, "duration": duration}
        findings = self._findings
        return environment.get_template("page.html").render(
            findings=findings,
            session=self._session,
            note=self._note,
            version=version("wordbind"),
            graph=as_svg(findings.pipeline),
            sizes={stream: entries(self.result, stream) for stream in findings.symbolic},
            figures=self.figures,
            picture=self._picture,
            movement_name=_movement_name,
            audible=lambda take: isinstance(take.segment, Utterance),
            most_drawn=MOVEMENTS,
            media=media,
        )

    def _picture(self, name: str, raster: bool) -> str:
        """Ellipsoids are thousands of facets, which a page shows sooner as pixels."""
        if raster:
            return media.data_url("image/png", self._rendered(name, "png"))
        return media.data_url("image/svg+xml", self._rendered(name, "svg"))

    def _rendered(self, name: str, format: str) -> bytes:
        file = BytesIO()
        with _styled():
            self.figure(name).savefig(file, format=format, metadata={"Date": None})
        return file.getvalue()

    def _repr_html_(self) -> str:
        return f'<iframe srcdoc="{escape(self.html)}" style="width: 100%; height: 80vh; border: 0"></iframe>'


def _drawings(findings: Findings) -> Iterator[tuple[str, Callable[[], Figure]]]:
    if findings.lanes():
        yield "timeline", partial(figures.timeline, findings)
    if findings.symbolic:
        yield "symbols", partial(figures.symbols, findings)
    for stream in findings.observer.takes:
        cards = [card for card in findings.cards(stream) if not isinstance(card.takes[0].segment, Utterance)]
        for card in sorted(cards, key=lambda card: -card.heard)[:MOVEMENTS]:
            yield _movement_name(stream, card.symbol), partial(figures.movement, findings, stream, card)
    for stream in filter(findings.observer.weights, findings.concepts):
        yield f"{stream}-matrices", partial(figures.matrices, findings, stream)
        yield f"{stream}-histories", partial(figures.histories, findings, stream)
    for stream in findings.evaluation.scores:
        yield f"{stream}-confusion", partial(figures.confusion, findings, stream)
    if findings.evaluation.scores:
        yield "learning", partial(figures.learning, findings)


def _movement_name(stream: str, symbol: object) -> str:
    return f"{stream}-{file_name(called(symbol))}"


@contextmanager
def _styled() -> Iterator[None]:
    with matplotlib.rc_context(figures.STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")  # SVG needs none
        yield

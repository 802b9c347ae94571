"""Filling in the page."""

import shlex
from collections.abc import Callable, Mapping
from importlib.resources import files
from typing import NamedTuple

import jinja2

from wordbind.analysis.reports import media
from wordbind.analysis.reports.content import Content
from wordbind.analysis.reports.findings import Findings
from wordbind.analysis.reports.mistakes import SURE
from wordbind.analysis.reports.style import Figure
from wordbind.display.text import clock, counted, duration
from wordbind.dsl.drawing import as_svg
from wordbind.version import version


class Origin(NamedTuple):
    """What the run was on, where its model is, and the command that must first put the model there."""

    session: str = "a session"
    note: str = ""
    model: str = ""
    made_by: tuple[str, ...] = ()


def render(findings: Findings, origin: Origin, figures: Mapping[str, Callable[[], Figure]]) -> str:
    def read(name: str) -> str:
        return (files(__package__) / "web" / name).read_text("utf-8")

    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(read),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"clock": clock, "counted": counted, "duration": duration}
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    content = Content(findings)
    repairs = {"madeBy": shlex.join(origin.made_by), "pipeline": findings.pipeline.reference}
    return environment.get_template("page.html").render(
        findings=findings,
        origin=origin,
        content=content,
        data=content.data | repairs,
        sure=SURE,
        version=version(),
        graph=as_svg(findings.pipeline),
        figures=figures,
        picture=lambda name: media.data_url("image/svg+xml", figures[name]().rendered("svg")),
        read=read,
    )

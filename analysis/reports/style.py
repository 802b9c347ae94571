"""How every figure looks, and how it is written out."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import matplotlib
import matplotlib.figure

from wordbind.analysis.reports.entries import GREY

FORMATS = {"svg": {"Date": None}, "png": {}, "pdf": {"CreationDate": None}}  # undated, so a figure gives the same file
STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "savefig.dpi": 200,
    "svg.fonttype": "none",  # text stays text
    "svg.hashsalt": "wordbind",
    "pdf.fonttype": 42,  # many publishers refuse Type 3 fonts
    "text.parse_math": False,  # a label may hold dollar signs
    "text.usetex": False,
}


class Figure(matplotlib.figure.Figure):
    """Made without pyplot, so that it opens no window and does not outlive its use. A notebook still shows it."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with styled():
            super().savefig(*arguments, **options)

    def rendered(self, format: str, **options: Any) -> bytes:
        self.savefig(file := BytesIO(), format=format, metadata=FORMATS[format], **options)
        return file.getvalue()

    def _repr_png_(self) -> bytes:
        return self.rendered("png", dpi=100)


@contextmanager
def styled() -> Iterator[None]:
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")  # SVG needs none
        yield

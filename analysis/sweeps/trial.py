"""One replay of a sweep, in a form that can be sent to another machine."""

from __future__ import annotations

import sys
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from wordbind.analysis.evaluation import entries, judge, labels_of, symbolic
from wordbind.analysis.sweeps.shuffled import Shuffled
from wordbind.pipeline import Pipeline
from wordbind.pipelines.catalogue import find
from wordbind.runtime.source import Stored
from wordbind.runtime.wiring import describe
from wordbind.sources import Recording
from wordbind.state.model import Model

FIGURES = ("takes", "error", "purity", "missed", "unknown", "surplus", "accepted")
_importing = threading.Lock()


@dataclass(frozen=True)
class Code:
    """A user's pipeline file, and the modules beside it that have been imported, as (relative path, content)."""

    folder: Path
    reference: str
    files: tuple[tuple[str, bytes], ...]

    @classmethod
    def of(cls, reference: str) -> Code:
        file = Path(reference.rpartition(":")[0])
        paths = sorted({file, *_neighbours(file.parent)})
        files = tuple((path.relative_to(file.parent).as_posix(), path.read_bytes()) for path in paths)
        return cls(file.parent, Path(reference).name, files)

    def at_home(self, message: str) -> str:
        """A message about a worker's copy of the files, with the paths that the user knows."""
        return message.replace(_scratch(self).name, str(self.folder))


class Trial:
    """What all the replays of a sweep have in common. Call it with what differs, to get the figures of one."""

    def __init__(self, pipeline: Pipeline, load: Model | None, frozen: bool) -> None:
        self.pipeline, self.load, self.frozen = pipeline, load, frozen
        self.code = Code.of(pipeline.reference) if pipeline.reference else None
        self.files = self.code.files if self.code else ()
        self.settings, self.seeded = pipeline.parameters(), seeded(pipeline)

    def __getstate__(self) -> dict[str, Any]:
        """A pipeline from a file travels as its source, since no other process could import its functions."""
        return vars(self) | ({"pipeline": None} if self.code else {})

    def __call__(self, path: str, settings: dict[str, Any], shuffle: int | None) -> dict[str, Any]:
        try:
            if self.pipeline is None:
                with _importing:
                    self.pipeline = _loaded(self.code).set(self.settings)
            session = Recording(path) if shuffle is None else Shuffled(Recording(path), shuffle)
            return self._figures(self.pipeline.set(settings), session)
        except Exception as error:
            return {"failure": self.code.at_home(describe(error)) if self.code else describe(error)}

    def _figures(self, pipeline: Pipeline, recording: Stored) -> dict[str, Any]:
        result = pipeline.run(recording, load=self.load, frozen=self.frozen)
        evaluation = judge(pipeline, result, labels_of(recording))
        scores, recalls = evaluation.scores, evaluation.recalls
        symbols, figures = symbolic(pipeline, result), dict[str, float]()
        for stream in filter(pipeline.operators.__contains__, result):
            figures[f"{stream}.events"] = len(result[stream])
            if stream in symbols:
                figures[f"{stream}.entries"] = entries(result, stream)
            if stream in scores:
                figures |= {f"{stream}.{figure}": getattr(scores[stream], figure) for figure in FIGURES}
            if stream in recalls:
                figures[f"{stream}.recall_error"] = recalls[stream].error
        return figures


def seeded(pipeline: Pipeline) -> list[str]:
    """The parameters that a seed sets."""
    return [key for key in pipeline.parameters() if key.endswith(".seed")]


@cache
def _scratch(code: Code) -> TemporaryDirectory[str]:
    return TemporaryDirectory()


@cache
def _loaded(code: Code) -> Pipeline:
    """Run the files where they are, which keeps data beside them in reach; or a copy, if they are not there as sent."""
    folder = code.folder
    if not all((folder / name).is_file() and (folder / name).read_bytes() == content for name, content in code.files):
        folder = Path(_scratch(code).name)
        for name, content in code.files:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
    for name, _ in code.files:  # a worker may have met an earlier version in an earlier sweep
        sys.modules.pop(name.removesuffix(".py").removesuffix("/__init__").replace("/", "."), None)
    sys.path.insert(0, str(folder))
    return find(str(folder / code.reference))


def _neighbours(folder: Path) -> Iterator[Path]:
    """The modules that were imported by way of this folder."""
    for name, module in list(sys.modules.items()):
        stem, file = folder.joinpath(*name.split(".")), getattr(module, "__dict__", {}).get("__file__")
        if file and Path(file) in (stem.with_name(f"{stem.name}.py"), stem / "__init__.py"):
            yield Path(file)

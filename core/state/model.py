"""What a run learned, and the file that keeps it."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, is_zipfile

from wordbind.data.facts import Facts
from wordbind.data.plain import from_plain, to_plain
from wordbind.display.notebook import preformatted
from wordbind.display.text import called
from wordbind.errors import WordbindError
from wordbind.files import StrPath, atomically, has_content, keep_earlier, require_writable
from wordbind.state.archive import read_archive, write_archive
from wordbind.state.migrations import migrated

FORMAT = 2


@dataclass(frozen=True)
class Learned:
    """One step's part of a model.

    Attributes:
        operator: The name of its class.
        parameters: Its own.
        features: The parameters, as STEP.PARAMETER, of the steps that made its features.
        facts: Those of its input.
        state: Its `learned` attributes, as plain data.
        summary: Lines for a person.
        names: What the user has called its symbols, which are written as text.
        extractors: What made its features, in order. None if that is not known.
        adjusted: Which of the parameters and features were changed from the pipeline's own.
    """

    operator: str
    parameters: dict[str, Any]
    features: dict[str, Any]
    facts: Facts
    state: dict[str, Any]
    summary: list[str]
    names: dict[str, str] = field(default_factory=dict)
    extractors: list[str] | None = None
    adjusted: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        names = ", ".join(called(symbol, name) for symbol, name in self.names.items())
        return "\n  ".join([*(self.summary or [self.operator]), *([f"names: {names}"] if names else [])])


@dataclass(frozen=True, repr=False)
class Model:
    """The learned state of each step that learns, and the name of their pipeline."""

    pipeline: str
    steps: dict[str, Learned]

    @classmethod
    def load(cls, path: StrPath) -> Model:
        path = Path(path)
        if not path.is_file():
            raise WordbindError(f"{path} is a folder, not a model" if path.exists() else f"there is no model at {path}")
        with path.open("rb") as file:
            try:
                document = read_archive(file)
                if document["format"] > FORMAT:
                    raise WordbindError(newer_format(path, document["format"], FORMAT))
                model: Model = from_plain(migrated(document["model"], document["format"]), cls)
            except (BadZipFile, EOFError, LookupError, OSError, RuntimeError, TypeError, ValueError) as error:
                raise WordbindError(f"{path} is not a wordbind model, or is damaged") from error
        return model

    def save(self, path: StrPath, *, replace: bool = False) -> Path | None:
        """Write the model atomically.

        A different model that is already there is kept as `path.1`, `path.2`, ..., unless `replace` is set.

        Returns:
            Where that earlier model now is.
        """
        path = Path(path).resolve()
        check_destination(path)
        try:
            with atomically(path) as draft:
                with draft.open("wb") as file:
                    write_archive(file, {"format": FORMAT, "model": to_plain(self)})
                return None if replace else keep_earlier(path, draft)
        except OSError as error:
            raise WordbindError(f"the model could not be saved to {path}: {error.strerror or error}") from error

    def __str__(self) -> str:
        return "\n".join(f"{name}: {step}" for name, step in self.steps.items())

    def _repr_html_(self) -> str:
        return preformatted(self)

    def __repr__(self) -> str:
        return f"Model({self.pipeline!r}, steps={list(self.steps)})"


def pass_on_name(names: dict[str, str], symbol: object, heir: object | None) -> None:
    """A symbol is no more. Its name goes to its heir, unless that has one of its own."""
    if (name := names.pop(str(symbol), None)) and heir is not None:
        names.setdefault(str(heir), name)


def check_destination(path: Path) -> None:
    """Refuse to save a model over anything but a model."""
    if (path.exists() and not path.is_file()) or (has_content(path) and not is_zipfile(path)):
        raise WordbindError(f"{path} exists and is not a model; save to another name")
    require_writable(path)
    if has_content(path):
        Model.load(path)


def newer_format(path: Path, found: int, known: int) -> str:
    return f"{path} has format version {found}, and this wordbind reads up to {known}; upgrade wordbind"

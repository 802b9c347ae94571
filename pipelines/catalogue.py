"""Finding a pipeline by what a user types: a built-in name, or `file.py[:name]`."""

import sys
import traceback
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from wordbind import pipelines
from wordbind.data.kinds import INPUTS
from wordbind.errors import WordbindError, unknown
from wordbind.pipeline import Pipeline


def built_in() -> list[str]:
    return [name.replace("_", "-") for name in vars(pipelines)["__all__"]]


def find(reference: str) -> Pipeline:
    """Without a name, a file must hold one pipeline, or one that is called `pipeline`.

    `grounding+object` is `grounding` with the further modality `object`.
    """
    if reference in built_in():
        found: Pipeline = getattr(pipelines, reference.replace("-", "_"))
        return found
    path, name = split_reference(reference)
    if path is None and "+" in reference:
        return _with_modalities(*reference.split("+"))
    if path is None:
        raise unknown("pipeline", reference, [*built_in(), "FILE.py[:NAME]"])
    candidates = {key: value for key, value in _execute(path).items() if isinstance(value, Pipeline)}
    if not candidates:
        raise WordbindError(f"{path} defines no Pipeline")
    if not name and len(candidates) > 1 and "pipeline" not in candidates:
        raise WordbindError(f"{path} has several pipelines; add one of :{', :'.join(candidates)}")
    name = name or ("pipeline" if "pipeline" in candidates else next(iter(candidates)))
    if name not in candidates:
        raise unknown(f"pipeline in {path} called", name, candidates)
    if candidates[name].name == "pipeline":
        candidates[name].name = path.stem if name == "pipeline" else name
    candidates[name].reference = f"{path.resolve()}:{name}"
    return candidates[name]


def split_reference(reference: str) -> tuple[Path | None, str]:
    """The file and the name in `file.py[:name]`. There is no file in a built-in name."""
    file, _, name = (reference, "", "") if reference.endswith(".py") else reference.rpartition(":")
    return (Path(file), name) if file.endswith(".py") else (None, reference)


def _with_modalities(name: str, *modalities: str) -> Pipeline:
    from wordbind.operators import Responder
    from wordbind.pipelines.standard import concepts, segments_of

    if name not in ("grounding", "tutor"):
        raise WordbindError(f"only grounding and tutor take a --modality, not '{name}'")
    if known := [each for each in modalities if each in INPUTS]:
        raise WordbindError(f"{name} uses {known[0]} without --modality")
    concept = concepts(**{each: segments_of(each) for each in modalities})
    output = concept | Responder(name="reply") if name == "tutor" else concept
    return Pipeline(output, name="+".join([name, *dict.fromkeys(modalities)]))


def _execute(path: Path) -> dict[str, Any]:
    """Run a file as Python would, neighbours importable, but not as `__main__`."""
    if not path.is_file():
        raise WordbindError(f"there is no file {path}")
    spec = spec_from_file_location(f"wordbind_pipeline_{path.stem}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)
    sys.path.append(str(path.resolve().parent))
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == spec.origin]
        kind = "" if isinstance(error, WordbindError) else f"{type(error).__name__}: "
        raise WordbindError(f"{path}{f', line {lines[-1]}' if lines else ''}: {kind}{error}") from error
    return vars(module)

"""Recordings x parameter values x seeds."""

from __future__ import annotations

import hashlib
import json
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from itertools import product
from pathlib import Path
from typing import Any

import pyarrow as pa

from wordbind.analysis.sweeps.cluster import scattered
from wordbind.analysis.sweeps.results import ResultsTable, Row
from wordbind.analysis.sweeps.trial import Trial
from wordbind.data.plain import to_plain
from wordbind.errors import WordbindError
from wordbind.files import StrPath, require_suffix
from wordbind.pipeline import Pipeline
from wordbind.state.compatibility import check_pipeline
from wordbind.state.model import Model
from wordbind.storage.format import Manifest
from wordbind.version import version

MOST_RUNS = 100_000


def sweep(
    pipeline: Pipeline,
    recordings: Sequence[StrPath],
    grid: Mapping[str, Iterable[Any]] | None = None,
    seeds: Iterable[int] | None = None,
    *,
    out: StrPath | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    load: Model | StrPath | None = None,
    frozen: bool = False,
    progress: Callable[[int, int], object] | None = None,
) -> pa.Table:
    """Replay every combination, and give a row for each: its settings, each stream's figures, and any `failure`.

    Args:
        grid: The values to try for each STEP.PARAMETER.
        seeds: Each is given to every step that has a `seed`.
        out: A Parquet file that is kept up to date. Runs that it holds already are not made again, unless they failed
            or their recording has changed.
        workers: Processes of a local Dask cluster; None is one a core. 0 runs here, one by one, without Dask.
        scheduler: The address of a Dask cluster to use instead. Its workers need the recordings at the same paths.
        load, frozen: As for `Pipeline.run`.
        progress: Called with the runs that are done and their total, at the start and as they finish.
    """
    if scheduler and workers is not None:
        raise WordbindError("a scheduler has its own workers; give either it or their number")
    if any(isinstance(values, str) for values in (recordings, *(grid or {}).values())):
        raise WordbindError("give the recordings, and each parameter's values, as lists")
    paths = [Path(recording).resolve() for recording in recordings]
    for path in () if scheduler else paths:
        Manifest.read(path)
    model = load if isinstance(load, Model | None) else Model.load(load)
    if model:
        check_pipeline(model, pipeline)
    axes = {
        key: [pipeline.set({key: each}).parameters()[key] for each in values] for key, values in (grid or {}).items()
    }
    trial, plan = Trial(pipeline, model, frozen), _plan(paths, axes, seeds)
    results = ResultsTable(
        None if out is None else require_suffix(out, ".parquet"), plan, _fingerprint(trial, list(axes))
    )

    pending, total = results.pending(), len(results.plan)
    tasks = [(run["recording"], _seeding(pipeline, run["seed"]) | {key: run[key] for key in axes}) for run in pending]
    done, progress = total - len(tasks), progress or (lambda *_: None)
    progress(done, total)
    serial = ([(place, trial(*task))] for place, task in enumerate(tasks))
    with closing(serial if workers == 0 or not tasks else scattered(trial, tasks, scheduler, workers)) as batches:
        for batch in batches:
            results.add([(pending[place], figures) for place, figures in batch])
            progress(done := done + len(batch), total)
    return results.table()


def seeded(pipeline: Pipeline) -> list[str]:
    """The parameters that a seed sets."""
    return [key for key in pipeline.parameters() if key.endswith(".seed")]


def _seeding(pipeline: Pipeline, seed: int | None) -> dict[str, int]:
    return {} if seed is None else dict.fromkeys(seeded(pipeline), seed)


def _plan(paths: list[Path], axes: dict[str, list[Any]], seeds: Iterable[int] | None) -> list[Row]:
    columns = {"recording": list(map(str, paths)), **axes, "seed": [None] if seeds is None else list(map(int, seeds))}
    if not 0 < (runs := math.prod(map(len, columns.values()))) <= MOST_RUNS:
        raise WordbindError(f"a sweep takes 1 to {MOST_RUNS:,} runs, not {runs:,}")
    return [dict(zip(columns, values, strict=True)) for values in product(*columns.values())]


def _fingerprint(trial: Trial, varied: list[str]) -> str:
    files = [(name, content.hex()) for name, content in trial.code.files] if trial.code else []
    shared = [version(), trial.pipeline.name, files, trial.settings, sorted(varied), trial.frozen]
    return hashlib.sha256(
        json.dumps([shared, to_plain(trial.load)], default=lambda array: array.tobytes().hex()).encode()
    ).hexdigest()

"""Pipelines x recordings x parameter values x seeds x orders."""

from __future__ import annotations

import hashlib
import json
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import pyarrow as pa

from wordbind.analysis.sweeps.cluster import scattered
from wordbind.analysis.sweeps.results import ResultsTable, Row
from wordbind.analysis.sweeps.shuffled import Shuffled
from wordbind.analysis.sweeps.trial import Trial
from wordbind.data.plain import to_plain
from wordbind.errors import WordbindError
from wordbind.files import StrPath, require_suffix
from wordbind.pipeline import Pipeline
from wordbind.sources import Recording
from wordbind.state.compatibility import check_pipeline
from wordbind.state.model import Model
from wordbind.storage.format import Manifest
from wordbind.version import version

MOST_RUNS = 100_000


def sweep(
    pipeline: Pipeline | Sequence[Pipeline],
    recordings: Sequence[StrPath],
    grid: Mapping[str, Iterable[Any]] | None = None,
    seeds: Iterable[int] | None = None,
    *,
    shuffles: Iterable[int] | None = None,
    out: StrPath | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    load: Model | StrPath | None = None,
    frozen: bool = False,
    progress: Callable[[int, int], object] | None = None,
) -> pa.Table:
    """Replay every combination, and give a row for each: its settings, each stream's figures, and any `failure`.

    Args:
        pipeline: One, or several to compare.
        grid: The values to try for each STEP.PARAMETER, in each pipeline that has it.
        seeds: Each is given to every step that has a `seed`.
        shuffles: Each is the seed of an order in which to replay the takes of a session that `assemble` made.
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
    pipelines = [pipeline] if isinstance(pipeline, Pipeline) else list(pipeline)
    paths = [Path(recording).resolve() for recording in recordings]
    for path in () if scheduler else paths:
        Manifest.read(path) if shuffles is None else Shuffled(Recording(path), 0)
    model = load if isinstance(load, Model | None) else Model.load(load)
    trials: dict[str, Trial] = {}
    for each in pipelines:
        if model:
            check_pipeline(model, each)
        if each.name in trials:
            raise WordbindError(f"two pipelines are called '{each.name}'; give one another name")
        trials[each.name] = Trial(each, model, frozen)
    axes = {key: list(values) for key, values in (grid or {}).items()}
    plan = _plan(pipelines, paths, axes, seeds, shuffles)
    fingerprints = {name: _digest(trial.files, trial.settings) for name, trial in trials.items()}
    fingerprints[""] = _digest(version(), sorted(plan[0]), frozen, to_plain(model))
    results = ResultsTable(None if out is None else require_suffix(out, ".parquet"), plan, fingerprints)

    pending, total = results.pending(), len(results.plan)
    tasks, trial = [(run,) for run in pending], partial(_attempt, trials)
    done, progress = total - len(tasks), progress or (lambda *_: None)
    progress(done, total)
    serial = ([(place, trial(*task))] for place, task in enumerate(tasks))
    with closing(serial if workers == 0 or not tasks else scattered(trial, tasks, scheduler, workers)) as batches:
        for batch in batches:
            results.add([(pending[place], figures) for place, figures in batch])
            progress(done := done + len(batch), total)
    return results.table()


def share_out(settings: Mapping[str, Any], pipelines: Sequence[Pipeline]) -> list[dict[str, Any]]:
    """For each pipeline, the settings that it has. One that none has goes to all, so that it is refused."""
    known = {key for pipeline in pipelines for key in pipeline.parameters()}
    return [{k: v for k, v in settings.items() if k in each.parameters() or k not in known} for each in pipelines]


def _attempt(trials: dict[str, Trial], run: Row) -> Row:
    trial = trials[run["pipeline"]]
    seeds = {} if run["seed"] is None else dict.fromkeys(trial.seeded, run["seed"])
    settings = seeds | {key: value for key, value in run.items() if key in trial.settings}
    return trial(run["recording"], settings, run.get("shuffle"))


def _plan(
    pipelines: list[Pipeline],
    paths: list[Path],
    grid: dict[str, list[Any]],
    seeds: Iterable[int] | None,
    shuffles: Iterable[int] | None,
) -> list[Row]:
    repeats: dict[str, list[Any]] = {"seed": [None] if seeds is None else list(map(int, seeds))}
    repeats |= {} if shuffles is None else {"shuffle": list(map(int, shuffles))}
    tables = []
    for pipeline, own in zip(pipelines, share_out(grid, pipelines), strict=True):
        axes = {key: [pipeline.set({key: each}).parameters()[key] for each in values] for key, values in own.items()}
        absent = {key: [None] for key in grid}
        tables.append({"pipeline": [pipeline.name], "recording": list(map(str, paths))} | absent | axes | repeats)
    if not 0 < (runs := sum(math.prod(map(len, columns.values())) for columns in tables)) <= MOST_RUNS:
        raise WordbindError(f"a sweep takes 1 to {MOST_RUNS:,} runs, not {runs:,}")
    return [dict(zip(columns, values, strict=True)) for columns in tables for values in product(*columns.values())]


def _digest(*plain: object) -> str:
    """Of plain data, which may hold arrays and bytes."""
    return hashlib.sha256(json.dumps(plain, default=lambda each: bytes(memoryview(each)).hex()).encode()).hexdigest()

"""LeRobot data sets, of versions 2 and 3. Their episodes are laid one after another, with a pause between."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from wordbind.data.facts import numbered
from wordbind.display.text import abridged
from wordbind.errors import WordbindError, blaming
from wordbind.models.arrays import Floats
from wordbind.sources.importers.headings import choose_names
from wordbind.sources.importers.options import Options
from wordbind.sources.importers.table import Table

STATE = "observation.state"
BOOKKEEPING = ("timestamp", "frame_index", "episode_index", "index", "task_index")
PAUSE = 1.0  # seconds
ROWS = 8192  # at a time


def is_lerobot(path: Path) -> bool:
    return (path / "meta/info.json").is_file()


class LeRobot(Table):
    standard = True

    def __init__(self, path: Path, stream: str, options: Options) -> None:
        self._path, self._files = path, sorted(path.glob("data/**/*.parquet"))
        if not self._files:
            raise WordbindError(f"{path} has no Parquet file under data/; download that folder too")
        with _reading(path / "meta/info.json"):
            info = json.loads((path / "meta/info.json").read_bytes())
            self._period, self._feature = 1 / float(info["fps"]), self._choose(info["features"], stream, options.topic)
            names, total = _names(info["features"][self._feature]), int(info.get("total_episodes", 0))
        first = next(self._batches([self._feature]), None)
        if first is None:
            raise WordbindError(f"{path} holds no frame")
        self._width = self._values(first[1]).shape[1]
        if len(set(names)) != self._width:
            names = list(numbered("joint_" if stream == "joints" else f"{stream}_", self._width))
        with blaming(path):
            chosen = choose_names(stream, names, options)
        self._places, self.columns, self.units = list(chosen.values()), list(chosen), ["s", *[None] * len(chosen)]
        self.episodes, self.tasks = self._spans()
        self.notes = [f"taking {self._feature} for {stream}"] * (not options.topic)
        if stream == "joints" and not (options.units.angle or options.hardware):
            self.notes.append("it states no units, so its joints are learned as they are (--angle-unit)")
        self.remarks = [f"only {len(self.episodes)} of its {total} episodes are there"] * (len(self.episodes) < total)
        if unused := [name for place, name in enumerate(names) if place not in self._places]:
            self.remarks.append(f"leaving out {abridged(unused)}")

    def rows(self) -> Iterator[Floats]:
        for times, batch in self._batches([self._feature]):
            if (values := self._values(batch)).shape[1] != self._width:
                raise WordbindError(f"{self._path}: the length of {self._feature} changes midway")
            yield np.column_stack([times, values[:, self._places]])

    def _choose(self, features: Mapping[str, Any], stream: str, wanted: str | None) -> str:
        numeric = [
            name
            for name, each in features.items()
            if name not in BOOKKEEPING and each["dtype"].startswith(("float", "int", "uint", "bool"))
        ]
        if (chosen := wanted or (STATE if stream == "joints" else None)) in numeric:
            return str(chosen)
        cause = f"has no {chosen}" if chosen else f"does not say what {stream} is"
        raise WordbindError(f"{self._path} {cause}; add --topic {stream}=FEATURE, with one of: {', '.join(numeric)}")

    def _values(self, batch: pa.RecordBatch) -> Floats:
        with _reading(self._path):
            column = batch[self._feature]
            while pa.types.is_nested(column.type):
                column = column.flatten()
            values: Floats = column.cast(pa.float64()).to_numpy(zero_copy_only=False).reshape(len(batch), -1)
            return values

    def _batches(self, columns: list[str]) -> Iterator[tuple[Floats, pa.RecordBatch]]:
        """Each is of one episode, and comes with its times in the recording."""
        episode, zero, end = None, 0.0, -PAUSE
        for path in self._files:
            with _reading(path), pq.ParquetFile(path) as file:
                for batch in file.iter_batches(ROWS, columns=["timestamp", "episode_index", *columns]):
                    for run in _runs(batch, "episode_index"):
                        stamps = run["timestamp"].to_numpy().astype(float)
                        if episode != (episode := run["episode_index"][0].as_py()):
                            zero = end + PAUSE - stamps[0]
                        end = zero + stamps[-1] + self._period
                        yield (zero + stamps).round(6), run

    def _spans(self) -> tuple[list[tuple[float, float]], list[tuple[float, float, str]]]:
        texts, episodes, tasks = _task_texts(self._path / "meta"), list[Any](), list[Any]()
        for times, batch in self._batches(["task_index"] if texts else []):
            episode, row = batch["episode_index"][0].as_py(), 0
            _extend(episodes, episode, times[0], times[-1] + self._period)
            for run in _runs(batch, "task_index") if texts else ():
                task, row = run["task_index"][0].as_py(), row + len(run)
                _extend(tasks, (episode, task), times[row - len(run)], times[row - 1] + self._period)
        labelled = [(start, end, texts[task]) for (_, task), start, end in tasks if task in texts]
        return [(start, end) for _, start, end in episodes], labelled


def _runs(batch: pa.RecordBatch, column: str) -> Iterator[pa.RecordBatch]:
    changes = 1 + np.flatnonzero(np.diff(batch[column].to_numpy()))
    return (batch[first:end] for first, end in pairwise([0, *changes, len(batch)]) if end > first)


def _extend(spans: list[Any], key: object, start: float, end: float) -> None:
    spans.append((key, spans.pop()[1] if spans and spans[-1][0] == key else start, end))


def _names(feature: Mapping[str, Any]) -> list[str]:
    """They come as a list, a list in a list, lists by the kind of motor, or each with its place."""
    names = feature.get("names") or []
    if isinstance(names, Mapping):
        by_place = all(isinstance(place, int) for place in names.values())
        names = sorted(names, key=names.__getitem__) if by_place else list(names.values())
    flat = [name for each in names for name in (each if isinstance(each, list) else [each])]
    return [str(name).removesuffix(".pos") for name in flat]


def _task_texts(meta: Path) -> dict[int, str]:
    if (path := meta / "tasks.parquet").is_file():
        with _reading(path):
            rows = pq.ParquetFile(path).read().to_pylist()
            return {row["task_index"]: str(row.get("task") or row["__index_level_0__"]) for row in rows}
    if (path := meta / "tasks.jsonl").is_file():
        with _reading(path):
            rows = [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]
            return {row["task_index"]: str(row["task"]) for row in rows}
    return {}


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, LookupError, ValueError, TypeError, AttributeError, ArithmeticError) as error:
        if path.is_file() and path.stat().st_size < 1024 and path.read_bytes().startswith(b"version https://git-lfs"):
            raise WordbindError(f"{path} is a Git LFS pointer, not the file; run `git lfs pull` there") from error
        cause = f"it lacks {error}" if isinstance(error, KeyError) else " ".join(str(error).split())
        raise WordbindError(f"{path} is damaged, or not as LeRobot writes it: {cause}") from error

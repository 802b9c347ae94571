"""A hand's poses, or the numbers of any other messages."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from wordbind.data.facts import ORIENTATION, POSITION, numbered
from wordbind.errors import WordbindError
from wordbind.models.arrays import Floats
from wordbind.sources.importers.bags.bag import Bag
from wordbind.sources.importers.bags.spool import BATCH, Spool, batches
from wordbind.sources.importers.options import Options
from wordbind.sources.importers.table import Table

POSES = ["PoseStamped"], ["Pose", "PoseWithCovarianceStamped", "TransformStamped", "PointStamped", "Odometry"]
SIGNALS = ["WrenchStamped", "Wrench", "Float32MultiArray", "Float64MultiArray", "Float32", "Float64"]
UNITS = {"force": " (N)", "torque": " (N m)"}
NO_READINGS = ("header", "layout", "covariance", "__msgtype__")


class BagRows(Table):
    standard = clocked = True

    def __init__(self, bag: Bag, stream: str, options: Options) -> None:
        others = sorted(set(bag.types.values()) - set(SIGNALS)) if options.topic else []
        topic = bag.choose(stream, options.topic, *(POSES if stream == "hand" else (SIGNALS, others)))
        first = next(bag.messages(topic))[1]
        read = _pose if stream == "hand" else _numbers
        width, self._spool = len(read(first)), Spool()
        if not width:
            raise WordbindError(f"{bag.path}: {topic} holds no numbers")
        self.columns = (*POSITION.columns, *ORIENTATION.columns)[:width] if stream == "hand" else _names(first)
        self.units = ["s", *["m" if stream == "hand" else None] * width]
        self.notes = [f"taking {topic} for {stream}"] * (not options.topic)
        for batch in batches(bag.messages(topic), min(BATCH, 1 + 64 * BATCH // width)):
            rows = np.full((len(batch), 1 + width), np.nan)
            for row, (time, message) in zip(rows, batch, strict=True):
                if len(numbers := read(message)) not in (0, width):  # an empty array says that nothing is there
                    raise WordbindError(f"{bag.path}: {topic} changes from {width} to {len(numbers)} numbers a message")
                row[0], row[1 : 1 + len(numbers)] = time, numbers
            self._spool.append(rows)

    def rows(self) -> Iterator[Floats]:
        return iter(self._spool)


def _pose(message: Any) -> Floats:
    for wrapper in ("pose", "pose", "transform", "point"):
        message = getattr(message, wrapper, message)
    return _numbers(message)


def _numbers(message: Any) -> Floats:
    return np.concatenate([np.ravel(value) for _, value in _leaves(message)] or [np.empty(0)], dtype=float)


def _names(message: Any) -> list[str]:
    names = []
    for path, value in _leaves(message):
        name, unit = ".".join(path), next((UNITS[part] for part in path if part in UNITS), "")
        names += [each + unit for each in (numbered(f"{name}_", len(value)) if np.ndim(value) else [name])]
    return names


def _leaves(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Each number and array of numbers in a message, with the fields that lead to it."""
    if is_dataclass(value):
        for field in fields(value):
            if not (field.name.endswith(NO_READINGS) or field.name.isupper()):
                yield from _leaves(getattr(value, field.name), (*path, field.name))
    elif isinstance(value, int | float | np.ndarray):
        yield path, value

"""The parts of a pose: position, orientation, gripper or joints."""

import math
from typing import NamedTuple

import numpy as np

from wordbind.models.arrays import Floats
from wordbind.models.compiled import kernel


class Part(NamedTuple):
    """A group of columns, and the metres that a change of 1 in them counts as.

    Where the unit is unknown, `least_range` is set, and `metres` is for a change as large as the readings get.
    """

    name: str
    columns: slice
    metres: float
    least_range: float = 0.0


def same_sign(quaternions: Floats) -> Floats:
    """The same orientations `(n, 4)`, each with the sign that is nearer to the one before."""
    turned = np.einsum("ti,ti->t", quaternions[1:], quaternions[:-1]) < 0
    return np.asarray(quaternions * np.cumprod(np.append(1, 1 - 2 * turned))[: len(quaternions), None])


def lengths(vectors: Floats) -> Floats:
    """Shape `(n, d)` to `(n, 1)`."""
    return np.asarray(np.sqrt(np.einsum("td,td->t", vectors, vectors))[:, None])


def axes(quaternions: Floats) -> Floats:
    """Orientations `(n, 4)` as two of their axes, `(n, 6)`, which are the same for either sign and never jump.

    A small turn changes them by about its angle in radians.
    """
    x, y, z, w = quaternions.T
    first = 0.5 - y * y - z * z, x * y + z * w, x * z - y * w
    second = x * y - z * w, 0.5 - x * x - z * z, y * z + x * w
    return np.asarray(np.column_stack([*first, *second]) * math.sqrt(3))


@kernel
def excursion(rows: Floats, first: int, end: int) -> tuple[float, float]:
    """How far some columns get from the first row, and how far they are at the last. Missing rows are passed over."""
    farthest, squares = 0.0, 0.0
    for row in rows:
        squares = 0.0
        for column in range(first, end):
            squares += (row[column] - rows[0, column]) ** 2
        farthest = squares if squares > farthest else farthest
    return math.sqrt(farthest), math.sqrt(squares)

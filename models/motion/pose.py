"""The parts of a pose: position, orientation, gripper or joints."""

from typing import NamedTuple

import numpy as np

from wordbind.models.arrays import Floats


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

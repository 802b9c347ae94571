"""Forward kinematics of any serial arm."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from wordbind.models.arrays import Floats, Ints
from wordbind.models.compiled import kernel
from wordbind.models.robots.rotations import IDENTITY, product, rotated

XYZ, QUATERNION = slice(0, 3), slice(3, 7)
"""The columns of a pose."""


class Fixed(NamedTuple):
    """A shift in metres, then a rotation."""

    shift: ArrayLike = (0, 0, 0)
    rotation: ArrayLike = IDENTITY


class Moving(NamedTuple):
    """A turn about a unit axis, or a slide along it, by `gain * joints[column] + offset` radians or metres."""

    column: int
    axis: ArrayLike
    gain: float
    offset: float = 0.0
    slides: bool = False


class Chain:
    """The transforms from a robot's root to its hand.

    >>> hinge = Moving(0, axis=(0, 0, 1), gain=math.radians(1))
    >>> Chain([hinge, Fixed(shift=(0.5, 0, 0))]).pose([[90]]).round(3)
    array([[0.   , 0.5  , 0.   , 0.   , 0.   , 0.707, 0.707]])
    """

    def __init__(self, transforms: Iterable[Fixed | Moving]) -> None:
        rows, columns = [], []
        shift, rotation = np.zeros(3), np.array(IDENTITY)
        for each in (*transforms, Moving(0, (0, 0, 0), 0, slides=True)):
            if isinstance(each, Fixed):
                shift, rotation = shift + rotated(rotation, each.shift), product(rotation, each.rotation)
                continue
            # Each joint takes in the fixed transforms before it. The last, which stands still, takes those left over.
            slide, turned = rotated(rotation, each.axis), product(rotation, np.append(each.axis, 0))
            rows.append([each.slides, each.gain, each.offset, *shift, *slide, *rotation, *turned])
            columns.append(each.column)
            shift, rotation = np.zeros(3), np.array(IDENTITY)
        self._table, self._columns = np.array(rows, np.float64), np.array(columns, np.int64)
        self.width = max(columns) + 1
        """How many columns of joints it reads."""

    def pose(self, joints: ArrayLike) -> Floats:
        """The hand's x, y, z in metres and qx, qy, qz, qw, `(n, 7)`. A joint that is not finite gives NaN."""
        rows = np.array(joints, np.float64, order="C")
        if rows.ndim != 2 or rows.shape[1] < self.width:
            raise ValueError(f"joints must have shape (n, {self.width}), not {rows.shape}")
        return _poses(self._table, self._columns, rows)

    def position(self, joints: ArrayLike) -> Floats:
        return self.pose(joints)[:, XYZ]


@kernel
def _poses(table: Floats, columns: Ints, joints: Floats) -> Floats:
    poses = np.empty((len(joints), 7))
    for row in range(len(joints)):
        px = py = pz = x = y = z = 0.0
        w = 1.0
        for link in range(len(table)):
            t = table[link]
            moved = t[1] * joints[row, columns[link]] + t[2]
            slid, cos, sin = (moved, 1.0, 0.0) if t[0] else (0 * moved, math.cos(moved / 2), math.sin(moved / 2))
            a, b, c = t[3] + slid * t[6], t[4] + slid * t[7], t[5] + slid * t[8]
            i, j, k = 2 * (y * c - z * b), 2 * (z * a - x * c), 2 * (x * b - y * a)
            px += a + w * i + y * k - z * j
            py += b + w * j + z * i - x * k
            pz += c + w * k + x * j - y * i
            a, b = cos * t[9] + sin * t[13], cos * t[10] + sin * t[14]
            c, d = cos * t[11] + sin * t[15], cos * t[12] + sin * t[16]
            i, j, k = w * a + x * d + y * c - z * b, w * b - x * c + y * d + z * a, w * c + x * b - y * a + z * d
            x, y, z, w = i, j, k, w * d - x * a - y * b - z * c
        out = poses[row]
        out[0], out[1], out[2], out[3], out[4], out[5], out[6] = px, py, pz, x, y, z, w
    return poses

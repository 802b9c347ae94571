"""Rotations as unit quaternions x, y, z, w along an array's last axis. A quaternion and its negative are one rotation.

scipy has these too, but takes longer to import than a short replay takes to run.
"""

import numpy as np
from numpy.typing import ArrayLike

from wordbind.models.arrays import Floats

IDENTITY = (0.0, 0.0, 0.0, 1.0)


def about(axis: ArrayLike, radians: float) -> Floats:
    return np.append(np.sin(radians / 2) * np.asarray(axis), np.cos(radians / 2))


def from_axis_angle(axes: Floats, radians: Floats) -> Floats:
    """Unit axes `(n, 3)` and angles `(n, 1)`."""
    return np.hstack([axes * np.sin(radians / 2), np.cos(radians / 2)])


def from_roll_pitch_yaw(roll: float, pitch: float, yaw: float) -> Floats:
    """Rz(yaw) Ry(pitch) Rx(roll), in radians."""
    return product(about((0, 0, 1), yaw), product(about((0, 1, 0), pitch), about((1, 0, 0), roll)))


def product(first: ArrayLike, second: ArrayLike) -> Floats:
    (x, y, z, w), (a, b, c, d) = np.moveaxis(np.asarray(first), -1, 0), np.moveaxis(np.asarray(second), -1, 0)
    vector = w * a + x * d + y * c - z * b, w * b - x * c + y * d + z * a, w * c + x * b - y * a + z * d
    return np.stack([*vector, w * d - x * a - y * b - z * c], axis=-1)


def inverse(rotations: Floats) -> Floats:
    return np.asarray(rotations * (-1, -1, -1, 1))


def rotated(rotation: Floats, vector: ArrayLike) -> Floats:
    """
    >>> rotated(about((0, 0, 1), np.pi / 2), (1, 0, 0)).round(9) + 0
    array([0., 1., 0.])
    """
    return product(product(rotation, np.append(vector, 0)), inverse(rotation))[:3]


def turn(start: Floats, end: Floats) -> Floats:
    """The shortest rotation from one orientation to another, in the fixed frame: its axis times its radians."""
    vector, scalar = np.split(product(end, inverse(start)), [3], axis=-1)
    sine = np.linalg.norm(vector, axis=-1, keepdims=True)
    return np.asarray(vector * np.copysign(2 * np.arctan2(sine, np.abs(scalar)), scalar) / np.maximum(sine, 1e-300))


def continuous(rotations: Floats) -> Floats:
    """Rows `(n, 4)` at unit length, each with the sign that is nearer to the row before, so that they interpolate."""
    flips = np.einsum("ti,ti->t", rotations[1:], rotations[:-1]) < 0
    signs = np.cumprod(np.where(np.append(False, flips), -1, 1))
    return np.asarray(rotations * (signs / np.linalg.norm(rotations, axis=1))[:, None])


def outer(rotations: Floats) -> Floats:
    """q q', which is the same for either sign. Two that are a small angle apart differ by that angle over root 2."""
    return rotations[..., :, None] * rotations[..., None, :]


def mean(rotations: Floats) -> Floats:
    """Over the first axis: the main eigenvector of the mean of q q' (Markley and others, 2007)."""
    return np.linalg.eigh(outer(rotations).mean(axis=0)).eigenvectors[..., -1]

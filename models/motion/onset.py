"""Where a gesture begins, in takes that each came to it from somewhere else."""

from collections.abc import Sequence

import numpy as np

from wordbind.models.arrays import Floats
from wordbind.models.motion.approach import approach
from wordbind.models.motion.trajectory import Trajectory
from wordbind.models.signal.filters import centred

TIGHTER = 0.6  # the most that the takes' starts may be scattered without their approaches, as a share of with them
VARIOUS = 0.3  # the least scatter, as a share of the reaches' length: those that run side by side are a first stroke


def without_approaches(takes: Sequence[Trajectory], taps: Floats, rate: float, near: float) -> list[Trajectory]:
    """Cut off their opening reaches, if that brings their starts together. Otherwise those are the gesture's own.

    Args:
        taps: Of a filter that gives velocity.
        near: Metres within which the takes count as starting from one place already.
    """
    shapes = [np.array(take.shape, order="C") for take in takes]
    reaches = [approach(shape, centred(shape, taps), np.ones(shape.shape[1]), rate)[0] for shape in shapes]
    starts = np.array([shape[[0, reach]] for shape, reach in zip(shapes, reaches, strict=True)])
    # From each place where the gesture may begin, to the two places where each take may begin it.
    distances = np.linalg.norm(starts[:, 1, None, None] - starts, axis=-1)
    best = distances[distances.min(axis=2).sum(axis=1).argmin()]
    before = np.linalg.norm(starts[:, 0, None] - starts[:, 0], axis=-1).sum(axis=1).min()
    cuts = best.argmin(axis=1)
    scattered = np.linalg.norm(starts[:, 0] - starts[0, 0], axis=1).max() > near
    various = before > VARIOUS * np.linalg.norm(starts[:, 1] - starts[:, 0], axis=1) @ cuts
    if not (scattered and various and best.min(axis=1).sum() < TIGHTER * before):
        return list(takes)
    return [take[reach * cut :] for take, reach, cut in zip(takes, reaches, cuts, strict=True)]

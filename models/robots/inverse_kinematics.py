"""Joint values that put a hand on a path."""

import numpy as np

from wordbind.models.arrays import Floats
from wordbind.models.robots.chain import QUATERNION, XYZ, Chain
from wordbind.models.robots.rotations import turn

PRECISION = 2e-5  # metres
LEVER = 0.1  # metres that an error of one radian counts for
NUDGE = 1e-3  # degrees, for the Jacobian
LEAST_DAMPING = 1e-5  # metres a degree, where a shoulder joint gives about 5e-3
CURVATURE = 1e-4  # metres a degree squared: damping that grows with the error keeps a stretched arm from thrashing
LONGEST_STEP = 0.03  # metres an iteration
SHORTEST_STEP = 1e-3  # degrees: a row that moves less has come as near as it can
ITERATIONS = 30


def solve(chain: Chain, targets: Floats, postures: Floats, limits: Floats) -> Floats:
    """Joints `(n, k)` within `limits` `(k, 2)` that reach positions `(n, 3)` or poses `(n, 7)`, or come nearest.

    Damped least squares, dq = J' (J J' + d^2 I)^-1 e, from each row's own posture. Its steps are the smallest that
    reach the target, so of the arm's many solutions it finds the one beside that posture. A joint that is pushed
    against a limit drops out of J. Where a whole pose cannot be had, the position comes first.
    """
    joints = np.clip(postures, *limits.T)
    arm, limits = joints[:, : chain.width], limits[: chain.width]
    if targets.shape[1] > 3:
        _descend(chain, targets, arm, limits)
    _descend(chain, targets[:, XYZ], arm, limits)
    return joints


def _descend(chain: Chain, targets: Floats, joints: Floats, limits: Floats) -> None:
    rows, count = np.arange(len(targets)), chain.width
    for _ in range(ITERATIONS):
        here = chain.pose(joints[rows])[:, : targets.shape[1]]
        error = _difference(here, targets[rows])
        size = np.linalg.norm(error, axis=1)
        far = size > PRECISION
        if not far.any():
            break
        rows, error = rows[far], error[far] * np.minimum(1, LONGEST_STEP / size[far, None])
        now = joints[rows]
        nudged = chain.pose((now[:, None] + NUDGE * np.eye(count)).reshape(-1, count)).reshape(-1, count, 7)
        jacobian = _difference(here[far, None], nudged) / NUDGE
        step = _least_step(jacobian, error)
        blocked = ((now <= limits[:, 0]) & (step < 0)) | ((now >= limits[:, 1]) & (step > 0))
        if blocked.any():
            step = _least_step(jacobian * ~blocked[:, :, None], error)
        joints[rows] = np.clip(now + step, *limits.T)
        rows = rows[np.abs(joints[rows] - now).max(axis=1) > SHORTEST_STEP]


def _difference(start: Floats, end: Floats) -> Floats:
    """In metres: three numbers from a position, and six from a pose."""
    shift = end[..., XYZ] - start[..., XYZ]
    if start.shape[-1] == 3:
        return shift
    return np.concatenate([shift, LEVER * turn(start[..., QUATERNION], end[..., QUATERNION])], axis=-1)


def _least_step(jacobian: Floats, error: Floats) -> Floats:
    """The Jacobian is transposed: `(n, joints, 3 or 6)`."""
    damping = LEAST_DAMPING**2 + CURVATURE * np.linalg.norm(error, axis=1)
    gram = jacobian.transpose(0, 2, 1) @ jacobian + damping[:, None, None] * np.eye(error.shape[1])
    return np.asarray((jacobian @ np.linalg.solve(gram, error[:, :, None]))[:, :, 0])

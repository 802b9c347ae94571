"""Joint angles that put the iCub's palm on a path."""

import numpy as np

from wordbind.models.arrays import Floats
from wordbind.models.robots.kinematics import Kinematics

PRECISION = 2e-5  # metres
NUDGE = 1e-3  # degrees, for the Jacobian
LEAST_DAMPING = 1e-5  # metres a degree, where a shoulder joint gives about 5e-3
CURVATURE = 1e-4  # metres a degree squared: damping that grows with the error keeps a stretched arm from thrashing
LONGEST_STEP = 0.03  # metres an iteration
ITERATIONS = 30


def solve(arm: Kinematics, palms: Floats, postures: Floats, limits: Floats) -> Floats:
    """Angles `(n, 7)` within `limits` `(7, 2)` that reach `palms` `(n, 3)`, or come as near as they can.

    Damped least squares, dq = J' (J J' + d^2 I)^-1 e, from each row's own posture. Its steps are the smallest that
    reach the target, so of the arm's many solutions it finds the one beside that posture. A joint that is pushed
    against a limit drops out of J.
    """
    angles = np.clip(postures, *limits.T)
    rows = np.arange(len(palms))
    for _ in range(ITERATIONS):
        here = arm.palm(angles[rows])
        error = palms[rows] - here
        size = np.linalg.norm(error, axis=1)
        far = size > PRECISION
        if not far.any():
            break
        rows, error = rows[far], error[far] * np.minimum(1, LONGEST_STEP / size[far, None])
        now = angles[rows]
        nudged = arm.palm((now[:, None] + NUDGE * np.eye(7)).reshape(-1, 7)).reshape(-1, 7, 3)
        jacobian = (nudged - here[far, None]) / NUDGE
        step = _least_step(jacobian, error)
        blocked = ((now <= limits[:, 0]) & (step < 0)) | ((now >= limits[:, 1]) & (step > 0))
        if blocked.any():
            step = _least_step(jacobian * ~blocked[:, :, None], error)
        angles[rows] = np.clip(now + step, *limits.T)
    return angles


def _least_step(jacobian: Floats, error: Floats) -> Floats:
    """The Jacobian is transposed: `(n, 7, 3)`."""
    damping = LEAST_DAMPING**2 + CURVATURE * np.linalg.norm(error, axis=1)
    gram = jacobian.transpose(0, 2, 1) @ jacobian + damping[:, None, None] * np.eye(3)
    return np.asarray((jacobian @ np.linalg.solve(gram, error[:, :, None]))[:, :, 0])

"""From a generated movement to commands that an iCub's arm may be given."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wordbind.models.arrays import Floats
from wordbind.models.kinematics import Arm
from wordbind.models.motion.generation import RATE, REACH, UnsafeError, generate, slowed, starting_from, strays
from wordbind.models.robots.icub import JOINTS
from wordbind.models.robots.inverse_kinematics import solve

TOLERANCE = 0.002  # metres by which the palm may miss its path
LONGEST = 60.0  # seconds
HOME = (-30.0, 30.0, 0.0, 45.0, 0.0, 0.0, 0.0)  # the posture to stay near where none was demonstrated


@dataclass(frozen=True)
class Caps:
    """The most that any joint is asked for, in degrees a second and degrees a second squared."""

    speed: float = 60.0
    acceleration: float = 300.0

    def excess(self, angles: Floats) -> Floats:
        """By what factor each row of a movement from and to a standstill must be slowed. At most 1 if it need not."""
        speeds = np.diff(angles, axis=0, prepend=angles[:1], append=angles[-1:]) * RATE
        accelerations = np.abs(np.diff(speeds, axis=0)) * RATE
        factors: Floats = np.maximum(np.abs(speeds[1:]) / self.speed, np.sqrt(accelerations / self.acceleration))
        return np.asarray(factors.max(axis=1))


@dataclass(frozen=True)
class Plan:
    """`RATE` rows a second of the palm's path `(n, 3)` and the angles `(n, 7)` that trace it."""

    palm: Floats
    angles: Floats

    @property
    def seconds(self) -> float:
        return len(self.angles) / RATE


def plan(
    arm: Arm,
    demonstrations: Sequence[Floats],
    rate: float,
    *,
    others: Sequence[Floats] = (),
    start: Floats | None = None,
    limits: Floats | None = None,
    caps: Caps | None = None,
) -> Plan:
    """Plan an action, or raise UnsafeError.

    Args:
        demonstrations: Of the action, the most typical first, at `rate` rows a second.
        others: Demonstrations of other actions, which also show where the hand may go.
        start: The angles that the arm is at. None is where the action starts.
        limits: `(7, 2)` degrees. None takes iKin's.
    """
    limits, caps = arm.limits if limits is None else limits, caps or Caps()
    if not all(np.isfinite(each).all() for each in (*demonstrations, limits, 0 if start is None else start)):
        raise UnsafeError("a demonstration, a limit or the arm's reading is not finite")
    shown = [_from_the_shoulder(arm, each) for each in demonstrations]
    movement = generate(shown, rate)
    movement[:, 3:] = solve(arm, movement[:, :3], movement[:, 3:], limits)
    _require_reached(arm, movement)
    if start is not None:
        check(start[None], limits, caps)
        movement = _approached(arm, start, movement)
    if strays(movement, shown) and strays(movement, [*shown, *(_from_the_shoulder(arm, each) for each in others)]):
        raise UnsafeError(f"the hand would be over {100 * REACH:.0f} cm from wherever it was shown; bring it to rest")
    movement = _within(caps, movement)
    _require_reached(arm, movement)
    angles = np.clip(movement[:, 3:], *limits.T)  # smoothing cannot leave the limits, but its rounding can
    check(angles, limits, caps)
    return Plan(movement[:, :3], angles)


def check(angles: Floats, limits: Floats, caps: Caps) -> None:
    """The last word on commands, whatever made them. It is written so that NaN fails."""
    inside = ((angles >= limits[:, 0]) & (angles <= limits[:, 1])).all(axis=0)
    if not inside.all():
        joint = int(inside.argmin())
        raise UnsafeError(f"{JOINTS[joint]} would be outside its limits, {limits[joint, 0]:g} to {limits[joint, 1]:g}")
    if not caps.excess(angles).max() <= 1:
        raise UnsafeError("it would be too fast")


def _from_the_shoulder(arm: Arm, demonstration: Floats) -> Floats:
    """Palm and angles, as with an upright torso: what matters is where the hand goes beside the head and chest."""
    if demonstration.shape[1] == 3:
        return np.hstack([demonstration, np.tile(HOME, (len(demonstration), 1))])
    angles = demonstration[:, 3 : 3 + len(JOINTS)]
    return np.hstack([arm.palm(angles), angles])


def _approached(arm: Arm, start: Floats, movement: Floats) -> Floats:
    longer = starting_from(np.concatenate([arm.palm([start])[0], start]), movement)
    approach = longer[: len(longer) - len(movement)]
    approach[:, :3] = arm.palm(approach[:, 3:])
    return longer


def _within(caps: Caps, movement: Floats) -> Floats:
    """Slow down only where it is needed, so that one sharp corner does not make the whole movement crawl."""
    while (excess := caps.excess(movement[:, 3:])).max() > 1:
        factors = np.maximum(1.08 * excess, 1)
        if not factors.sum() / RATE <= LONGEST:
            raise UnsafeError(f"within the caps on speed and acceleration it would take over {LONGEST:.0f} s")
        movement = slowed(movement, factors)
    return movement


def _require_reached(arm: Arm, movement: Floats) -> None:
    miss = np.linalg.norm(arm.palm(movement[:, 3:]) - movement[:, :3], axis=1).max()
    if not miss <= TOLERANCE:
        raise UnsafeError(f"the arm cannot reach the path within its limits: it would miss by {1000 * miss:.0f} mm")

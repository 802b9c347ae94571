"""From demonstrations to commands that an arm may be given."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from wordbind.models.arrays import Floats
from wordbind.models.kinematics import Arm
from wordbind.models.motion.generation import RATE, REACH, UnsafeError, generate, grasps, slowed, strays
from wordbind.models.motion.routes import route, straight
from wordbind.models.motion.trajectory import Trajectory, fullest
from wordbind.models.robots.inverse_kinematics import solve
from wordbind.models.robots.kinematics import Kinematics
from wordbind.models.robots.rotations import turn
from wordbind.models.robots.wrapping import nearest_turn

TOLERANCE = 0.002  # metres by which the hand may miss its path
TURN_TOLERANCE = 8.0  # degrees by which it may miss its orientation, which few joints or narrow limits often force
OVERSHOOT = 0.25  # degrees by which a joint that rests on a limit may read beyond it
LONGEST = 60.0  # seconds
ASTRAY = f"the hand would be over {100 * REACH:.0f} cm from wherever it was shown"


@dataclass(frozen=True)
class Caps:
    """The most that any joint is asked for, in degrees or millimetres a second, and a second squared."""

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
    """`RATE` rows a second of the hand's path `(n, 3)`, if the arm has a chain, and of the joints that trace it."""

    palm: Floats
    angles: Floats

    @property
    def seconds(self) -> float:
        return len(self.angles) / RATE


def plan(
    arm: Kinematics,
    demonstrations: Sequence[Trajectory],
    rate: float,
    *,
    others: Sequence[Trajectory] = (),
    start: Floats | None = None,
    limits: Floats | None = None,
    caps: Caps | None = None,
    by_hand: bool = False,
) -> Plan:
    """Plan an action, or raise UnsafeError.

    Args:
        demonstrations: Of the action, the most typical first, at `rate` rows a second.
        others: Demonstrations of other actions, which also show where the hand may go.
        start: The joints as they are now. None is where the action starts.
        limits: `(joints, 2)`. None takes the arm's own.
        by_hand: Whether the hand's path will do, where no joints were shown. The posture is then a guess.
    """
    limits, caps = arm.limits if limits is None else limits, caps or Caps()
    shown = fullest(demonstrations)
    if not (shown[0].joints.size or by_hand):
        raise UnsafeError("it was learned from the hand's path alone, without the joints")
    numbers = [*(each.rows for each in shown), np.nan_to_num(limits, nan=np.nan), 0 if start is None else start]
    if not all(np.isfinite(each).all() for each in numbers):
        raise UnsafeError("a demonstration, a limit or the arm's reading is not finite")
    if start is not None:
        start, limits = _starting_at(arm, start, limits, grasping=grasps([*shown, *others]))
    near = np.append(shown[0].joints[0], arm.home[shown[0].joints.shape[1] :]) if start is None else start
    shown = [_on(arm, each, near) for each in shown]
    movement = _reached(arm, generate(shown, rate), limits)
    if strays(movement, shown):
        raise UnsafeError(ASTRAY)
    if start is not None:
        visited = (_on(arm, each, near) for each in (*demonstrations, *others) if each.joints.size or by_hand)
        way = _way(arm, start, movement.joints[0], shown, visited, limits)
        movement = way.only(*movement.parts).then(movement)
    movement = _within(caps, movement)
    _require_reached(arm, movement)
    angles = np.clip(movement.joints, *limits.T)  # smoothing cannot leave the limits, but its rounding can
    check(arm, angles, limits, caps)
    return Plan(movement.position, angles)


def check(arm: Kinematics, angles: Floats, limits: Floats, caps: Caps) -> None:
    """The last word on commands, whatever made them. It is written so that NaN fails."""
    low, high = _for_fingers_at(arm, angles[0], limits).T
    inside = ((angles >= low) & (angles <= high) & np.isfinite(angles)).all(axis=0)
    if not inside.all():
        joint = int(inside.argmin())
        raise UnsafeError(f"{arm.joints[joint]} would be outside its limits, {low[joint]:.4g} to {high[joint]:.4g}")
    if not caps.excess(angles).max() <= 1:
        raise UnsafeError("it would be too fast")
    if reason := arm.objection(angles):
        raise UnsafeError(reason)


def warm_up() -> None:
    """Compile the planner now, and not while a tutor waits."""
    arm = Arm()
    plan(arm, [Trajectory.traced(arm, np.tile(arm.home, (2, 1)))], RATE, start=arm.home)


def _fingers(arm: Kinematics) -> np.ndarray:
    return np.arange(len(arm.joints)) >= len(arm.joints) - arm.fingers


def _for_fingers_at(arm: Kinematics, joints: Floats, limits: Floats) -> Floats:
    """Fingers often rest beyond their limits. They may stay there, but go no farther."""
    widened = np.column_stack([np.minimum(limits[:, 0], joints), np.maximum(limits[:, 1], joints)])
    return np.where(_fingers(arm)[:, None], widened, limits)


def _starting_at(arm: Kinematics, start: Floats, limits: Floats, grasping: bool) -> tuple[Floats, Floats]:
    """The first command, and the limits from there. A gripper that was never used stays, and keeps what it holds."""
    check(arm, start[None], limits + np.array([-OVERSHOOT, OVERSHOOT]), Caps())
    limits = (
        _for_fingers_at(arm, start, limits) if grasping else np.where(_fingers(arm)[:, None], start[:, None], limits)
    )
    return np.clip(start, *limits.T), limits


def _way(
    arm: Kinematics,
    start: Floats,
    end: Floats,
    shown: Sequence[Trajectory],
    visited: Iterable[Trajectory],
    limits: Floats,
) -> Trajectory:
    """All that was `visited` can be much, and is looked at only if the action's own takes do not cover the way."""
    if not strays(way := straight(arm, start, end), shown):
        return way
    if detour := route(arm, start, end, list(visited), limits):
        return detour
    raise UnsafeError(arm.objection(way.joints) or f"{ASTRAY}, on its way to the start; guide it nearer")


def _on(arm: Kinematics, demonstration: Trajectory, near: Floats) -> Trajectory:
    """With all of the arm's joints, and as with an upright torso: what matters is the way past the head and chest."""
    joints = np.tile(np.where(_fingers(arm), near, arm.home), (len(demonstration), 1))
    if not (count := demonstration.joints.shape[1]):
        return replace(demonstration, joints=joints)
    joints[:, :count] = nearest_turn(arm, demonstration.joints, near)
    return Trajectory.traced(arm, joints).only(*demonstration.parts)


def _reached(arm: Kinematics, movement: Trajectory, limits: Floats) -> Trajectory:
    """With joints inside the limits that trace it."""
    if not arm.chain:
        check(arm, movement.joints, limits + np.array([-OVERSHOOT, OVERSHOOT]), Caps(np.inf, np.inf))
        return replace(movement, joints=np.clip(movement.joints, *limits.T))
    movement = replace(movement, joints=solve(arm.chain, movement.pose, movement.joints, limits))
    _require_reached(arm, movement)
    return movement


def _within(caps: Caps, movement: Trajectory) -> Trajectory:
    """Slow down only where it is needed, so that one sharp corner does not make the whole movement crawl."""
    while (excess := caps.excess(movement.joints)).max() > 1:
        factors = np.maximum(1.08 * excess, 1)
        if not factors.sum() / RATE <= LONGEST:
            raise UnsafeError(f"within the caps on speed and acceleration it would take over {LONGEST:.0f} s")
        movement = slowed(movement, factors)
    return movement


def _require_reached(arm: Kinematics, movement: Trajectory) -> None:
    reached = Trajectory.traced(arm, movement.joints)
    if not (miss := np.linalg.norm(reached.position - movement.position, axis=1).max()) <= TOLERANCE:
        raise UnsafeError(f"the arm cannot reach the path within its limits: it would miss by {1000 * miss:.0f} mm")
    if movement.orientation.size:
        miss = np.degrees(np.linalg.norm(turn(reached.orientation, movement.orientation), axis=1).max())
        if not miss <= TURN_TOLERANCE:
            raise UnsafeError(f"the hand cannot turn as shown within its limits: it would miss by {miss:.0f} degrees")

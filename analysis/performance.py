"""A learned action as a path of the hand, or of an arm's joints."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from wordbind.analysis.learners import open_learners
from wordbind.arms import demonstrations, kinematics_of, scale
from wordbind.data.facts import GRIPPER, ORIENTATION, POSITION, Facts
from wordbind.dsl.dataflow import Dataflow
from wordbind.dsl.learner import Learner
from wordbind.errors import WordbindError, unknown
from wordbind.models.arrays import Floats
from wordbind.models.motion.generation import RATE, UnsafeError, approach, generate, grasps
from wordbind.models.motion.trajectory import Trajectory
from wordbind.models.planning import plan
from wordbind.models.robots.kinematics import Kinematics
from wordbind.state.model import Model

REST = 1.0  # seconds of stillness at either end, so that a table can be imported and recognised as it is
FARTHEST = 100  # metres
LARGEST = 1e4  # of a joint, in any unit
NARROWEST = 0.2  # the least that a gripper's range is taken for, so that its noise is no grasp


def perform(
    model: Model,
    action: int | str,
    joints: bool = False,
    start: Sequence[float] | None = None,
    arm: Kinematics | None = None,
    pipeline: Dataflow | None = None,
) -> pa.Table:
    """An action at 100 rows a second: `time`, the hand's `x`, `y`, `z`, and its orientation and gripper if shown.

    Args:
        action: Its symbol or its name.
        joints: Give the arm's joints instead, as they were taught, within its limits and the default caps on speed.
            An arm without kinematics always gives these.
        start: Where the arm is now: the table's columns, or just x, y and z.
        arm: For a model that was taught by the hand alone, the arm whose joints to give.
        pipeline: Where a learner of your own is defined.
    """
    facts, shown, others = _demonstrations(model, str(action), pipeline)
    taught = kinematics_of(facts)
    if taught and arm and taught != arm:
        raise WordbindError("the model was taught with an arm's joints, and gives no other arm's")
    if not joints and shown[0].position.size:
        return _path(shown, facts.rate, start)
    if (arm := taught or arm) is None:
        raise WordbindError("the model knows only the hand's path; name an arm, as in --hardware 2 --side right")
    units = facts.joint_units or facts.units
    # A gripper that no lesson used is not commanded, and an iCub's nine fingers would only be in the way.
    columns = arm.joints[: len(arm.joints) - arm.fingers * bool(facts.hardware and not grasps(others))]
    factors = scale(arm, units)
    pose = None if start is None else np.append(_start(start, columns), (arm.home / factors)[len(columns) :]) * factors
    if not units:  # no cap on speed has any meaning
        movement = generate(shown, facts.rate)
        return _table((movement if pose is None else _from(movement.like(pose[None]), movement)).joints, columns)
    try:
        planned = plan(arm, shown, facts.rate, others=others, start=pose, by_hand=True)
    except UnsafeError as error:
        raise WordbindError(f"action {action} cannot be performed: {error}") from error
    return _table((planned.angles / factors)[:, : len(columns)], columns)


def _demonstrations(
    model: Model, action: str, pipeline: Dataflow | None
) -> tuple[Facts, list[Trajectory], list[Trajectory]]:
    """The facts of the movements, the demonstrations of an action, and those of every action."""
    for name, learner in open_learners(model, pipeline).items():
        facts = learner.facts.source
        moves = facts.columns[: len(POSITION.columns)] == POSITION.columns or facts.group("joints")
        if not (isinstance(learner, Learner) and moves):
            continue
        signals = {str(symbol): learner.signals(symbol) for symbol in learner.entries()}
        if not any(signals.values()):
            continue
        known = {called: signals[symbol] for symbol, called in model.steps[name].names.items() if symbol in signals}
        if not (known := known | signals).get(action):
            raise unknown("action", action, known)
        everything = [signal for each in signals.values() for signal in each]
        return facts, demonstrations(known[action], facts), demonstrations(everything, facts)
    raise WordbindError(
        f"the model of '{model.pipeline}' keeps no movements; `actions`, `grounding` and `tutor` do, "
        "and a learner of your own needs --pipeline"
    )


def _path(shown: list[Trajectory], rate: float, start: Sequence[float] | None) -> pa.Table:
    groups = (POSITION, ORIENTATION, GRIPPER)
    shown = [each.only(*(group.name for group in groups)) for each in shown]
    widest = max(np.abs(each.gripper).max(initial=NARROWEST) for each in shown)  # a hand's gripper has any unit
    path = generate([replace(each, gripper=each.gripper / widest) for each in shown], rate)
    path = replace(path, gripper=path.gripper * widest)
    columns = [column for group in groups if group.name in path.parts for column in group.columns]
    if start is not None:
        given = _start(start, columns if len(start) == len(columns) else POSITION.columns)
        pose = np.append(given, path.rows[0, len(given) :])[None]
        with np.errstate(invalid="ignore", divide="ignore"):
            here = path.like(pose)
        if not (np.isfinite(here.rows).all() and np.abs(here.position).max() < FARTHEST):
            raise WordbindError("the start must be a position in metres, and any orientation a unit quaternion")
        path = _from(here, path)
    return _table(path.rows, columns)


def _start(start: Sequence[float], columns: Sequence[str]) -> Floats:
    if len(start) != len(columns) or not (np.abs(start) < LARGEST).all():
        raise WordbindError(f"the start must be {len(columns)} numbers: {', '.join(columns)}")
    return np.array(start, np.float64)


def _from(start: Trajectory, movement: Trajectory) -> Trajectory:
    return approach(start, movement[:1]).then(movement)


def _table(movement: Floats, columns: Sequence[str]) -> pa.Table:
    rows = np.pad(movement, ((round(REST * RATE),) * 2, (0, 0)), "edge").round(6)
    return pa.table([np.arange(len(rows)) / RATE, *rows.T.copy()], names=["time", *columns])

"""A learned action as a path of the hand, or of an arm's joints."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from wordbind.analysis.learners import open_learners
from wordbind.arms import demonstrations, kinematics_of, scale
from wordbind.data.facts import GRIPPER, ORIENTATION, POSITION, Facts
from wordbind.dsl.dataflow import Dataflow
from wordbind.dsl.learner import Learner
from wordbind.errors import WordbindError, unknown
from wordbind.models.arrays import Floats
from wordbind.models.kinematics import Arm
from wordbind.models.motion.generation import RATE, UnsafeError, approach, generate, grasps
from wordbind.models.motion.trajectory import Trajectory
from wordbind.models.planning import plan
from wordbind.models.robots.icub import JOINTS
from wordbind.models.robots.kinematics import Kinematics
from wordbind.state.model import Model

REST = 1.0  # seconds of stillness at either end, so that a table can be imported and recognised as it is
FARTHEST = 100  # metres
LARGEST = 1e4  # of a joint, in any unit
USUAL_SWING = 90  # degrees that the busiest joint is taken to cover, if its unit is unknown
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
    found = Action.of(model, action, pipeline)
    if not joints and found.shown[0].position.size:
        return _table(*found.path(start))
    arm = found.arm(arm)
    columns = found.columns(arm)
    return _table((found.joints(arm, start) / scale(arm, found.units(arm)))[:, : len(columns)], columns)


@dataclass(frozen=True)
class Action:
    """Its demonstrations, those of every action, and the facts of their signal."""

    name: str
    shown: list[Trajectory]
    others: list[Trajectory]
    facts: Facts

    @classmethod
    def of(cls, model: Model, action: int | str, pipeline: Dataflow | None = None) -> Action:
        for step, learner in open_learners(model, pipeline).items():
            facts = learner.facts.source
            moves = facts.columns[: len(POSITION.columns)] == POSITION.columns or facts.group("joints")
            if not (isinstance(learner, Learner) and moves):
                continue
            signals = {str(symbol): learner.signals(symbol) for symbol in learner.entries()}
            if not signals:
                raise WordbindError(f"the model's '{step}' has learned no movement yet")
            if not any(signals.values()):
                continue
            known = {name: signals[symbol] for symbol, name in model.steps[step].names.items() if symbol in signals}
            if not (shown := (known := known | signals).get(str(action))):
                raise unknown("action", str(action), known)
            others = [signal for each in signals.values() for signal in each]
            return cls(str(action), demonstrations(shown, facts), demonstrations(others, facts), facts)
        raise WordbindError(
            f"the model of '{model.pipeline}' keeps no movements; `actions`, `grounding` and `tutor` do, "
            "and a learner of your own needs --pipeline"
        )

    def arm(self, named: Kinematics | None) -> Kinematics:
        taught = kinematics_of(self.facts)
        if taught and named and taught != named:
            raise WordbindError("the model was taught with an arm's joints, and takes no other arm")
        if (arm := taught or named) is None:
            raise WordbindError("the model knows only the hand's path; name an arm, with --urdf or --hardware")
        return arm

    def units(self, arm: Kinematics) -> str:
        """Those in which the joints were taught, or else those that the arm's makers use."""
        if self.facts.joint_units or not arm.chain:
            return self.facts.joint_units or self.facts.units
        return "deg" if isinstance(arm, Arm) else "rad"

    def columns(self, arm: Kinematics) -> tuple[str, ...]:
        """An iCub's nine fingers would only be in the way, if no lesson has used them."""
        return JOINTS if isinstance(arm, Arm) and not grasps(self.others) else arm.joints

    def joints(self, arm: Kinematics, start: Sequence[float] | None) -> Floats:
        """In degrees and millimetres, from a start in the arm's own units."""
        pose = None
        if start is not None:
            given = _start(start, self.columns(arm))
            pose = np.append(given * scale(arm, self.units(arm))[: len(given)], arm.home[len(given) :])
        if not self.units(arm):  # no cap on speed has any meaning, and distances have only beside each other
            degree = np.ptp(np.vstack([each.joints for each in self.others]), axis=0).max() / USUAL_SWING
            movement = generate([each.like(each.joints / degree) for each in self.shown], self.facts.rate)
            movement = movement if pose is None else _from(movement.like(pose[None] / degree), movement)
            return np.asarray(movement.joints * degree)
        try:
            return plan(arm, self.shown, self.facts.rate, others=self.others, start=pose, by_hand=True).angles
        except UnsafeError as error:
            raise WordbindError(f"action {self.name} cannot be performed: {error}") from error

    def path(self, start: Sequence[float] | None) -> tuple[Floats, list[str]]:
        """The hand's rows, and their columns."""
        groups = (POSITION, ORIENTATION, GRIPPER)
        shown = [each.only(*(group.name for group in groups)) for each in self.shown]
        widest = max(np.abs(each.gripper).max(initial=NARROWEST) for each in shown)  # a hand's gripper has any unit
        path = generate([replace(each, gripper=each.gripper / widest) for each in shown], self.facts.rate)
        columns = [column for group in groups if group.name in path.parts for column in group.columns]
        if start is not None:
            given = _start(start, columns if len(start) == len(columns) else POSITION.columns)
            with np.errstate(invalid="ignore", divide="ignore"):
                here = path.like(np.append(given, path.rows[0, len(given) :])[None])
            if not (np.isfinite(here.rows).all() and np.abs(here.position).max() < FARTHEST):
                raise WordbindError("the start must be a position in metres, and any orientation a unit quaternion")
            path = _from(replace(here, gripper=here.gripper / (widest if len(given) == len(columns) else 1)), path)
        return replace(path, gripper=path.gripper * widest).rows, columns


def _start(start: Sequence[float], columns: Sequence[str]) -> Floats:
    if len(start) != len(columns) or not (np.abs(start) < LARGEST).all():
        raise WordbindError(f"the start must be {len(columns)} numbers: {', '.join(columns)}")
    return np.array(start, np.float64)


def _from(start: Trajectory, movement: Trajectory) -> Trajectory:
    return approach(start, movement[:1]).then(movement)


def _table(movement: Floats, columns: Sequence[str]) -> pa.Table:
    rows = np.pad(movement, ((round(REST * RATE),) * 2, (0, 0)), "edge").round(6)
    return pa.table([np.arange(len(rows)) / RATE, *rows.T.copy()], names=["time", *columns])

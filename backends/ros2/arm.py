"""An arm behind ros2_control's joint trajectory controllers."""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Protocol

import numpy as np

from wordbind.arms import kinematics_of, scale
from wordbind.backends.arm import Reading
from wordbind.backends.ros2.controller import Controller
from wordbind.data.facts import Facts, Side
from wordbind.errors import WordbindError
from wordbind.models.arrays import Floats
from wordbind.models.motion.generation import RATE

LEAD = 5  # rows within which the controller joins a new piece, from wherever the arm is
PERIOD = 0.035  # seconds between pieces


class JointStates(Protocol):
    """What `RosJoints` knows once it is open. `latest` has each joint's position and stamp."""

    topic: str
    node: Any
    facts: Facts
    latest: dict[str, tuple[float, float]]


class RosArm:
    """Moves by short overlapping trajectories, so the arm stops by itself if this process dies.

    Args:
        joints: The `RosJoints` that the run reads.
        controllers: Their names, such as "arm_controller". A gripper may have one of its own.
    """

    side: Side | None = None
    hardware: str | None = None

    def __init__(self, joints: JointStates, *controllers: str) -> None:
        self.joints, self.controllers = joints, controllers
        self.name = f"the arm on {joints.topic}"

    @contextmanager
    def claimed(self) -> Iterator[None]:
        if not hasattr(self.joints, "facts"):
            raise WordbindError(f"{self.name} moves only in a run that reads its RosJoints")
        if not self.controllers:
            raise WordbindError(f"to move {self.name}, name its trajectory controller: --controller NAME")
        arm = kinematics_of(self.joints.facts)
        if not (arm and arm.chain):
            raise WordbindError(f"{self.name} gives no description, so its limits are unknown; add --urdf FILE")
        self._arm, self._controllers = arm, list[Controller]()
        self.connect(arm.joints[: arm.chain.width])
        try:
            for name in self.controllers:
                self._controllers.append(Controller(self.joints.node, name))
            if fault := self.fault():
                raise WordbindError(fault)
            for controller in self._controllers:
                controller.announce()
            yield
        finally:
            for controller in self._controllers:
                controller.close()

    def connect(self, joints: Sequence[str] = ()) -> None:
        self._names = joints or self._arm.joints
        if lacking := [name for name in self._names if name not in self._arm.joints]:
            raise WordbindError(f"{self.name} has no joint '{lacking[0]}'")
        self._columns = [self._arm.joints.index(name) for name in self._names]
        self._scale = scale(self._arm, "rad")[self._columns]

    def reading(self) -> Reading:
        positions, stamps = np.array([self.joints.latest[name] for name in self._names]).T
        return Reading(positions * self._scale, stamps[: len(self._arm.joints) - self._arm.fingers].min())

    def limits(self) -> Floats:
        return self._arm.limits[self._columns]

    def fault(self) -> str | None:
        known = [name for controller in self._controllers for name in controller.joints]
        if unread := [name for name in known if name not in self.joints.latest]:
            return f"{', '.join(unread)} must be commanded too, but is not on {self.joints.topic}"
        if all(each.joints for each in self._controllers) and (idle := [n for n in self._names if n not in known]):
            return f"{', '.join(self.controllers)} does not move {', '.join(idle)}; add a --controller that does"
        return next(filter(None, (controller.fault() for controller in self._controllers)), None)

    @contextmanager
    def driven(self) -> Iterator[None]:
        self._resting = {name: position for name, (position, _) in self.joints.latest.copy().items()}
        self._sent_at = -math.inf
        yield

    def command(self, ahead: Floats) -> None:
        if len(ahead) > 1 and time.monotonic() - self._sent_at < PERIOD:
            return
        self._sent_at, rows = time.monotonic(), ahead[min(LEAD, len(ahead) - 1) :] / self._scale
        times = (np.arange(len(rows)) + max(len(ahead) - len(rows), 2)) / RATE
        paths: dict[str, Any] = dict(zip(self._names, rows.T, strict=True))
        known = {name for controller in self._controllers for name in controller.joints}
        for controller in self._controllers:
            # A controller wants all of its joints. One that does not tell them gets those that no other has.
            names = controller.joints or [name for name in paths if name not in known]
            if paths.keys() & set(names):
                columns = [paths.get(name, np.full(len(rows), self._resting[name])) for name in names]
                controller.send(names, times, np.column_stack(columns))

    def guided(self) -> AbstractContextManager[None]:
        raise WordbindError("ROS 2 has no common way to make an arm compliant; use its own hand-guiding mode")

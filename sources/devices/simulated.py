"""A simulated arm in real time: a stream of joints, and a backend that the guard can move."""

import _thread
import math
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext

import numpy as np
from numpy.typing import ArrayLike

from wordbind.arms import described, load_arm
from wordbind.backends.arm import Reading
from wordbind.data.facts import Facts, Group, Side
from wordbind.errors import WordbindError, require_extra
from wordbind.files import StrPath
from wordbind.live.feed import Feed
from wordbind.models.arrays import Floats
from wordbind.models.motion.generation import RATE

GRIPPING = 2.0  # of the gripper's range a second
STOPPING = 1.5  # seconds for which a key in the window forbids any movement
HELP = "Drag to move the hand\nWheel, while dragging: depth    Arrows: wrist    Space: gripper    Right button: view"


class SimulatedArm(Feed):
    """Give it to `Live` as the joints, and to `Perform` as the arm. It gives way whenever its hand is held.

    Args:
        urdf, tip: A file, and the link that is the hand. None is wordbind's own arm.
        window: Whether to show it, and let the mouse hold it. Closing the window is as Ctrl-C.

    Attributes:
        stop: For `Perform`. A key or a click in the window sets it.
        physics: Use it only while holding `lock`.
    """

    name = "the simulated arm"
    side: Side | None = None
    hardware: str | None = None

    def __init__(self, urdf: StrPath | None = None, tip: str | None = None, window: bool = False) -> None:
        super().__init__()
        require_extra("mujoco", "sim")
        from wordbind.backends.mujoco.physics import Physics

        self.kinematics = arm = load_arm(urdf, tip)
        self.facts = described(
            Facts(rate=RATE, units="rad").grouped(Group("joints", arm.joints, "rad")), arm.urdf, arm.tip
        )
        self.physics, self.lock, self.stop, self.windowed = Physics(arm), threading.RLock(), threading.Event(), window
        self._posture, self._driven, self._guided = self.physics.start.copy(), False, False
        self._gripper, self._pressed_at, self._threads = (
            self._posture[arm.chain.width :],
            -math.inf,
            list[threading.Thread](),
        )
        self._reading: Reading | None = None
        self.connect()

    def open(self, stream: str = "joints") -> None:
        self.ended, self._threads = False, [threading.Thread(target=self._run, name="physics", daemon=True)]
        if self.windowed:
            from wordbind.backends.mujoco.window import Window

            self._window = Window(self.physics.model)
            self._threads.append(threading.Thread(target=self._show, name="window", daemon=True))
        for thread in self._threads:
            thread.start()

    def close(self) -> None:
        super().close()
        if hasattr(self, "_window"):
            self._window.close()
        for thread in self._threads:
            if thread.is_alive():
                thread.join()

    def hold(self, place: ArrayLike | None) -> None:
        """Pull the hand towards x, y and z as a person would, or with None let go."""
        with self.lock:
            if place is None and self.physics.held_at is not None and not self._driven:
                self._stay()
            self.physics.held_at = None if place is None else np.array(place, np.float64)

    def twist(self, degrees: float) -> None:
        """Turn the arm's last joint, as a person would."""
        with self.lock:
            last = self.kinematics.chain.width - 1
            if degrees and not self._driven:
                turned = np.clip(self.physics.targets[last] + degrees, *self.kinematics.limits[last])
                self._posture[last] = self.physics.targets[last] = turned

    def grip(self, closed: bool) -> None:
        self._gripper = np.clip(self.kinematics.limits[self.kinematics.chain.width :, 0 if closed else 1], -180, 180)

    def claimed(self) -> AbstractContextManager[object]:
        return nullcontext()

    def connect(self, joints: Sequence[str] = ()) -> None:
        own = self.kinematics.joints
        if strange := [name for name in joints if name not in own]:
            raise WordbindError(f"{self.name} has no joint {', '.join(strange)}")
        self._columns = [own.index(name) for name in joints or own]

    def reading(self) -> Reading | None:
        return (reading := self._reading) and Reading(reading.positions[self._columns], reading.stamp)

    def limits(self) -> Floats:
        return self.kinematics.limits[self._columns]

    def fault(self) -> str | None:
        return None

    @contextmanager
    def driven(self) -> Iterator[None]:
        with self.lock:
            self._driven = True
            self._stay()
        try:
            yield
        finally:
            with self.lock:
                self._driven, self._gripper = False, self.physics.targets[self.kinematics.chain.width :].copy()

    def command(self, ahead: Floats) -> None:
        with self.lock:
            self.physics.targets[self._columns] = ahead[0]

    @contextmanager
    def guided(self) -> Iterator[None]:
        self._guided = True
        try:
            yield
        finally:
            with self.lock:
                self._guided = False
                self._stay()

    def advance(self) -> Floats:
        """By one row, for a simulation that is not open and so has no clock. Gives the joints as a stream has them."""
        with self.lock:
            physics, arm = self.physics, self.kinematics.chain.width
            held = physics.held_at is not None
            physics.soft = not self._driven and (held or self._guided)
            if held and not self._driven:  # drawn gently to one posture, so that a path is always made in one way
                physics.targets[:arm] = self._posture[:arm]
            if not self._driven:
                step = GRIPPING / RATE * np.minimum(np.diff(self.kinematics.limits[arm:])[:, 0], 360)
                physics.targets[arm:] += np.clip(self._gripper - physics.targets[arm:], -step, step)
            physics.advance()
            self._reading = Reading(physics.joints, physics.data.time)
            return self._reading.positions * self.kinematics.si

    def _stay(self) -> None:
        arm = slice(self.kinematics.chain.width)
        self.physics.targets[arm] = np.clip(self.physics.joints, *self.kinematics.limits.T)[arm]

    def _run(self) -> None:
        due = time.monotonic()
        while not self.ended:
            self.deliver(self.advance()[None], np.array([due]))
            due = max(due + 1 / RATE, time.monotonic() - 1)  # after a suspension it does not race to catch up
            time.sleep(max(0.0, due - time.monotonic()))

    def _show(self) -> None:
        from wordbind.backends.mujoco.window import Doing, Frame

        def answer(doing: Doing) -> Frame:
            if doing.pressed:
                self._pressed_at = time.monotonic()
                self.stop.set()
            elif time.monotonic() - self._pressed_at > STOPPING:
                self.stop.clear()
            with self.lock:
                self.hold(doing.hold)
                self.twist(doing.twist)
                if doing.grips % 2 and not self._driven:
                    self.grip(bool((self.kinematics.closure(self.physics.joints[None]) < 0.6).all()))
                data = self.physics.data
                return Frame(data.qpos.tolist(), data.time, "Moving: any key stops it" if self._driven else HELP)

        self._window.serve(answer)
        if not self.ended:
            self.stop.set()
            _thread.interrupt_main()

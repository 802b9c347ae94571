"""A learned action on the simulated arm, in a window or as a video."""

import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np

from wordbind.analysis.performance import Action
from wordbind.arms import kinematics_of, load_arm
from wordbind.backends.mujoco.physics import Physics
from wordbind.backends.mujoco.scene import ready_pose
from wordbind.backends.mujoco.stick_figure import stick_figure
from wordbind.backends.mujoco.video import FRAME_RATE, camera, write_video
from wordbind.backends.mujoco.window import Frame, Window
from wordbind.errors import WordbindError
from wordbind.models.kinematics import Arm
from wordbind.models.motion.generation import RATE
from wordbind.models.motion.trajectory import Trajectory
from wordbind.models.robots.kinematics import Kinematics
from wordbind.models.robots.urdf_arm import URDFArm

PAUSE = RATE // 2  # rows of stillness at either end


class Preview:
    """What the servos make of an action's plan.

    Args:
        arm: For a model that was taught by the hand alone. None brings the path within reach of our own arm.
    """

    def __init__(self, action: Action, arm: Kinematics | None = None, start: Sequence[float] | None = None) -> None:
        if not (arm or kinematics_of(action.facts)):
            arm = load_arm()
            shift = arm.chain.position([ready_pose(arm)])[0] - action.shown[0].position[0]
            action = replace(action, shown=[Trajectory.of(position=each.position + shift) for each in action.shown])
        arm = action.arm(arm)
        body = stick_figure(arm) if isinstance(arm, Arm) else arm
        if not isinstance(body, URDFArm):
            raise WordbindError("the model knows its arm only by its joints; to see it, import them with --urdf")
        commands = np.pad(action.joints(arm, start)[:, : len(body.joints)], ((PAUSE, PAUSE), (0, 0)), "edge")
        physics = Physics(body, commands[::10])
        self.name, self.model, self.poses = action.name, physics.model, []
        for physics.targets in commands:
            physics.advance()
            self.poses.append(physics.data.qpos.tolist())

    @property
    def seconds(self) -> float:
        return len(self.poses) / RATE

    def show(self) -> None:
        """Over and over, until the window is closed."""

        def frame(_: object) -> Frame:
            now = (time.monotonic() - began) % self.seconds
            return Frame(self.poses[int(now * RATE)], now, f"Action {self.name}    Right button: view")

        with closing(Window(self.model)) as window:
            began = time.monotonic()
            window.serve(frame)

    def save(self, path: Path, suffix: str) -> None:
        with camera(self.model) as lens:
            write_video(lens.film(self.poses, every=RATE // FRAME_RATE), path, suffix)

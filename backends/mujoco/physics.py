"""An arm under gravity, with servos, a person who may hold its hand, and an obstacle. It has no clock of its own."""

import mujoco
import numpy as np
from numpy.typing import ArrayLike

from wordbind.backends.mujoco.scene import STEP, ready_pose, scene
from wordbind.errors import WordbindError
from wordbind.models.arrays import Floats
from wordbind.models.motion.generation import RATE
from wordbind.models.robots.urdf_arm import URDFArm

# How briskly each pulls, as the natural frequency of a critically damped spring, in radians a second.
STIFF, SOFT, PERSON = 50.0, 2.5, 35.0


class Physics:
    """Joints are in degrees and millimetres, and places in metres.

    Args:
        poses: Some that it will take, and first of all the one that it starts in. None finds a good one.

    Attributes:
        columns: Where the arm's joints are among MuJoCo's.
        targets: Of the servos.
        soft: Whether the arm's servos give way. The gripper's never do.
        held_at: Where a person is pulling the hand, if anywhere.
        strength: The most newtons with which that person pulls.
    """

    def __init__(self, arm: URDFArm, poses: Floats | None = None) -> None:
        try:
            poses = ready_pose(arm)[None] if poses is None else poses
            self.arm, self.start, self.model = arm, poses[0], scene(arm, poses)
        except ValueError as error:
            raise WordbindError(f"MuJoCo cannot simulate this URDF: {' '.join(str(error).split())}") from error
        self.data = mujoco.MjData(self.model)
        self.targets, self.soft, self.strength = self.start.copy(), False, 150.0
        self.held_at: Floats | None = None
        self.columns = self.model.actuator_trnid[:, 0]
        self.data.qpos[:] = arm.bodies.qpos(self.start * arm.si)
        mujoco.mj_forward(self.model, self.data)

    @property
    def joints(self) -> Floats:
        return np.asarray(self.data.qpos[self.columns] / self.arm.si)

    @property
    def hand(self) -> Floats:
        return np.array(self.data.site("tip").xpos)

    @property
    def force(self) -> float:
        """Newtons with which the arm presses on the obstacle."""
        total, wrench = 0.0, np.zeros(6)
        for contact in np.flatnonzero((self.data.contact.geom == self.model.geom("_obstacle").id).any(axis=1)):
            mujoco.mj_contactForce(self.model, self.data, contact, wrench)
            total += float(np.linalg.norm(wrench[:3]))
        return total

    def obstruct(self, centre: ArrayLike) -> None:
        """Put the obstacle, a fixed ball, here."""
        self.data.mocap_pos[0] = centre

    def stop_compensating(self) -> None:
        """Leave the arm's weight to its servos."""
        self.model.body_gravcomp[:] = 0

    def advance(self) -> None:
        """By one row of `RATE` a second."""
        model, data = self.model, self.data
        briskness = np.full(model.nu, STIFF)
        briskness[: self.arm.chain.width] = SOFT if self.soft else STIFF
        inertia = model.dof_M0[self.columns]
        model.actuator_gainprm[:, 0] = inertia * briskness**2
        model.actuator_biasprm[:, 1:3] = -np.column_stack([inertia * briskness**2, 2 * inertia * briskness])
        data.ctrl[:] = self.targets * self.arm.si
        data.qfrc_applied[:] = 0 if self.held_at is None else self._pull(self.held_at)
        mujoco.mj_step(model, data, round(1 / RATE / STEP))

    def _pull(self, place: Floats) -> Floats:
        """The torques of a spring on the hand, which suits the mass that is felt there."""
        jacobian, response = np.zeros((2, 3, self.model.nv))
        mujoco.mj_jacSite(self.model, self.data, jacobian, None, self.model.site("tip").id)
        mujoco.mj_solveM(self.model, self.data, response, jacobian)
        lightness = jacobian @ response.T
        acceleration = PERSON**2 * (place - self.hand) - 2 * PERSON * jacobian @ self.data.qvel
        force = np.linalg.solve(lightness + 0.02 * np.trace(lightness) * np.eye(3), acceleration)
        return np.asarray(jacobian.T @ force * self.strength / max(self.strength, np.linalg.norm(force)))

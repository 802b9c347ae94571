"""Drawing a MuJoCo model into whichever OpenGL context is current."""

from collections import deque
from itertools import pairwise
from typing import Any

import mujoco
import numpy as np
from numpy.typing import ArrayLike

TRAIL = 4.0  # seconds for which the hand's path stays in view
COLOUR = np.array([0.1, 0.45, 0.9, 1], np.float32)
MOST_SHAPES = 5000


class View:
    def __init__(self, model: Any) -> None:
        self.model, self.data = model, mujoco.MjData(model)
        self.camera, self.scene = mujoco.MjvCamera(), mujoco.MjvScene(model, MOST_SHAPES)
        mujoco.mjv_defaultFreeCamera(model, self.camera)
        self.camera.distance = 1.9 * model.stat.extent
        self.context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_100)
        self._trail: deque[tuple[float, np.ndarray]] = deque()
        self._width = 0.005 * model.stat.extent

    @property
    def hand(self) -> np.ndarray:
        return np.array(self.data.site("tip").xpos)

    def move(self, qpos: ArrayLike, time: float) -> None:
        """Take a pose, which extends the hand's trail. A time before the last begins a new trail."""
        self.data.qpos[:] = qpos
        mujoco.mj_kinematics(self.model, self.data)
        while self._trail and not self._trail[-1][0] <= time < self._trail[0][0] + TRAIL:
            self._trail.popleft()
        if not self._trail or np.linalg.norm(self.hand - self._trail[-1][1]) > 2 * self._width:
            self._trail.append((time, self.hand))

    def draw(self, size: tuple[int, int], caption: str = "") -> None:
        mujoco.mj_camlight(self.model, self.data)
        everything = mujoco.mjtCatBit.mjCAT_ALL
        mujoco.mjv_updateScene(self.model, self.data, mujoco.MjvOption(), None, self.camera, everything, self.scene)
        self._draw_trail()
        viewport = mujoco.MjrRect(0, 0, *size)
        mujoco.mjr_render(viewport, self.scene, self.context)
        if caption:
            font, corner = mujoco.mjtFont.mjFONT_NORMAL, mujoco.mjtGridPos.mjGRID_TOPLEFT
            mujoco.mjr_overlay(font, corner, viewport, caption, "", self.context)

    def _draw_trail(self) -> None:
        for geom, ((_, start), (_, end)) in zip(
            range(self.scene.ngeom, MOST_SHAPES), pairwise(self._trail), strict=False
        ):
            capsule = mujoco.mjtGeom.mjGEOM_CAPSULE
            mujoco.mjv_initGeom(self.scene.geoms[geom], capsule, np.zeros(3), np.zeros(3), np.eye(3).ravel(), COLOUR)
            mujoco.mjv_connector(self.scene.geoms[geom], capsule, self._width, start, end)
            self.scene.ngeom += 1

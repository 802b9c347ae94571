"""The process behind a `Window`: it draws, and reads the mouse and the keys."""

import json
import math
import sys
import time
from typing import Any

import glfw
import mujoco
import numpy as np

from wordbind.backends.mujoco.view import View
from wordbind.backends.mujoco.window import Doing, Frame

SIZE = (900, 675)
PERIOD = 1 / 60  # seconds a frame
DEPTH = 0.03  # of the arm's size, for a notch of the wheel
TWIST = 90.0  # degrees a second
DEGREES_PER_PIXEL = 0.3


class Controls:
    """The left button drags the hand across the screen, and the wheel meanwhile pushes it away or pulls it nearer."""

    def __init__(self, window: Any, view: View) -> None:
        self.window, self.view = window, view
        self._doing, self._cursor, self._asked_at = Doing(), np.array(glfw.get_cursor_pos(window)), time.monotonic()
        self._orbiting = False
        glfw.set_mouse_button_callback(window, self._button)
        glfw.set_cursor_pos_callback(window, self._move)
        glfw.set_scroll_callback(window, self._scroll)
        glfw.set_key_callback(window, self._key)

    def doing(self) -> Doing:
        glfw.poll_events()
        seconds, self._asked_at = time.monotonic() - self._asked_at, time.monotonic()
        turning = glfw.get_key(self.window, glfw.KEY_RIGHT) - glfw.get_key(self.window, glfw.KEY_LEFT)
        doing, self._doing = self._doing, Doing(self._doing.hold)
        return doing._replace(twist=TWIST * seconds * turning)

    def _button(self, window: Any, button: int, action: int, modifiers: int) -> None:
        down = action == glfw.PRESS
        if button == glfw.MOUSE_BUTTON_LEFT:
            self._doing = self._doing._replace(
                hold=self.view.hand.tolist() if down else None, pressed=down or self._doing.pressed
            )
        else:
            self._orbiting = down

    def _move(self, window: Any, *cursor: float) -> None:
        (right, down), self._cursor, camera = cursor - self._cursor, np.array(cursor), self.view.camera
        if self._doing.hold:
            eyes = self.view.scene.camera
            eye, forward, up = (eyes[0].pos + eyes[1].pos) / 2, eyes[0].forward, eyes[0].up
            height = (
                2 * math.tan(math.radians(self.view.model.vis.global_.fovy) / 2) * (self._doing.hold - eye) @ forward
            )
            self._shift((right * np.cross(forward, up) - down * up) * height / glfw.get_window_size(window)[1])
        elif self._orbiting:
            camera.azimuth -= DEGREES_PER_PIXEL * right
            camera.elevation = np.clip(camera.elevation - DEGREES_PER_PIXEL * down, -89, 0)

    def _scroll(self, window: Any, sideways: float, notches: float) -> None:
        if self._doing.hold:
            self._shift(self.view.scene.camera[0].forward * notches * DEPTH * self.view.model.stat.extent)
        else:
            self.view.camera.distance *= 0.9**notches

    def _key(self, window: Any, key: int, code: int, action: int, modifiers: int) -> None:
        if action == glfw.PRESS:
            self._doing = self._doing._replace(grips=self._doing.grips + (key == glfw.KEY_SPACE), pressed=True)

    def _shift(self, metres: np.ndarray) -> None:
        self._doing = self._doing._replace(hold=(metres + np.array(self._doing.hold)).tolist())


def main(path: str) -> None:
    glfw.ERROR_REPORTING = "ignore"
    if not (window := glfw.init() and glfw.create_window(*SIZE, "wordbind", None, None)):
        print(glfw.get_error()[1].decode())
        return
    glfw.make_context_current(window)
    view = View(mujoco.MjModel.from_binary_path(path))
    controls = Controls(window, view)
    print("open", flush=True)
    while not glfw.window_should_close(window):
        began = time.monotonic()
        print(json.dumps(controls.doing()), flush=True)
        if not (line := sys.stdin.readline()):
            break
        frame = Frame(*json.loads(line))
        view.move(frame.qpos, frame.time)
        view.draw(glfw.get_framebuffer_size(window), frame.caption)
        glfw.swap_buffers(window)
        time.sleep(max(0.0, began + PERIOD - time.monotonic()))


if __name__ == "__main__":
    main(sys.argv[1])

"""A window on a simulated arm.

It runs in a process of its own (`controls.py`), which has the main thread that macOS demands, and whose drawing cannot
hold up the arm. For each frame it sends a line of JSON with what the user is doing, and gets one with what to show.
"""

import json
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import mujoco

from wordbind.errors import WordbindError


class Doing(NamedTuple):
    """Where the user holds the hand, and since the last frame: degrees of wrist, presses of space, any key or click."""

    hold: list[float] | None = None
    twist: float = 0.0
    grips: int = 0
    pressed: bool = False


class Frame(NamedTuple):
    qpos: list[float]
    time: float
    caption: str


class Window:
    def __init__(self, model: Any) -> None:
        """Return once it is open."""
        with TemporaryDirectory() as folder:
            mujoco.mj_saveModel(model, path := str(Path(folder, "scene.mjb")))
            command = [sys.executable, "-P", "-m", "wordbind.backends.mujoco.controls", path]
            pipe = subprocess.PIPE
            # In a session of its own, so that Ctrl-C reaches only us.
            self._process = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True, start_new_session=True
            )
            assert self._process.stdin and self._process.stdout
            self._to, self._from = self._process.stdin, self._process.stdout
            greeting = self._from.readline().strip()
        if greeting != "open":
            self.close()
            raise WordbindError(
                f"no window can be opened, which takes a display with OpenGL: {greeting or 'it crashed'}"
            )

    def serve(self, answer: Callable[[Doing], Frame]) -> None:
        """Until either side closes the window."""
        with suppress(OSError):
            for line in self._from:
                print(json.dumps(answer(Doing(*json.loads(line)))), file=self._to, flush=True)

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            self._to.close()

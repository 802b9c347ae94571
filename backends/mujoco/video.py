"""Pictures of a simulated arm, drawn without a display, and video files of them."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import Any

import av
import mujoco
import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from wordbind.backends.mujoco.view import View
from wordbind.errors import WordbindError
from wordbind.models.motion.generation import RATE

FRAME_RATE = 20


class Camera:
    def __init__(self, view: View, size: tuple[int, int]) -> None:
        self.view, self.size = view, size

    def film(self, poses: Iterable[ArrayLike], every: int) -> Iterator[NDArray[np.uint8]]:
        """A picture `(height, width, 3)` of one in so many of MuJoCo's poses, which come at `RATE` a second."""
        pixels = np.empty((*self.size[::-1], 3), np.uint8)
        for row, qpos in enumerate(poses):
            self.view.move(qpos, row / RATE)
            if row % every == 0:
                self.view.draw(self.size)
                mujoco.mjr_readPixels(pixels, None, mujoco.MjrRect(0, 0, *self.size), self.view.context)
                yield pixels[::-1].copy()


@contextmanager
def camera(model: Any, size: tuple[int, int] = (640, 480)) -> Iterator[Camera]:
    """On Linux it draws through EGL, unless MUJOCO_GL chooses another way."""
    library = "mujoco.egl" if sys.platform == "linux" and not os.environ.get("MUJOCO_GL") else "mujoco"
    try:
        context = import_module(library).GLContext(*size)
        context.make_current()
        view = View(model)
    except Exception as error:  # each OpenGL library fails in its own way
        advice = "on Debian, install libegl1, libegl-mesa0 and libgl1-mesa-dri"
        raise WordbindError(f"there is no OpenGL to draw with; {advice} ({' '.join(str(error).split())})") from error
    try:
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, view.context)
        yield Camera(view, size)
    finally:
        view.context.free()
        context.free()


def write_video(pictures: Iterator[NDArray[np.uint8]], path: Path, suffix: str, rate: int = FRAME_RATE) -> None:
    if suffix == ".gif":
        frames = list(pictures)
        # One palette for all, so that only what moves is stored again.
        palette = Image.fromarray(np.vstack(frames[:: len(frames) // 8 + 1])).quantize(
            96, Image.Quantize.MAXCOVERAGE, 4
        )
        first, *rest = (Image.fromarray(frame).quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
        first.save(path, "GIF", save_all=True, append_images=rest, duration=1000 // rate, loop=0, optimize=True)
        return
    with av.open(str(path), "w", "mp4") as file:
        stream, opening = file.add_stream("h264", rate), next(pictures)
        stream.height, stream.width = opening.shape[:2]
        for picture in chain([opening], pictures):
            file.mux(stream.encode(av.VideoFrame.from_ndarray(picture)))
        file.mux(stream.encode())

"""Make the README's animation: `animation.py docs/teaching.gif`. It films a real session with a scripted tutor."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from matplotlib import font_manager
from PIL import Image, ImageDraw, ImageFont
from simulated_tutor import RATE, Tutor

from wordbind.backends.mujoco.video import Camera, camera, write_video
from wordbind.sources import SimulatedArm

WORDS = ["greet", "sweep"]
SIZE, FRAME_RATE, HASTE = (480, 300), 14, 1.5
FONT = ImageFont.truetype(font_manager.findfont("DejaVu Sans"), 16)


def clip(lens: Camera, poses: np.ndarray, caption: str) -> Iterator[np.ndarray]:
    """Of poses at `RATE`, from the first that moves to the last."""
    moving = np.flatnonzero(np.abs(np.diff(poses, axis=0)).max(axis=1) > 2e-4)
    padded = np.pad(poses[moving[0] : moving[-1]], ((RATE, RATE // 2), (0, 0)), "edge")
    for picture in map(Image.fromarray, lens.film(padded, every=round(HASTE * RATE / FRAME_RATE))):
        pen = ImageDraw.Draw(picture)
        pen.rectangle((0, 0, SIZE[0], 32), fill=(38, 44, 58))
        pen.text((10, 16), caption, font=FONT, anchor="lm")
        yield np.asarray(picture)


def film(lens: Camera, tutor: Tutor, performed: dict[str, np.ndarray]) -> Iterator[np.ndarray]:
    for word, rows in tutor.lessons:
        yield from clip(lens, np.array(tutor.poses[rows]), f"You move its hand and say “{word}”")
    for word, poses in performed.items():
        yield from clip(lens, poses.repeat(2, axis=0), f"You only say “{word}”, and it moves by itself")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gif", type=Path)
    path, tutor = parser.parse_args().gif, Tutor(arm := SimulatedArm())
    performed = tutor.tell(tutor.teach(WORDS * 2), WORDS)
    with camera(arm.physics.model, SIZE) as lens:
        lens.view.camera.azimuth, lens.view.camera.distance = 150, 1.05
        lens.view.camera.lookat[:] = 0.2, 0, 0.3
        write_video(film(lens, tutor, performed), path, ".gif", FRAME_RATE)

"""Words bound to objects that a camera sees as embeddings, with no arm. Percent error.

The objects are Tux Paint's photographs: `apt-get install tuxpaint-stamps-default`. The image model is DINOv2-small:
`pip install torch transformers`. There is one photograph of each object, so the views are made up: it is turned,
mirrored, scaled, moved and lit at random, in front of a random background, and it drifts while it is held up.
"""

from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageEnhance
from transformers import AutoModel

STAMPS = Path("/usr/share/tuxpaint/stamps")
OBJECTS = [
    *(f"food/fruit/{name}" for name in ("apple_red", "banana", "grapes", "lemon", "pear", "pineapple")),
    *(f"household/{name}" for name in ("dishes/mug", "dishes/teapot", "kettle", "key", "rubberduck", "Lightbulb")),
    *(f"household/tools/{name}" for name in ("hammer", "measuring_tape", "plyers", "wrench")),
]
SHOWINGS, VIEWS, SIDE = 8, 3, 168  # of each object; to a showing; pixels


def showing(photograph: Image.Image, rng: np.random.Generator) -> np.ndarray:
    """`(VIEWS, SIDE, SIDE, 3)`, in 0 .. 1."""
    room = Image.fromarray(rng.integers(70, 200, (4, 4, 3), np.uint8)).resize((SIDE, SIDE), Image.Resampling.BICUBIC)
    if rng.random() < 0.5:
        photograph = photograph.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
    angle, size, place, views = rng.uniform(-30, 30), rng.uniform(0.5, 0.85), rng.uniform(0.3, 0.7, 2), []
    for _ in range(VIEWS):
        angle, size = angle + rng.normal(0, 8), size * rng.uniform(0.95, 1.05)
        held = photograph.resize(np.rint(np.array(photograph.size) * size * SIDE / max(photograph.size)).astype(int))
        held, view = held.rotate(angle, Image.Resampling.BICUBIC, expand=True), room.copy()
        view.paste(held, tuple((place * (SIDE - np.array(held.size))).astype(int)), held)
        lit = np.asarray(ImageEnhance.Brightness(view).enhance(rng.uniform(0.7, 1.2))) / 255
        views.append(lit + rng.normal(0, 0.01, lit.shape))
    return np.array(views)


def embeddings(stamps: Path) -> np.ndarray:
    """`(objects, SHOWINGS, VIEWS, 384)`."""
    model, rng = AutoModel.from_pretrained("facebook/dinov2-small"), np.random.default_rng(0)

    def embedded(views: np.ndarray) -> np.ndarray:
        pixels = torch.tensor((views - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225], dtype=torch.float32)
        with torch.no_grad():
            return model(pixels.permute(0, 3, 1, 2)).pooler_output.numpy()

    photographs = [Image.open(stamps / f"{name}.png").convert("RGBA") for name in OBJECTS]
    return np.array([[embedded(showing(photograph, rng)) for _ in range(SHOWINGS)] for photograph in photographs])

"""Words bound to objects that a camera sees as embeddings, with no arm. Percent error.

The objects are Tux Paint's photographs: `apt-get install tuxpaint-stamps-default`. The image model is DINOv2-small:
`pip install torch transformers`. There is one photograph of each object, so the views are made up: it is turned,
mirrored, scaled, moved and lit at random, in front of a random background, and it drifts while it is held up.
"""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageEnhance
from tutoring import Bench, arguments
from tutoring.corpus import read_words
from tutoring.scoring import clustering_error, false_accepts
from tutoring.sessions import Truth

from wordbind import Pipeline
from wordbind.pipelines.standard import concepts, segments_of
from wordbind.sources import Files

OBJECTS = [
    *(f"food/fruit/{name}" for name in ("apple_red", "banana", "grapes", "lemon", "pear", "pineapple")),
    *(f"household/{name}" for name in ("dishes/mug", "dishes/teapot", "kettle", "key", "rubberduck", "Lightbulb")),
    *(f"household/tools/{name}" for name in ("hammer", "measuring_tape", "plyers", "wrench")),
]
LESSONS, CAMERA = 6, 2  # of each object; images a second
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
    import torch
    from transformers import AutoModel

    model, rng = AutoModel.from_pretrained("facebook/dinov2-small"), np.random.default_rng(0)

    def embedded(views: np.ndarray) -> np.ndarray:
        pixels = torch.tensor((views - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225], dtype=torch.float32)
        with torch.no_grad():
            return model(pixels.permute(0, 3, 1, 2)).pooler_output.numpy()

    photographs = [Image.open(stamps / f"{name}.png").convert("RGBA") for name in OBJECTS]
    return np.array([[embedded(showing(photograph, rng)) for _ in range(SHOWINGS)] for photograph in photographs])


def run(session, shown: list[tuple[float, np.ndarray]], **options):
    """The concept events and the model, for a session's sound and for views that begin at some times."""
    times = np.arange(int(session.now * CAMERA)) / CAMERA
    seen = np.full((len(times), shown[0][1].shape[1]), np.nan)
    for start, views in shown:
        seen[round(start * CAMERA) :][:VIEWS] = views
    with tempfile.TemporaryDirectory() as scratch:
        _, audio = session.write(Path(scratch) / "session")
        camera = Path(scratch) / "camera.csv"
        header = ",".join(["time", *(f"e{column}" for column in range(seen.shape[1]))])
        np.savetxt(camera, np.column_stack([times, seen]), "%.4f", ",", header=header, comments="")
        result = Pipeline(concepts(object=segments_of("object"))).run(Files(audio=audio, object=camera), **options)
    return result["concept"].to_pylist(), result.model


def lay_out(bench, plan):
    """A session of (label, word or None, views or None), one each 4 s."""
    session, shown = bench.session(), []
    for label, word, views in bench.pick(plan):
        start, session.now = session.now, session.now + 4
        session.truth.append(Truth(start, start + 2, label, True))
        session.sounds += [] if word is None else [(start + bench.rng.uniform(0.1, 0.8), word)]
        shown += [] if views is None else [(start, views)]
    return session, shown


def figures(bench, objects: np.ndarray, count: int):
    """For each speaker: the error on fresh words alone and fresh showings alone, and untaught objects accepted."""
    for speaker in bench.speakers("arabic"):
        words, things = bench.pick(read_words(speaker).values()), bench.pick(objects)
        lessons = [(str(k), words[k][take], things[k][take]) for k in range(count) for take in range(LESSONS)]
        fresh = [(k, take) for k in range(count) for take in range(LESSONS, SHOWINGS)]
        questions = [(str(k), words[k][take], None) for k, take in fresh]
        questions += [(str(k), None, things[k][take]) for k, take in fresh]
        exam, shown = lay_out(bench, questions + [(None, None, thing[0]) for thing in things[count:]])
        events, _ = run(exam, shown, load=run(*lay_out(bench, lessons))[1], frozen=True)
        yield clustering_error(exam.truth, events), false_accepts(exam.truth, events)


parser = arguments(__doc__)
parser.add_argument("--stamps", type=Path, default=Path("/usr/share/tuxpaint/stamps"))
parser.add_argument("--embeddings", type=Path, default=Path("embeddings.npy"), help="is made if it is not there")
options = parser.parse_args()
corpus = options.corpus
if not options.embeddings.exists():
    np.save(options.embeddings, embeddings(options.stamps))
for count in (2, 6, 12):
    runs = [each for seed in range(3) for each in figures(Bench(corpus, seed), np.load(options.embeddings), count)]
    print("{} objects: recall {:.1f}, untaught accepted {:.1f}".format(count, *np.mean(runs, axis=0)), flush=True)

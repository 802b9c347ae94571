"""Time each feature from Python and as a command, on the synthetic demo and on an hour of it with fresh noise."""

import tempfile
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from commands import timed, write_session

from wordbind import Model, analysis
from wordbind.pipelines import grounding
from wordbind.pipelines.catalogue import built_in, find
from wordbind.sinks import record
from wordbind.sources import Files

INPUTS = {"audio": "audio.wav", "joints": "joints.csv", "touch": "touch.csv", "labels": "labels.csv"}
HOURS = (0.035, 1)


class Feature(NamedTuple):
    title: str
    call: Callable[[], object]
    arguments: Callable[[], list[object]] | None = None


def features(folder: Path) -> Iterator[Feature]:
    files = {stream: folder / name for stream, name in INPUTS.items()}
    options = [part for stream, file in files.items() for part in (f"--{stream}", file)]
    unused = (folder / f"output-{number}" for number in count())
    yield Feature(
        "import",
        lambda: record(Files(**files), next(unused)),
        lambda: ["import", *options, "--out", next(unused)],
    )

    recording = record(Files(**files), next(unused))
    for name in built_in():
        run = partial(find(name).run, recording)
        yield Feature(f"replay {name}", run, partial(list, ["replay", name, recording.path, "--json"]))

    model, saved, page = grounding.run(recording).model, folder / "model", folder / "page.html"
    model.save(saved)
    yield Feature("save a model", lambda: model.save(next(unused)))
    yield Feature("load a model", lambda: Model.load(saved), lambda: ["info", saved])
    yield Feature(
        "replay grounding --load --frozen",
        lambda: grounding.run(recording, load=saved, frozen=True),
        lambda: ["replay", "grounding", recording.path, "--json", "--load", saved, "--frozen"],
    )
    yield Feature(
        "evaluate grounding",
        lambda: analysis.evaluate(grounding, recording),
        lambda: ["evaluate", "grounding", recording.path],
    )
    yield Feature(
        "report grounding",
        lambda: analysis.report(grounding, recording).save(page),
        lambda: ["report", "grounding", recording.path, "--out", page],
    )
    yield Feature(
        "perform --joints",
        lambda: analysis.perform(model, 0, joints=True),
        lambda: ["perform", saved, "--action", 0, "--joints", "--out", f"{next(unused)}.csv"],
    )


def cells(feature: Feature) -> list[str]:
    """The best of three, so with the inner loops compiled."""
    call = min(timeit.repeat(feature.call, number=1, repeat=3))
    command = feature.arguments and min(timed(*feature.arguments())[0] for _ in range(3))
    return [f"{call:.3f}", f"{command:.2f}" if command else ""]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folders = [write_session(Path(scratch, str(hours)), hours) for hours in HOURS]
        print("| Seconds to | 2 min, Python | 2 min, command | 1 h, Python | 1 h, command |\n|---|--:|--:|--:|--:|")
        for small, large in zip(*map(features, folders), strict=True):
            print("|", " | ".join([small.title, *cells(small), *cells(large)]), "|", flush=True)


if __name__ == "__main__":
    main()

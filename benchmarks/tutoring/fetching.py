"""Make a corpus from the data sets that are openly licensed, each at a fixed commit."""

import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tutoring import cutting


class DataSet(NamedTuple):
    credit: str
    repository: str
    commit: str
    files: tuple[str, ...]
    """Only these are downloaded."""
    cut: Callable[[Path, Path], None]
    folder: str
    """Where it lies in a corpus."""


DATA_SETS = (
    DataSet(
        "Arabic Speech Commands, by Ghandoura, Hjabo and Al Dakkak (CC BY 4.0)",
        "abdulkaderghandoura/arabic-speech-commands-dataset",
        "72f3438212ff6cf8fbe5ae8068361840646429bd",
        ("/background_noise/boiler.wav", *(f"/dataset/*/000000{speaker}_NO_*.wav" for speaker in cutting.SPEAKERS)),
        cutting.arabic,
        "speech/arabic",
    ),
    DataSet(
        "RoboTasks9, by Auddy, Hollenstein, Saveriano, Rodriguez-Sanchez and Piater (MIT)",
        "sayantanauddy/clfd-snode",
        "cf610acbaa8264d9d39df44439d8d7377e689009",
        ("/datasets/robottasks/pos_ori/*.npy",),
        cutting.tasks,
        "gestures/tasks",
    ),
    DataSet(
        "GRUFBA 3D, by Alan Soares (MIT)",
        "alanssoares/grufba3d",
        "18d60a87ed15ed27ecae1940ba7b9da3fd15aa53",
        ("/grufba_origin.txt",),
        cutting.kinect,
        "gestures/kinect",
    ),
    DataSet(
        "Speech-to-Intent Benchmark, by Picovoice (Apache-2.0)",
        "Picovoice/speech-to-intent-benchmark",
        "47b1ca63afe4f08cb83e1f70fec16764879bd130",
        ("/data/speech/clean/*.wav", "/data/label/label.json"),
        cutting.coffee,
        "sentences/coffee",
    ),
    DataSet(
        "Japanese sentences of Prosodic-DAA, by the Emergent Systems Laboratory (MIT)",
        "EmergentSystemLabStudent/Prosodic-DAA",
        "068af5db337ed977c059e788353414d3aa9a8ac8",
        ("/data/murakami_dataset/*.wav", "/data/murakami_dataset/*.lab2"),
        cutting.objects,
        "sentences/objects",
    ),
)


class FetchError(Exception):
    pass


def fetch(data: DataSet, host: str, corpus: Path) -> None:
    """Add a data set to a corpus. It is cut elsewhere first, so a download that breaks leaves no part of it."""
    with tempfile.TemporaryDirectory() as scratch:
        source, cut, address = Path(scratch, "source"), Path(scratch, "cut"), f"{host}/{data.repository}"
        source.mkdir()
        for step in (
            ["init", "--quiet"],
            ["remote", "add", "origin", address],
            ["sparse-checkout", "set", "--no-cone", *data.files],
            ["fetch", "--quiet", "--depth=1", "--filter=blob:none", "origin", data.commit],
            ["checkout", "--quiet", data.commit],
        ):
            done = subprocess.run(["git", *step], cwd=source, capture_output=True, text=True)
            if done.returncode:
                raise FetchError(f"could not fetch {address}: {' '.join(done.stderr.split())}")
        if absent := [pattern for pattern in data.files if not any(source.glob(pattern[1:]))]:
            raise FetchError(f"{address} has no {absent[0]} at {data.commit[:7]}")
        data.cut(source, cut)
        shutil.copytree(cut, corpus, dirs_exist_ok=True)

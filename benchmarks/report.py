"""Time `wordbind report`, as a whole process, on an hour: the synthetic demo over and over, or a recording of yours."""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa

from wordbind.recordings import DEMO
from wordbind.sinks import record
from wordbind.sources import Arrays, Recording
from wordbind.sources.importers.labels import moved


def an_hour(path: Path) -> Path:
    demo = Recording(DEMO)
    sound, joints = (type(blocks[0]).join(blocks) for blocks in (list(demo.read(each)) for each in ("audio", "joints")))
    laps = np.arange(0, 3600, demo.end)
    hour = Arrays(
        audio=(np.tile((sound.values * 32768).astype(np.int16), (len(laps), 1)), int(sound.rate)),
        joints=(np.add.outer(laps, joints.times).ravel(), np.tile(joints.values, (len(laps), 1))),
    )
    hour.labels = lambda: pa.concat_tables(moved(demo.labels(), lap) for lap in laps)
    return record(hour, path).path


def cpu_seconds() -> float:
    """Of the processes that have ended so far."""
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recording", nargs="?", type=Path)
    with tempfile.TemporaryDirectory() as scratch:
        recording, page = parser.parse_args().recording or an_hour(Path(scratch, "hour")), Path(scratch, "page.html")
        for pipeline in ("grounding", "thesis-grounding"):
            seconds = []
            for _ in range(2):
                began = cpu_seconds()
                command = [sys.executable, "-m", "wordbind", "report", pipeline, recording, "--out", page]
                subprocess.run(
                    command, check=True, stdout=subprocess.DEVNULL, env=os.environ | {"OMP_NUM_THREADS": "1"}
                )
                seconds.append(cpu_seconds() - began)
            print(f"{pipeline}: {min(seconds):.1f} s of CPU, the better of two, and {page.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()

"""Judge the movements that are generated for each gesture of a corpus: `generation.py CORPUS/gestures`.

Each set in that folder holds a folder of CSV files (time, x, y, z) for each gesture. The gestures are real. Their
size, the moves from and to rest, and the joint angles that follow them are synthetic.
"""

import argparse
import time
from itertools import combinations
from pathlib import Path
from statistics import mode

import numpy as np
from dtaidistance import dtw_ndim

from wordbind.analysis import perform
from wordbind.arms import demonstrations as by_group
from wordbind.models.kinematics import Arm
from wordbind.models.planning import plan, warm_up
from wordbind.pipelines import actions
from wordbind.sources import Arrays

TAUGHT, SIZE, RATE = 6, 0.4, 100
ARM, POSTURE = Arm(), np.array([-45.0, 50, 20, 60, 0, -15, 0])
SWING = 60 * np.eye(7)[[0, 1, 3]]  # degrees of three joints for each axis of a gesture


def demonstrations(folder: Path) -> dict[str, list[np.ndarray]]:
    """Each take from rest and back, scaled so that the whole set spans 1."""
    takes = {
        kind.name: [np.loadtxt(file, delimiter=",", skiprows=1)[:, 1:] for file in sorted(kind.iterdir())]
        for kind in sorted(folder.iterdir())
    }
    points = np.vstack([path for paths in takes.values() for path in paths])
    low, high = points.min(axis=0), points.max(axis=0)
    ease = (1 - np.cos(np.linspace(0, np.pi, 80)))[:, None] / 2

    def shown(path: np.ndarray) -> np.ndarray:
        path, rest = (path - (low + high) / 2) / (high - low).max(), np.array([0, 0, -0.5])
        return np.vstack([rest + (path[0] - rest) * ease, path, path[-1] + (rest - path[-1]) * ease])

    return {kind: [shown(path) for path in paths] for kind, paths in takes.items()}


def session(stream: str, moves: list[np.ndarray]) -> Arrays:
    rows = np.vstack([np.pad(move, ((RATE, RATE), (0, 0)), "edge") for move in moves])
    rows += np.random.default_rng(0).normal(0, 0.01 if stream == "joints" else 5e-5, rows.shape)
    arm = {"side": "right", "hardware": "2"} if stream == "joints" else {}
    return Arrays(**{stream: (np.arange(len(rows)) / RATE, rows)}, **arm)


def distance(first: np.ndarray, second: np.ndarray) -> float:
    """Root mean square in millimetres, after time warping."""
    return 1000 * dtw_ndim.distance_fast(first, second) / np.sqrt(max(len(first), len(second)))


class Pupil:
    """A lexicon that was taught the first takes of each gesture, as a hand's path or as joint angles."""

    def __init__(self, stream: str, takes: dict[str, list[np.ndarray]]) -> None:
        self.stream, self.takes = stream, takes
        result = actions.run(session(stream, [paths[take] for take in range(TAUGHT) for paths in takes.values()]))
        self.model, self.lexicon = result.model, result.operators["action"].model
        self.facts = result.operators["action"].facts.source

    def recognise(self, moves: list[np.ndarray]) -> list[int | None]:
        return actions.run(session(self.stream, moves), load=self.model, frozen=True)["action"]["symbol"].to_pylist()

    def symbol(self, kind: str) -> int:
        return mode(symbol for symbol in self.recognise(self.takes[kind][:TAUGHT]) if symbol is not None)


def judge(folder: Path) -> None:
    takes = demonstrations(folder)
    hand = Pupil("hand", {kind: [SIZE * path for path in paths] for kind, paths in takes.items()})
    arm = Pupil("joints", {kind: [POSTURE + path @ SWING for path in paths] for kind, paths in takes.items()})
    others = by_group([signal for entry in arm.lexicon.entries() for signal in entry.signals()], arm.facts)
    print(folder.name)
    for kind, shown in hand.takes.items():
        path = np.column_stack(perform(hand.model, symbol := hand.symbol(kind)).columns[1:])[RATE:-RATE].copy()
        ours = np.mean([distance(path, take) for take in shown[TAUGHT:]])
        theirs = np.mean([distance(*pair) for pair in combinations(shown, 2)])
        own = hand.recognise([path]) == [symbol]
        print(f"  {kind:21} path: recognised {own}, {ours:.1f} mm from unseen takes, which are {theirs:.1f} apart")

        signals = by_group(arm.lexicon.entry(symbol := arm.symbol(kind)).signals(), arm.facts)
        began = time.process_time()
        planned = plan(ARM, signals, 50, others=others, start=arm.takes[kind][0][0])
        seconds, miss = time.process_time() - began, np.linalg.norm(ARM.palm(planned.angles) - planned.palm, axis=1)
        own = arm.recognise([planned.angles]) == [symbol]
        print(f"{'':24}plan: recognised {own}, within {1000 * miss.max():.2f} mm, ready in {1000 * seconds:.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gestures", type=Path)
    warm_up()
    for each in sorted(parser.parse_args().gestures.iterdir()):
        judge(each)

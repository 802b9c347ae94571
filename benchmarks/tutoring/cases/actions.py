"""Gestures, from rest or one after another."""

from collections.abc import Iterator

import numpy as np

from tutoring.bench import Bench
from tutoring.cases.lexicon import lexicon
from tutoring.corpus import HAND_RATE, Takes, read_motion
from tutoring.scoring import Figures, clustering_error


def actions(bench: Bench, n: int | None, size: float, joints: bool = False) -> Iterator[Figures]:
    """n gestures shown six times each, returning to rest in between: the thesis's experiment II."""
    for takes in bench.gestures(size) * 2:
        plan = bench.pick((kind, take) for kind in bench.pick(takes, n) for take in range(6))
        yield lexicon(bench, "action", takes, plan, 8, size=size, joints=joints)


def shown_and_examined(bench: Bench, takes: Takes, rest: float, shown: int = 6) -> Figures:
    lessons, exam = bench.flow(), bench.flow()
    for session, count in ((lessons, shown), (exam, shown + 2)):
        for kind, take in bench.pick((kind, take) for kind in takes for take in range(count)):
            session.show(kind, takes[kind][take], None, rest, fresh=take >= shown)
    heard, examined = bench.teach("actions", "action", lessons, exam)
    return {"first": clustering_error(lessons.truth, heard), "settled": clustering_error(exam.truth, examined)}


def no_home(bench: Bench) -> Iterator[Figures]:
    """The hand rests for two seconds wherever a gesture ends, so each approach comes from another place."""
    for takes in bench.gestures() * 2:
        yield shown_and_examined(bench, takes, rest=2.0)


def hesitant(bench: Bench) -> Iterator[Figures]:
    """Every other gesture stops somewhere in its middle, for up to a second and a half."""

    def with_pause(path: np.ndarray) -> np.ndarray:
        at = int(bench.rng.uniform(0.3, 0.7) * len(path))
        return np.insert(path, [at] * int(bench.rng.uniform(0.6, 1.5) * HAND_RATE), path[at], axis=0)

    for takes in bench.gestures():
        takes = {kind: [with_pause(p) if n % 2 else p for n, p in enumerate(paths)] for kind, paths in takes.items()}
        yield lexicon(bench, "action", takes, bench.pick((k, t) for k in takes for t in range(6)), 8)


def sketches(bench: Bench) -> Iterator[Figures]:
    """Nineteen symbols drawn in the air, from rest and back to it."""
    for person in sorted((bench.corpus / "sketches").iterdir()):
        takes = {kind.name: [read_motion(take) for take in sorted(kind.iterdir())] for kind in sorted(person.iterdir())}
        centre = np.vstack([path for paths in takes.values() for path in paths]).mean(0)
        takes = {kind: [path - centre for path in paths] for kind, paths in takes.items()}
        yield lexicon(bench, "action", takes, bench.pick((k, t) for k in takes for t in range(6)), 8, size=0.2)


def signs(bench: Bench) -> Iterator[Figures]:
    """Twenty signs of one hand, many of which differ mostly in how it is turned and how far it is closed."""
    kinds = sorted((bench.corpus / "signs/a").iterdir())
    for _ in range(2):
        takes = {kind.name: bench.pick(read_motion(take) for take in sorted(kind.iterdir())) for kind in kinds}
        yield shown_and_examined(bench, takes, rest=2.0)

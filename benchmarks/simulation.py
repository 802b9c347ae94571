"""Teach four gestures to the simulated arm, and to each URDF's, then tell it each word: `simulation.py [URDF...]`.

The telling is a live session in real time, through the guard. It fails if a hand is ever 2 cm from the path that it
was shown, leaves out any of that path, or if the session's recording replays differently.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy.spatial.distance import directed_hausdorff
from simulated_tutor import GESTURES, Tutor

from wordbind.analysis import verify
from wordbind.analysis.performance import Action
from wordbind.models.planning import plan
from wordbind.sinks import Recorder
from wordbind.sources import Recording, SimulatedArm

TOLERANCE = 0.02  # metres
SHOWINGS = 3


def judge(urdf: Path | None) -> bool:
    arm = SimulatedArm(urdf)
    tutor, kinematics = Tutor(arm), arm.kinematics
    model = tutor.teach([*GESTURES] * SHOWINGS)
    with tempfile.TemporaryDirectory() as folder:
        performed = tutor.tell(model, GESTURES, [Recorder(Path(folder, "session"))])
        verdict = verify(Recording(Path(folder, "session")))
    misses = []
    for word, poses in performed.items():
        traced = kinematics.chain.pose(poses[:, arm.physics.columns] / kinematics.si)[:, :3]
        takes = [np.array(tutor.joints[rows]) / kinematics.si for taught, rows in tutor.lessons if taught == word]
        paths = [kinematics.chain.pose(take)[:, :3] for take in takes]
        misses.append(max(directed_hausdorff(*pair)[0] for path in paths for pair in ((traced, path), (path, traced))))
    seconds = []
    for action in (Action.of(model, symbol) for symbol in range(len(GESTURES))):
        began = time.process_time()
        plan(kinematics, action.shown, action.facts.rate, others=action.others, start=arm.physics.joints)
        seconds.append(time.process_time() - began)
    name, apart = urdf.stem if urdf else "our arm", ", ".join(f"{1000 * miss:.0f}" for miss in misses)
    print(f"{name}: at most {apart} mm from any take; plans in at most {1000 * max(seconds):.0f} ms. {verdict}")
    return bool(verdict) and max(misses) < TOLERANCE


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("urdfs", nargs="*", type=Path)
    passed = [judge(urdf) for urdf in (None, *parser.parse_args().urdfs)]
    sys.exit(not all(passed))

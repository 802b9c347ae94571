"""Time forward kinematics and judge the inverse, on an iCub, our arm and each URDF: `kinematics.py [URDF...]`."""

import argparse
import time
from pathlib import Path

import numpy as np

from wordbind.arms import load_arm
from wordbind.models.kinematics import Arm
from wordbind.models.robots.inverse_kinematics import solve
from wordbind.models.robots.kinematics import Kinematics
from wordbind.models.robots.rotations import turn

HOUR, POSES, OFF = 360_000, 2000, 5.0


def judge(name: str, arm: Kinematics) -> None:
    rng, limits = np.random.default_rng(0), arm.limits
    joints = rng.uniform(*limits.T, (HOUR, len(limits)))
    began = time.process_time()
    poses = arm.chain.pose(joints)[:POSES]
    seconds = time.process_time() - began
    found = arm.chain.pose(solve(arm.chain, poses, rng.normal(joints[:POSES], OFF), limits))
    millimetres = 1000 * np.linalg.norm(found[:, :3] - poses[:, :3], axis=1)
    degrees = np.degrees(np.linalg.norm(turn(found[:, 3:], poses[:, 3:]), axis=1))
    print(
        f"{name}: an hour at 100 Hz in {seconds:.2f} s; from postures {OFF:g} degrees off, "
        f"{np.mean((millimetres < 2) & (degrees < 2)):.1%} of {POSES} poses are reached within 2 mm and 2 degrees "
        f"(at worst {millimetres.max():.2f} mm and {degrees.max():.2f} degrees)"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("urdfs", nargs="*", type=Path)
    Arm().palm([Arm().home])  # load the compiled code
    judge("iCub", Arm())
    for urdf in (None, *parser.parse_args().urdfs):
        judge(urdf.stem if urdf else "our arm", load_arm(urdf))

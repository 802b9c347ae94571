"""The iCub's joints and hardware versions, by name."""

import re

JOINTS = ("shoulder_pitch", "shoulder_roll", "shoulder_yaw", "elbow", "wrist_prosup", "wrist_pitch", "wrist_yaw")
"""The joints that move the palm, in the order of the arm's port."""
ARM_PORT = (
    *JOINTS,
    "finger_spread",
    "thumb_opposition",
    "thumb_proximal",
    "thumb_distal",
    "index_proximal",
    "index_distal",
    "middle_proximal",
    "middle_distal",
    "ring_and_little",
)
TORSO = ("torso_0", "torso_1", "torso_2")
"""In the order of the torso's port: yaw, roll, pitch before version 3, and roll, pitch, yaw from then on."""


def check_hardware(version: str | float) -> None:
    if not re.fullmatch(r"[13](\.0)?|1\.7|2(\.\d+)*", str(version)):
        raise ValueError(f"iCub hardware versions are 1, 1.7, 2, 2.x and 3, not {version!r}")

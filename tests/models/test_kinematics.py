import csv
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from wordbind.models.kinematics import Arm
from wordbind.models.robots.icub import JOINTS

ORACLE = Path(__file__).parents[3] / "shared/robot/icub_fk_oracle.csv"
VERSIONS = ["1", "1.7", "2", "2.5", "3"]
ARMS = list(product(["left", "right"], VERSIONS))


def poses(arm, n=50):
    return np.random.default_rng(0).uniform(*arm.limits.T, (n, 7))


@pytest.mark.skipif(not ORACLE.exists(), reason="the palm positions computed by iKin are not distributed with wordbind")
@pytest.mark.parametrize(("side", "version"), ARMS)
def test_palm_matches_ikin(side, version):
    with ORACLE.open() as file:
        rows = [r for r in csv.DictReader(file) if (r["source"], r["arm"], r["version"]) == ("ikin", side, version)]
    joints, torso, expected = (
        np.array([[float(row[name]) for name in names] for row in rows])
        for names in (JOINTS, ("torso_0", "torso_1", "torso_2"), ("x_m", "y_m", "z_m"))
    )
    assert len(rows) == 100
    assert np.linalg.norm(Arm(side, version).palm(joints, torso) - expected, axis=1).max() < 1e-8


@pytest.mark.parametrize(
    ("version", "palm"),
    [
        ("1", [-0.299271, 0.265199, 0.081173]),
        ("1.7", [-0.303174, 0.265688, 0.081902]),
        ("2", [-0.310548, 0.262494, 0.075984]),
        ("3", [-0.262856, 0.209964, 0.395578]),
    ],
)
def test_the_tables_give_what_they_gave_when_they_were_checked_against_ikin(version, palm):
    """No angle is zero, so every length and twist counts. The left arm is tested as the mirror of the right."""
    found = Arm("right", version).palm([[-50, 40, 25, 70, 30, -35, 15]], torso=[[12, -9, 17]])
    np.testing.assert_allclose(found, [palm], atol=1e-6)


@pytest.mark.parametrize(("side", "version"), ARMS)
def test_the_pose_matches_a_product_of_rotations(side, version):
    arm = Arm(side, version)
    joints = poses(arm)
    base = [(0, 0, 1), (0, -1, 0), (1, 0, 0)] if version == "3" else [(0, -1, 0), (0, 0, -1), (1, 0, 0)]
    frame, position = Rotation.from_matrix(base), np.zeros((len(joints), 3))
    for link, angles in zip(arm.links, [*np.zeros((3, len(joints))), *joints.T], strict=True):
        frame = frame * Rotation.from_euler("z", (angles + link.offset)[:, None], degrees=True)
        position += frame.apply([link.a, 0, link.d]) / 1000
        frame = frame * Rotation.from_euler("x", link.alpha, degrees=True)
    np.testing.assert_allclose(arm.palm(joints), position, atol=1e-12)
    assert (Rotation.from_quat(arm.chain.pose(joints)[:, 3:]) * frame.inv()).magnitude().max() < 1e-12


@pytest.mark.parametrize("version", VERSIONS)
def test_the_arms_mirror_each_other(version):
    left, right = Arm("left", version), Arm("right", version)
    np.testing.assert_allclose(left.palm(poses(left)) * [1, -1, 1], right.palm(poses(left)), atol=1e-9)


@pytest.mark.parametrize(("version", "yaw"), [("2", 0), ("3", 2)])
def test_torso_yaw_keeps_the_palm_at_its_height(version, yaw):
    arm = Arm("right", version)
    upright, turned = arm.palm(poses(arm)), arm.palm(poses(arm), np.tile(30 * np.eye(3)[yaw], (50, 1)))
    np.testing.assert_allclose(turned[:, 2], upright[:, 2], atol=1e-12)
    assert np.linalg.norm(turned - upright, axis=1).mean() > 0.05


def test_rows_are_independent_and_nan_stays_nan():
    arm = Arm()
    joints = poses(arm)
    joints[range(7), range(7)] = np.nan
    whole = arm.palm(joints)
    assert np.isnan(whole[:7]).all() and np.isfinite(whole[7:]).all()
    np.testing.assert_array_equal(np.vstack([arm.palm(row[None]) for row in joints]), whole)


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="side"):
        Arm("middle")
    with pytest.raises(ValueError, match="versions"):
        Arm("left", "4")
    with pytest.raises(ValueError, match=r"\(n, 7\)"):
        Arm().palm(np.zeros((2, 16)))
    with pytest.raises(ValueError, match="torso"):
        Arm().palm(np.zeros((2, 7)), np.zeros((3, 3)))

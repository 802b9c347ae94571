"""Kinematics from a URDF."""

from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from wordbind.models.robots.inverse_kinematics import solve
from wordbind.models.robots.urdf import reduced
from wordbind.models.robots.urdf_arm import URDFArm

ORACLES = Path(__file__).parents[3] / "shared/arms/urdf"
OURS = (files("wordbind.models.robots") / "arm.urdf").read_text()
RADIANS = [[0.3, -0.4, 1.1, 0.7, 0.9, -1.3], [-2.1, 1.2, 0.4, -2.2, -0.5, 2.4], [1.5, 0.2, 2.5, 1.9, 1.7, 0.6]]
BY_MUJOCO = [
    [0.1418189573, 0.1125390533, 0.6544566434, -0.5072510973, 0.4449290767, -0.0143505401, 0.7379217458],
    [-0.2909447639, -0.5972830923, 0.2208293256, 0.6700846266, 0.4525595752, -0.380671641, 0.4486262651],
    [-0.1071505321, 0.2136288358, 0.2428755629, 0.1465899378, 0.5930945363, 0.0582484355, -0.789529848],
]


def robot(*joints, links="abcd"):
    return "<robot name='r'>" + "".join(f"<link name='{link}'/>" for link in links) + "".join(joints) + "</robot>"


def joint(name, links, kind="continuous", inside=""):
    return f"<joint name='{name}' type='{kind}'><parent link='{links[0]}'/><child link='{links[1]}'/>{inside}</joint>"


def misses(found, expected):
    turns = Rotation.from_quat(found[:, 3:]) * Rotation.from_quat(expected[:, 3:]).inv()
    return np.linalg.norm(found[:, :3] - expected[:, :3], axis=1).max(), turns.magnitude().max()


def test_our_arm_is_where_mujoco_puts_it():
    assert max(misses(URDFArm(OURS).chain.pose(np.degrees(RADIANS)), np.array(BY_MUJOCO))) < 1e-9


@pytest.mark.skipif(not ORACLES.exists(), reason="other makers' URDFs are not distributed with wordbind")
@pytest.mark.parametrize(
    ("name", "tip"), [("panda", "panda_hand_tcp"), ("ur5", "tool0"), ("so101", "gripper_frame_link")]
)
def test_other_arms_are_where_pinocchio_puts_them(name, tip):
    arm = URDFArm(reduced((ORACLES / f"{name}.urdf").read_bytes()))
    rows = np.loadtxt(ORACLES / f"{name}_fk.csv", delimiter=",", skiprows=1)
    assert arm.tip == tip
    assert max(misses(arm.chain.pose(np.degrees(rows[:, :-7])), rows[:, -7:])) < 1e-9


def test_sliders_and_mimic_joints():
    lift = joint("lift", "ab", "prismatic", "<axis xyz='0 0 2'/><limit lower='0' upper='0.5'/>")
    turn = joint("turn", "bc", inside="<axis xyz='0 0 1'/>")
    reach = joint("reach", "cd", "prismatic", "<origin xyz='1 0 0'/><mimic joint='lift' multiplier='-2' offset='0.1'/>")
    arm = URDFArm(robot(reach, turn, lift))
    assert (arm.joints, arm.limits.tolist()) == (("lift", "turn"), [[0, 500], [-np.inf, np.inf]])
    np.testing.assert_allclose(arm.chain.pose([[200, 90]])[0, :3], [0, 0.7, 0.2], atol=1e-12)
    found = solve(arm.chain, np.array([[0, 0.7, 0.2]]), np.array([[150.0, 70]]), arm.limits)
    np.testing.assert_allclose(found, [[200, 90]], atol=0.1)


def test_the_gripper_is_whatever_the_last_joint_carries_and_was_measured():
    arm = URDFArm(OURS)
    assert (arm.joints[6:], arm.fingers, URDFArm(OURS, measured=arm.joints[:6]).fingers) == (("finger",), 1, 0)
    assert arm.closure(np.array([[0.0] * 7, [0] * 6 + [40]])).tolist() == [[1], [0]]


def test_inverse_kinematics_reaches_whole_poses():
    arm, rng = URDFArm(OURS), np.random.default_rng(0)
    joints = arm.home + 0.3 * np.diff(arm.limits)[:, 0] * rng.uniform(-1, 1, (200, 7))
    found = solve(arm.chain, poses := arm.chain.pose(joints), joints + rng.normal(0, 5, joints.shape), arm.limits)
    metres, radians = misses(arm.chain.pose(found), poses)
    assert metres < 0.002 and np.degrees(radians) < 2


def test_meshes_are_not_needed():
    mesh = "<link name='b'><visual><geometry><mesh filename='package://gone.stl'/></geometry></visual></link>"
    text = reduced(robot(mesh, joint("j", "ab"), "<transmission><joint name='j'/></transmission>", links="a"))
    assert "gone" not in text and URDFArm(text).joints == ("j",)


@pytest.mark.parametrize(
    ("urdf", "tip", "cause"),
    [
        (robot(joint("j", "ab"), joint("k", "ba")), "b", "cycle"),
        (robot(joint("j", "ac"), joint("k", "bc")), "c", "two parents"),
        (
            robot(joint("j", "ab", inside="<mimic joint='k'/>"), joint("k", "bc", inside="<mimic joint='j'/>")),
            "c",
            "cycle",
        ),
        (robot(joint("j", "ab", inside="<mimic joint='k'/>")), "b", "mimics 'k'"),
        ("<!DOCTYPE r [<!ENTITY a 'aaaa'><!ENTITY b '&a;&a;&a;'>]><robot name='&b;'/>", "a", "entities"),
        (robot(joint("j", "ab")), "hand", "no link 'hand'.*b, c, d"),
        (robot(joint("j", "ab"), joint("k", "ac")), None, "--tip"),
        (robot(joint("j", "ab", "floating")), "b", "floating"),
        (robot(joint("j", "ab", "fixed")), "b", "no joint"),
        (robot(joint("j", "ax")), "a", "none of its links"),
        (robot(joint("j", "ab", inside="<origin xyz='0 nan 0'/>")), "b", "3 number"),
        (robot(joint("j", "ab", inside="<axis xyz='0 0 0'/>")), "b", "no axis"),
        ("<robot xmlns:xacro='urn:xacro'><xacro:include/></robot>", "a", "expand"),
        (OURS[:900], "tool", "not XML"),
    ],
)
def test_what_is_wrong_is_named(urdf, tip, cause):
    with pytest.raises(ValueError, match=cause):
        URDFArm(urdf, tip)

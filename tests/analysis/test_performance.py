"""Actions with a wrist and a gripper, on an iCub, on an arm with a URDF and by the hand alone."""

from importlib.resources import files

import numpy as np
import pytest
import synthetic
from scipy.spatial.transform import Rotation

from wordbind import Input, Pipeline, WordbindError
from wordbind.analysis import perform
from wordbind.analysis.performance import Action
from wordbind.arms import described, kinematics_of, unused
from wordbind.conformance import check
from wordbind.models.kinematics import Arm
from wordbind.models.motion.generation import UnsafeError
from wordbind.models.planning import plan
from wordbind.models.robots.icub import ARM_PORT, JOINTS
from wordbind.models.robots.urdf_arm import URDFArm
from wordbind.operators import ICubKinematics, URDFKinematics
from wordbind.pipelines import actions
from wordbind.sources import Arrays

URDF = (files("wordbind.models.robots") / "arm.urdf").read_text()
OURS = URDFArm(URDF)
TIMES, PATH = synthetic.path([(1.5 + 4 * take, 0) for take in range(3)], 14)
OUT = (PATH - synthetic.REST)[:, :1] / 0.24  # from 0 at rest to 1 at the far side of each loop


def values(table):
    return np.column_stack(table.columns[1:])


def with_urdf(joints, urdf=URDF):
    """In radians and metres, in another order than the URDF's, and beside a joint that is none of its."""
    columns = dict(zip(OURS.joints[::-1], (joints * OURS.si).T[::-1], strict=True)) | {"wheel": TIMES}
    source = Arrays(joints=(TIMES, columns), units={"joints": "rad"})
    source.facts["joints"] = described(source.facts["joints"], urdf)
    return source


def test_an_arm_with_a_urdf_performs_in_its_own_names_and_units():
    joints = OURS.home + OUT * [40, 20, -30, 0, 10, 50, -18]
    model = actions.run(source := with_urdf(joints)).model
    assert unused(source.facts["joints"]) == ["wheel"]
    table = perform(model, 0, joints=True, start=(joints[0] + 1) * OURS.si)
    assert table.column_names == ["time", *OURS.joints]
    performed = values(table) / OURS.si
    np.testing.assert_allclose(performed[0], joints[0] + 1, atol=1e-3)
    np.testing.assert_allclose(performed[performed[:, 0].argmax()], joints[0] + [40, 20, -30, 0, 10, 50, -18], atol=3)
    assert perform(model, 0).column_names == ["time", "x", "y", "z", "qx", "qy", "qz", "qw", "gripper"]


def test_takes_of_a_smaller_arm_with_the_same_joints_do_not_move_a_larger_one():
    small = actions.run(with_urdf(OURS.home + OUT * [40, 20, -30, 0, 10, 50, 0])).model
    longer = URDF.replace('xyz="0 0 0.3"/><axis', 'xyz="0 0 0.4"/><axis')
    action = Action.of(actions.run(with_urdf(OURS.home + 0 * OUT, longer), load=small).model, 0)
    with pytest.raises(UnsafeError, match="without the joints"):
        plan(kinematics_of(action.facts), action.shown, action.facts.rate)


def test_a_model_that_saw_no_movement_says_so():
    with pytest.raises(WordbindError, match="no movement yet"):
        perform(actions.run(with_urdf(OURS.home + 0 * OUT)).model, 0)


def test_joints_that_do_not_fit_the_urdf_are_named():
    facts = Arrays(joints=(TIMES, dict.fromkeys(["knee", *OURS.joints[1:]], TIMES)), units={"joints": "rad"}).facts
    with pytest.raises(WordbindError, match=r"no joint knee.*moved by shoulder_pan"):
        described(facts["joints"], URDF)


def test_conformance():
    spinning = OURS.home + OUT * [0, 0, 0, 0, 0, 300, 0]
    spinning[::37] = np.nan
    source = with_urdf((spinning + 180) % 360 - 180)
    source.facts["joints"] = described(
        source.facts["joints"], URDF.replace('roll" type="revolute', 'roll" type="continuous')
    )
    pipeline = Pipeline(Input("joints") | URDFKinematics(name="pose"))
    check(pipeline, source)
    np.testing.assert_allclose(pipeline.run(source)["pose"]["wrist_roll"], spinning[:, 5], atol=1e-9)
    fingers = Arrays(joints=(TIMES, Arm(with_fingers=True).home + 20 * OUT), hardware="2", side="right")
    check(Pipeline(Input("joints") | ICubKinematics()), fingers)


@pytest.mark.parametrize("stream", ["joints", "hand"])
def test_two_gestures_with_one_path_are_each_performed_with_their_own_wrist(stream):
    times, path = synthetic.path([(1.5 + 4 * take, 0) for take in range(8)], 33)
    second, joints = times // 4 % 2 == 1, synthetic.angles(path)
    joints[:, 4] = np.where(second, 40, -40) * (path - synthetic.REST)[:, 0] / 0.24
    shown = Arm().chain.pose(joints)
    shown[:, :3] = Arm().palm(synthetic.angles(path)) if stream == "hand" else shown[:, :3]
    shown[:, 3:] *= np.random.default_rng(0).choice([-1, 1], (len(shown), 1))
    rows = {"joints": (times, joints), "hardware": "2"} if stream == "joints" else {"hand": (times, shown)}
    result = actions.run(Arrays(**rows, side="right"))
    symbols = actions.run(Arrays(**rows, side="right"), load=result.model, frozen=True)["action"]["symbol"].to_pylist()
    assert synthetic.same_grouping(symbols, [0, 1] * 4)
    for symbol, own in zip(symbols, (shown[~second], shown[second]), strict=False):
        planned = Arm().chain.pose(values(perform(result.model, symbol, joints=True, arm=Arm())))
        for poses in (values(perform(result.model, symbol)), planned):
            nearest = np.linalg.norm(poses[:, None, :3] - own[:, :3], axis=2).argmin(axis=1)
            turns = Rotation.from_quat(poses[:, 3:]) * Rotation.from_quat(own[nearest, 3:]).inv()
            assert np.degrees(turns.magnitude()).max() < 5


@pytest.mark.parametrize(("units", "size"), [("rad", 1), ("deg", 60), ("", 1), ("", 1500)])
def test_an_arm_without_kinematics_performs_in_its_own_names_and_units(units, size):
    joints = size * (1 + OUT * [1, -0.5, 0.2])
    source = Arrays(joints=(TIMES, dict(zip("abc", joints.T, strict=True))), units={"joints": units})
    table = perform(actions.run(source).model, 0, start=1.01 * joints[0])
    assert table.column_names == ["time", "a", "b", "c"]
    performed = values(table)
    np.testing.assert_allclose(performed[[0, performed[:, 0].argmax()]] / size, [[1.01] * 3, [2, 0.5, 1.2]], atol=0.06)
    assert table["time"][-1].as_py() < 8


@pytest.mark.parametrize(("bend", "columns"), [(0, JOINTS), (60, ARM_PORT)])
def test_an_icubs_fingers_are_given_once_a_lesson_has_used_them(bend, columns):
    joints = np.hstack([synthetic.angles(PATH), 10 + bend * OUT * np.ones(9)])
    table = perform(actions.run(Arrays(joints=(TIMES, joints), hardware="2", side="right")).model, 0, joints=True)
    assert table.column_names == ["time", *columns]
    assert not bend or values(table)[:, -1].max() == pytest.approx(10 + bend, abs=3)

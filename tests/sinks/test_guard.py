"""The safety rules, on a pretend arm with two hinges and a finger."""

import numpy as np
import pytest
from pretend import Clock, PretendArm

from wordbind.models.kinematics import Arm
from wordbind.models.motion.generation import UnsafeError
from wordbind.models.planning import Caps
from wordbind.models.robots.kinematics import JointSpace
from wordbind.sinks.arm.guard import Guard

SWELL = (1 - np.cos(np.linspace(0, np.pi, 200)))[:, None] / 2
PATH = SWELL * [40, -20, 30]


class Small(JointSpace):
    fingers = 1


@pytest.fixture
def arm(monkeypatch):
    monkeypatch.setattr("wordbind.sinks.arm.guard.time", clock := Clock())
    return PretendArm([0, 0, 0], clock)


def guard(arm, objection=lambda: None):
    return Guard(arm, Small(("hip", "knee", "finger")), Caps(), objection)


def midway(arm, act):
    arm.meanwhile = lambda: len(arm.sent) == 100 and act()


def test_it_follows_in_time_and_shows_little_of_what_is_ahead(arm):
    guard(arm).follow(PATH)
    np.testing.assert_array_equal([ahead[0] for ahead in arm.sent[:200]], PATH)
    assert arm.clock.now >= 2
    assert max(map(len, arm.sent)) <= 20
    assert arm.states == ["stiff", "driven", "stiff"]


@pytest.mark.parametrize(
    ("path", "refusal"),
    [
        (PATH[::4], "too fast"),
        (np.repeat(SWELL, 3, axis=1) * [0, 171, 0], "knee would be outside its limits"),
        (np.where(SWELL > 0.5, np.nan, PATH), "outside its limits"),
        (PATH + 1, "the arm is being moved"),
    ],
)
def test_a_bad_path_leaves_the_arm_untouched(arm, path, refusal):
    with pytest.raises(UnsafeError, match=refusal):
        guard(arm).follow(path)
    assert arm.states == ["stiff"]


def test_the_kinematics_are_asked_about_every_pose(arm):
    start, there = np.array([-30, 100, 60, 45, 0, 0, 0]), np.array([-30, 140, 80, 45, 0, 0, 0])
    way = start + SWELL * (there - start)
    arm = PretendArm(start, arm.clock)
    with pytest.raises(UnsafeError, match="tendon"):
        Guard(arm, Arm(), Caps(), lambda: None).follow(np.vstack([way, way[::-1]]))
    assert not arm.sent


def test_it_waits_for_stillness_but_not_of_the_fingers(arm):
    def stir(joint):
        arm.positions[joint] += 0.1

    assert guard(arm, lambda: stir(2)).wait_until_still(1)[2] > 5
    with pytest.raises(UnsafeError, match=r"being moved \(knee"):
        guard(arm, lambda: stir(1)).wait_until_still(1)


@pytest.mark.parametrize(("wall", "reason"), [(15, "something is holding the arm"), (35, "from the end of its path")])
def test_against_an_obstacle_the_last_command_is_where_the_arm_is(arm, wall, reason):
    arm.wall[0] = wall
    with pytest.raises(UnsafeError, match=reason):
        guard(arm).follow(PATH)
    assert arm.sent[-2][0, 0] > wall + 4
    assert arm.sent[-1].tolist() == [[wall, *arm.positions[1:]]]
    assert arm.states[-1] == "stiff"


@pytest.mark.parametrize("reason", ["a key", "a fault", "cannot keep up"])
def test_it_stops_before_the_next_command(arm, reason):
    objections = []
    acts = {"a key": lambda: objections.append(reason), "a fault": lambda: setattr(arm, "trouble", reason)}
    midway(arm, acts.get(reason, lambda: objections.append(None)))
    with pytest.raises(UnsafeError, match=reason):
        guard(arm, lambda: objections and (objections.pop() or arm.clock.sleep(0.3))).follow(PATH)
    assert (len(arm.sent), arm.sent[-1].tolist()) == (101, [PATH[99].tolist()])


@pytest.mark.parametrize("reason", ["stale", "no valid encoder reading"])
def test_a_bad_reading_stops_it_and_is_never_commanded(arm, reason):
    acts = {"stale": lambda: setattr(arm, "frozen_at", arm.clock.now)}
    midway(arm, acts.get(reason, lambda: arm.positions.fill(np.nan)))
    with pytest.raises(UnsafeError, match=reason):
        guard(arm).follow(PATH)
    assert len(arm.sent) <= 122
    assert len(arm.sent[-1]) > 1


def test_a_stop_does_not_let_a_drooping_arm_down(arm):
    arm.meanwhile = lambda: arm.positions.__isub__(1)
    with pytest.raises(UnsafeError, match="a key"):
        guard(arm, lambda: len(arm.sent) == 100 and "a key").follow(PATH)
    assert len(arm.sent) <= 102


def test_fingers_close_on_an_object_without_crushing_it(arm):
    arm.wall[2] = 8
    guard(arm).follow(PATH)
    assert max(ahead[:, 2].max() for ahead in arm.sent) == 18


def test_an_unused_gripper_is_left_alone(arm):
    guard(arm).follow(PATH * [1, 1, 0])
    assert {ahead.shape[1] for ahead in arm.sent} == {2}

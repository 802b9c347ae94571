"""The safety rules under physics: a simulated arm with weight, an obstacle, and a person who holds it."""

from pathlib import Path

import numpy as np
import pytest

from wordbind import Input, Live, Pipeline, WordbindError
from wordbind.arms import load_arm
from wordbind.models.motion.generation import RATE, UnsafeError
from wordbind.models.motion.trajectory import Trajectory
from wordbind.models.planning import Caps, plan
from wordbind.sinks import Compliant
from wordbind.sinks.arm.guard import Guard
from wordbind.sources import SimulatedArm

pytest.importorskip("mujoco", reason="needs the extra 'sim'")

OTHERS = sorted((Path(__file__).parents[3] / "shared/arms/urdf").glob("*.urdf"))  # not distributed with wordbind
SWELL = (1 - np.cos(np.linspace(0, np.pi, 150)))[:, None] / 2


class Clock:
    """Stands in for the guard's `time`. The simulation advances while the guard sleeps, and `meanwhile` is called."""

    def __init__(self, arm):
        self.arm, self.now, self.hands, self.forces, self.meanwhile = arm, 0.0, [], [], lambda: None
        self.sleep(0.1)

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds
        while self.arm.physics.data.time < self.now - 1e-9:
            self.arm.advance()
            self.hands.append(self.arm.physics.hand)
            self.forces.append(self.arm.physics.force)
            self.meanwhile()


@pytest.fixture(params=[None, *OTHERS], ids=lambda path: path.stem if path else "ours")
def arm(request):
    return SimulatedArm(request.param)


@pytest.fixture
def clock(arm, monkeypatch):
    monkeypatch.setattr("wordbind.sinks.arm.guard.time", clock := Clock(arm))
    return clock


def guard(arm, objection=lambda: None):
    return Guard(arm, arm.kinematics, Caps(), objection)


def sweep(arm, degrees=50):
    """Round the base, as fast as the caps allow."""
    return arm.physics.joints + SWELL * degrees * np.eye(len(arm.kinematics.joints))[0]


def hands(arm, joints):
    return arm.kinematics.chain.pose(joints)[:, :3]


def test_it_follows_a_path_at_the_caps_and_stays_at_its_end(arm, clock):
    guard(arm).follow(path := sweep(arm))
    clock.sleep(1)
    assert np.linalg.norm(np.array(clock.hands)[:, None] - hands(arm, path), axis=2).min(axis=1).max() < 0.01
    np.testing.assert_allclose(arm.physics.joints, path[-1], atol=0.1)


@pytest.mark.parametrize("row", [60, 110, 140])
def test_after_it_meets_an_obstacle_it_stops_and_ceases_to_press(arm, clock, row):
    """Late in the path, the servos never get far enough behind to tell, and only the path's end does."""
    places = hands(arm, path := sweep(arm))
    heading = places[row] - places[row - 1]
    arm.physics.obstruct(places[row] + 0.03 * heading / np.linalg.norm(heading))
    stopped, command = [], arm.command

    def note_a_stop(ahead):
        if (ahead[0] == arm.reading().positions).all() and max(clock.forces) > 0:
            stopped.append(len(clock.forces))
        command(ahead)

    arm.command = note_a_stop
    with pytest.raises(UnsafeError, match=r"holding the arm|kept the arm"):
        guard(arm).follow(path)
    clock.sleep(1)
    assert max(clock.forces) > 20 and max(clock.forces[stopped[0] + RATE // 2 :]) < 5


def test_a_person_who_takes_hold_stops_it(arm, clock):
    path, began = sweep(arm), clock.now

    def grab():
        if clock.now - began > 0.4 and arm.physics.held_at is None:
            arm.hold(arm.physics.hand)

    clock.meanwhile, arm.physics.strength = grab, 400  # a UR5 would drag anyone weaker along
    with pytest.raises(UnsafeError, match="holding the arm"):
        guard(arm).follow(path)
    clock.sleep(1)
    assert np.linalg.norm(arm.physics.hand - arm.physics.held_at) < 0.02


def test_it_does_not_start_while_it_is_being_guided(arm, clock):
    arm.hold(arm.physics.hand + np.array([0, 0.05, 0]))
    with pytest.raises(UnsafeError, match="being moved"):
        guard(arm).wait_until_still(1)


def test_a_key_halts_it_at_full_speed_within_a_few_degrees(arm, clock):
    path, began = sweep(arm), clock.now
    with pytest.raises(UnsafeError, match="key"):
        guard(arm, lambda: "a key" if clock.now - began > 0.75 else None).follow(path)
    clock.sleep(0.2)
    stopped = arm.physics.joints
    clock.sleep(1)
    assert stopped[0] < path[75, 0] + 1 and np.abs(arm.physics.joints - stopped).max() < 0.5


@pytest.mark.parametrize("arm", [None], indirect=True)
def test_the_gripper_closes_as_it_was_shown(arm, clock):
    arm.grip(closed=True)
    shown = np.array([arm.advance() for _ in range(RATE)]) / arm.kinematics.si
    arm.grip(closed=False)
    clock.sleep(2)
    watching = guard(arm)
    start = watching.wait_until_still(0.2)
    watching.follow(plan(arm.kinematics, [Trajectory.traced(arm.kinematics, shown)], RATE, start=start).angles)
    clock.sleep(1)
    assert (start[-1], arm.physics.joints[-1]) == pytest.approx((40, 0), abs=1)


def test_an_arm_whose_weight_is_not_compensated_is_made_stiff_again():
    arm = SimulatedArm()
    arm.physics.stop_compensating()
    height = arm.physics.hand[2]
    with pytest.raises(WordbindError, match="sagged"):
        Pipeline(Input("joints")).run(Live({"joints": arm}, seconds=1), sinks=[Compliant(arm, tell=str)])
    for _ in range(RATE):
        arm.advance()
    assert arm.physics.hand[2] > height - 0.15


def test_a_plan_in_which_the_arm_hits_itself_is_refused():
    arm = load_arm()
    out = arm.home + SWELL * ([0, 40, 160, 0, 60, 0, 20] - arm.home)
    with pytest.raises(UnsafeError, match=r"hit itself, (base|turret) against"):
        plan(arm, [Trajectory.traced(arm, out)], 50)
    assert plan(arm, [Trajectory.traced(arm, out[:60])], 50).seconds > 1


def test_a_collision_mesh_is_kept_as_its_hull_and_the_file_may_go(tmp_path):
    corners = [(x, y, z) for x in (-100, 100) for y in (-100, 100) for z in (0, 50)]
    faces = ["1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4"]
    (mesh := tmp_path / "box.obj").write_text(
        "\n".join([*("v {} {} {}".format(*c) for c in corners), *("f " + f for f in faces)])
    )
    shape = (
        '<origin xyz="0.4 0 0"/><geometry><mesh filename="package://table/box.obj" scale=".001 .001 .001"/></geometry>'
    )
    urdf = load_arm().urdf.replace('<link name="base">', f'<link name="base"><collision>{shape}</collision>')
    (tmp_path / "arm.urdf").write_text(urdf)
    arm = load_arm(tmp_path / "arm.urdf")
    mesh.unlink()
    down = np.array([[0, 45, 90, 0, 45, 0, 20.0]])
    assert "base against" in arm.objection(down)
    assert load_arm().objection(down) is None and arm.objection(down + 90 * np.eye(7)[0]) is None

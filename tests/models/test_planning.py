"""From demonstrations to commands: generation, inverse kinematics and the rules that a plan keeps."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
import synthetic
from scipy.spatial.transform import Rotation

from wordbind.models.kinematics import Arm
from wordbind.models.motion.generation import RATE, UnsafeError, generate, strays
from wordbind.models.motion.trajectory import Trajectory
from wordbind.models.planning import Caps, check, plan
from wordbind.models.robots.inverse_kinematics import solve
from wordbind.models.robots.kinematics import JointSpace

ARM = Arm()


def shown(kind, seed=0):
    return Trajectory.traced(
        ARM, synthetic.angles(synthetic.REST + synthetic.gesture(kind, np.random.default_rng(seed), 50))
    )


def keeps_the_tendons(angles):
    a, b, c = angles[:, :3].T
    return (a - b >= -202.9) & (a - b - c >= -214.4) & (a - b - c <= 65.8) & (b + c >= -66.6) & (b + c <= 213.3)


def test_the_mean_is_nearer_the_intended_path_than_a_take_is():
    bump = np.sin(np.linspace(0, np.pi, len(truth := shown(0).position)))[:, None] * [0, 0, 0.015]
    takes = [Trajectory.of(position=truth + bump), Trajectory.of(position=truth - bump)]
    paths = [each.position for each in (generate(takes, 50), *takes)]
    off = [np.linalg.norm(truth[:, None] - path, axis=2).min(axis=1).mean() for path in paths]
    assert off[0] < min(off[1:]) / 2


def test_a_pose_is_held_and_left_by_the_way_it_was_reached():
    half = shown(0)[:35]
    path = generate([half], 50).joints
    np.testing.assert_array_equal(path, path[::-1])
    np.testing.assert_allclose(path[len(path) // 2], half.joints[-1], atol=0.5)


def test_inverse_kinematics_keeps_the_posture_and_the_limits():
    postures = shown(1).joints
    palms, limits = ARM.palm(postures) + np.array([0.01, 0, -0.01]), ARM.limits
    limits[1, 1] = 58
    angles = solve(ARM.chain, palms, postures, limits)
    assert np.linalg.norm(ARM.palm(angles) - palms, axis=1).max() < 1e-4
    assert angles[:, 1].max() == 58
    turned = postures + np.array([0, 0, 15, 0, 30, 0, 0])
    kept = solve(ARM.chain, ARM.palm(turned) + 0.002, turned, ARM.limits)
    assert np.abs(kept - turned).max() < 2


def test_what_is_unreachable_or_was_never_shown_is_refused():
    with pytest.raises(UnsafeError, match="cannot reach"):
        plan(ARM, [Trajectory.of(position=shown(0).position + np.array([-0.5, 0, 0]))], 50, by_hand=True)
    far = shown(0).joints[0] + [0, 30, 0, 0, 0, 0, 0]
    with pytest.raises(UnsafeError, match="from wherever it was shown"):
        plan(ARM, [shown(0)], 50, start=far)
    way = Trajectory.traced(ARM, np.linspace(shown(0).joints[0], far))
    assert plan(ARM, [shown(0)], 50, start=far, others=[way]).angles[0] == pytest.approx(far)


def test_the_arm_moves_by_the_takes_that_have_joints_and_not_without_them():
    by_hand = shown(0, seed=1).only("position")
    with pytest.raises(UnsafeError, match="without the joints"):
        plan(ARM, [by_hand], 50)
    np.testing.assert_array_equal(plan(ARM, [by_hand, shown(0)], 50).angles, plan(ARM, [shown(0)], 50).angles)


@pytest.mark.parametrize("shoulder", [(-90, 120, -20), (-80, 80, 70), (-5, 150, 70)])
def test_no_plan_passes_through_a_pose_that_breaks_the_shoulders_tendons(shoulder):
    rest = shown(0).joints[0]
    out = np.linspace(rest, [*shoulder, *rest[3:]], 80)
    there_and_back = np.vstack([out, out[::-1]])
    assert not keeps_the_tendons(out).all()
    with pytest.raises(UnsafeError, match="tendons"):
        plan(ARM, [Trajectory.traced(ARM, there_and_back)], 50, start=rest)
    with pytest.raises(UnsafeError, match="tendons"):
        check(ARM, out[-1:], ARM.limits, Caps())
    assert Arm(version="3").objection(out) is None


def test_a_stored_angle_that_wraps_is_averaged_as_an_angle():
    takes = [shown(0, seed) for seed in range(3)]
    takes = [Trajectory.traced(ARM, take.joints + (seed - 1) * np.eye(7)[4]) for seed, take in enumerate(takes)]
    wrapped = [replace(take, joints=take.joints % 360) for take in takes]
    np.testing.assert_allclose(plan(ARM, wrapped, 50).angles, plan(ARM, takes, 50).angles, atol=1e-3)


def random_plan(rng, fault):
    """Short and ragged takes, one number of which is off by `fault`, under random caps and narrowed limits."""
    kind, caps = rng.integers(4), Caps(rng.uniform(10, 200), rng.uniform(20, 2000))
    takes = [
        shown(kind, rng.integers(999))[: rng.integers(4, 200) : rng.integers(1, 4)] for _ in range(rng.integers(1, 4))
    ]
    start, limits = takes[-1].joints[0] + rng.normal(0, 1, 7), ARM.limits + rng.uniform(0, 8, (7, 2)) * [1, -1]
    takes = [take.only("position") for take in takes] if rng.random() < 0.25 else takes
    part = takes[0].joints if takes[0].joints.size else takes[0].position
    part[rng.integers(len(part)), rng.integers(part.shape[1])] += fault
    angles = plan(ARM, takes, 50, start=start, limits=limits, caps=caps, by_hand=True).angles
    return np.vstack([start, angles, angles[-1]]), limits, caps


@pytest.mark.parametrize(("fault", "fewest"), [(0, 12), (0.5, 8), (5, 8), (200, 0), (np.nan, 0), (np.inf, 0)])
def test_no_model_gives_a_command_outside_the_limits_and_caps_and_most_sound_ones_give_a_plan(fault, fewest):
    rng, planned = np.random.default_rng(0), 0
    for _ in range(16):
        try:
            angles, limits, caps = random_plan(rng, fault)
        except UnsafeError:
            continue
        planned += 1
        assert ((limits[:, 0] <= angles) & (angles <= limits[:, 1])).all() and keeps_the_tendons(angles).all()
        assert np.abs(np.diff(angles, axis=0)).max() * RATE <= caps.speed + 1e-6
        assert np.abs(np.diff(angles, 2, axis=0)).max() * RATE**2 <= caps.acceleration + 1e-6
    assert planned >= fewest


def test_from_elsewhere_it_goes_round_by_where_it_has_been():
    rest = shown(0).joints[0]
    corners = rest + np.array([[0, 0, 0, 0], [30, 0, 0, -30], [30, 45, 0, -30], [-10, 45, 0, 0]]) @ np.eye(4, 7)
    detour = Trajectory.traced(ARM, np.vstack([np.linspace(*leg) for leg in pairwise(corners)]))
    assert strays(Trajectory.traced(ARM, np.linspace(corners[-1], rest)), [shown(0), detour])
    planned = plan(ARM, [shown(0)], 50, start=corners[-1], others=[detour])
    np.testing.assert_allclose(planned.angles[[0, -1]], [corners[-1], rest], atol=0.1)
    visited = np.vstack([shown(0).position, detour.position])
    assert np.linalg.norm(ARM.palm(planned.angles)[:, None] - visited, axis=2).min(axis=1).max() < 0.041
    with pytest.raises(UnsafeError, match="guide it nearer"):
        plan(ARM, [shown(0)], 50, start=corners[-1], others=[detour[-40:]])


def test_orientations_are_averaged_as_rotations_whatever_their_sign():
    """The two takes lie either side of a half turn, where the mean of their numbers would be no turn at all."""
    position = shown(0).position
    turns = [Rotation.from_euler("z", [[angle]] * len(position), degrees=True) for angle in (170, -170)]
    signs = np.random.default_rng(0).choice([-1, 1], (len(position), 1))
    takes = [Trajectory.of(position=position, orientation=signs * turn.as_quat()) for turn in turns]
    np.testing.assert_allclose(np.abs(generate(takes, 50).orientation[:, 2]), 1, atol=1e-9)


def test_a_turn_that_the_limits_forbid_is_refused():
    joints = shown(0).joints + np.sin(np.linspace(0, np.pi, len(shown(0))))[:, None] * 45 * np.eye(7)[4]
    limits = ARM.limits
    limits[[2, 4, 5, 6]] = [[14, 16], [-5, 5], [-12, -8], [-2, 2]]
    with pytest.raises(UnsafeError, match="cannot turn as shown"):
        plan(ARM, [Trajectory.traced(ARM, joints)], 50, limits=limits)


def test_a_grasp_is_made_and_not_undone_and_a_gripper_that_was_never_used_keeps_what_it_holds():
    arm, reach = Arm(with_fingers=True), shown(0).joints[:35]
    start = np.append(reach[0], [9.0, 20, 30, 30, 30, 30, 30, 30, -2])
    fingers = np.linspace(np.full(9, 10.0), np.full(9, 55.0), len(reach))
    grasp, wave = (Trajectory.traced(arm, np.hstack([reach, each])) for each in (fingers, 0 * fingers + 10))
    np.testing.assert_allclose(plan(arm, [grasp], 50, start=start).angles[-1], grasp.joints[-1], atol=0.5)
    assert (plan(arm, [wave], 50, start=start).angles[:, 7:] == start[7:]).all()
    np.testing.assert_allclose(plan(arm, [wave], 50, start=start, others=[grasp]).angles[-1, 7:], 10)


def test_an_arm_without_kinematics_is_planned_in_joint_space_under_the_same_rules():
    arm, take = JointSpace(("a", "b")), Trajectory.of(joints=shown(0).joints[:, :2])
    angles = plan(arm, [take], 50, start=take.joints[0] + 2).angles
    assert np.abs(angles[:, None] - take.joints).max(axis=2).min(axis=0).max() < 1.5
    with pytest.raises(UnsafeError, match="guide it nearer"):
        plan(arm, [take], 50, start=take.joints[0] - 30)
    with pytest.raises(UnsafeError, match="b would be outside its limits"):
        plan(arm, [take], 50, limits=np.array([[-90.0, 90], [45, 55]]))


def reaching(*origins):
    """Takes of one loop, each after a straight reach from its own place."""
    ease = (1 - np.cos(np.linspace(0, np.pi, 30)))[:, None] / 2
    loops = [shown(0, seed).joints for seed in range(len(origins))]
    ways = [loop[0] + (1 - ease) * np.append(origin, [0] * 3) for loop, origin in zip(loops, origins, strict=True)]
    return [Trajectory.traced(ARM, np.vstack(parts)) for parts in zip(ways, loops, strict=True)]


def test_the_reaches_from_anywhere_are_no_part_of_the_gesture_but_are_ways_to_it():
    takes = reaching((-30, 0, 0, 0), (0, 0, 0, 0), (0, -25, 0, 20), (25, 0, 0, -25))
    path = generate(takes, 50).position
    assert np.linalg.norm(path[:, None] - shown(0).position, axis=2).min(axis=1).max() < 0.01
    for take in takes:
        angles = plan(ARM, takes, 50, start=take.joints[0]).angles
        np.testing.assert_allclose(angles[[0, -1]], [take.joints[0], shown(0).joints[-1]], atol=1)


def test_a_reach_that_every_take_makes_from_about_one_place_is_the_gestures_own():
    takes = reaching((-40, 0, 0, 0), (-40, 9, 0, 0), (-48, -4, 0, 0))
    assert np.linalg.norm(generate(takes, 50).position[0] - takes[0].position[0]) < 0.03

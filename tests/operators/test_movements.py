"""Gestures as people show them: from anywhere, with hesitations, with wrist and gripper. All are synthetic."""

from itertools import pairwise

import numpy as np
import pytest
import synthetic
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation
from synthetic import RATE, REST, same_grouping

from wordbind import pipelines
from wordbind.conformance import check
from wordbind.models.motion.pose import axes
from wordbind.sources import Arrays

DOWN = Rotation.from_rotvec([np.pi, 0, 0])  # where a quaternion's w changes sign
PLAN = [0, 1, 2, 1, 0, 2, 2, 0, 1]


def laid_out(moves, rest=2.2):
    """Times and rows at 100 Hz, holding still between the moves."""
    held = [np.repeat(move[-1:], round(100 * rest), axis=0) for move in moves]
    rows = np.vstack(
        [np.repeat(moves[0][:1], 150, axis=0), *(x for pair in zip(moves, held, strict=True) for x in pair)]
    )
    return np.arange(len(rows)) / 100, np.random.default_rng(0).normal(rows, 1e-4)


def posed(moves):
    """Moves of position, rotation vector and gripper, as a hand whose quaternions have random signs."""
    times, rows = laid_out(moves)
    signs = np.random.default_rng(0).choice([-1, 1], (len(rows), 1))
    return times, np.hstack([rows[:, :3], signs * (Rotation.from_rotvec(rows[:, 3:6]) * DOWN).as_quat(), rows[:, 6:]])


def gestures(plan):
    rng = np.random.default_rng(0)
    return [REST + synthetic.gesture(kind, rng) for kind in plan]


def bump(move, *heights):
    return np.sin(np.linspace(0, np.pi, len(move)))[:, None] ** 2 * heights


def symbols(**inputs):
    return pipelines.actions.run(Arrays(**inputs))["action"]["symbol"].to_pylist()


def test_the_approach_is_no_part_of_a_gesture():
    places = REST + np.array([[0, 0, 0], [0.2, 0.1, 0], [-0.1, 0, 0.25]])
    moves = [move[: 3 * len(move) // 4] - REST + places[k] for move, k in zip(gestures(PLAN), PLAN, strict=True)]
    shown = [moves[0], *(np.vstack([synthetic.reach(a[-1], b[0]), b]) for a, b in pairwise(moves))]
    assert symbols(hand=laid_out(shown)) == PLAN


def test_a_first_stroke_is_not_taken_for_an_approach_once_the_gesture_is_known():
    corners = REST + np.array([[0, 0, 0], [0.2, 0, 0], [0.1, 0.15, 0], [0.1, 0.15, 0.2]])
    back, *strokes = (synthetic.reach(a, b) for a, b in pairwise(corners[[3, 0, 1, 2, 3]]))
    triangle = np.vstack([*strokes[:2], synthetic.reach(corners[2], corners[0])])
    moves = [np.vstack([back, triangle]), np.vstack(strokes), np.vstack([back, triangle]), triangle]
    assert symbols(hand=laid_out(moves)) == [0, 1, 0, 0]


def test_a_hesitation_cuts_nothing_and_a_short_pause_back_at_the_start_does():
    moves = [np.insert(move, [70] * 150, move[70], axis=0) if n % 2 else move for n, move in enumerate(gestures(PLAN))]
    events = pipelines.actions.run(Arrays(hand=laid_out(moves, rest=0.4)))["action"].to_pylist()
    assert [event["symbol"] for event in events] == PLAN
    assert max(event["decided"] - event["end"] for event in events) < 1


@pytest.mark.parametrize("gripper", [0.04, 1, 100])
def test_twists_and_grasps_are_gestures(gripper):
    changes = [(1, 0, 0, 0), (0, 0, -1, 0), (0, 0, 0, gripper)]
    moves = [
        np.hstack([0 * move + REST, bump(move, *changes[k])]) for move, k in zip(gestures(PLAN), PLAN, strict=True)
    ]
    times, hand = posed(moves)
    hand[:, -1] = np.round(hand[:, -1] / gripper, 2) * gripper
    assert symbols(hand=(times, hand)) == PLAN


def test_one_path_with_two_wrists_is_two_gestures():
    plan = [0, 1, 0, 1, 1, 0]
    moves = [np.hstack([move, bump(move, k, 0, 0, 0)]) for move, k in zip(gestures([0] * 6), plan, strict=True)]
    model = pipelines.actions.run(Arrays(hand=posed(moves))).model
    exam = pipelines.actions.run(Arrays(hand=posed(moves)), load=model, frozen=True)
    assert same_grouping(exam["action"]["symbol"].to_pylist(), plan)


def wobbling():
    times, hand = laid_out(gestures(PLAN))
    wobble = gaussian_filter1d(np.random.default_rng(0).normal(size=hand.shape), 15, axis=0)
    return times, np.hstack([hand, (Rotation.from_rotvec(0.1 * wobble / wobble.std()) * DOWN).as_quat()])


def test_a_wrist_that_wobbles_is_weighed_down():
    result = pipelines.actions.run(Arrays(hand=wobbling()))
    assert result["action"]["symbol"].to_pylist() == PLAN
    weights = result.operators["action"].model.memory.calibration.weights
    assert weights[-1] < 0.2 * weights[0]


def test_a_model_serves_a_hand_with_more_or_less_than_it_was_taught():
    times, pose = wobbling()
    for taught, shown in ((pose, pose[:, :3]), (pose[:, :3], pose)):
        model = pipelines.actions.run(Arrays(hand=(times, taught))).model
        for frozen in (True, False):
            result = pipelines.actions.run(Arrays(hand=(times, shown)), load=model, frozen=frozen)
            assert result["action"]["symbol"].to_pylist() == PLAN


def test_axes_are_those_of_the_rotation_matrix():
    rotations = Rotation.random(20, random_state=0)
    expected = rotations.as_matrix()[:, :, :2].transpose(0, 2, 1).reshape(-1, 6) * np.sqrt(3) / 2
    np.testing.assert_allclose(axes(-rotations.as_quat()), expected, atol=1e-12)


@pytest.mark.parametrize(("count", "unit", "step"), [(2, 1, 1e-3), (6, 57, 0.1), (11, 650, 1)])
def test_an_arm_with_no_kinematics_is_learned_from_its_joints(count, unit, step):
    times, hand = laid_out(gestures(PLAN))
    joints = unit * (1 + (hand - REST) @ np.random.default_rng(0).normal(0, 3, (3, count)))
    assert symbols(joints=(times, np.round(joints / step) * step)) == PLAN


def test_episodes_take_the_place_of_the_gate():
    times, hand = laid_out(gestures([0, 1, 2, 1] * 2), rest=3)
    episodes = [(1, 9), (9, 19), (19.5, 27), (28, 36.5)]
    source = Arrays(hand=(times, hand), episodes=episodes)
    events = pipelines.actions.run(source)["action"].to_pylist()
    assert [(event["start"], event["end"]) for event in events] == episodes
    assert [event["symbol"] for event in events] == [0, 1, 0, 1]
    check(pipelines.actions, source)


def test_an_episode_that_is_too_long_or_lacks_readings_teaches_nothing():
    times, hand = laid_out(gestures([0, 1, 2]))
    hand[180:260] = np.nan
    source = Arrays(hand=(times, hand), episodes=[(1, 4), (5, 12)])
    result = pipelines.actions.set({"episode_gate.longest": 5}).run(source)
    assert result["action"]["symbol"].to_pylist() == [None, None]
    missing, long = result["remark"]["text"].to_pylist()
    assert "missing" in missing
    assert "episode_gate.longest" in long


@pytest.mark.parametrize(("goes_on", "replies"), [([(4.9, 1)], ["word"]), ([], ["word", "action"])])
def test_the_tutor_pipeline_does_not_move_the_arm_in_a_pause(goes_on, replies):
    model = pipelines.tutor.run(synthetic.lessons([0, 1] * 3)).model
    hand, sound = synthetic.path([(2, 0), *goes_on], 10, seed=1), synthetic.sound([(3.9, 1)], 10, seed=1)
    source = Arrays(audio=(sound, RATE), hand=hand)
    found = pipelines.tutor.run(source, load=model, frozen=True)["reply"]["lexicon"].to_pylist()
    assert list(dict.fromkeys(found)) == replies


def test_whole_poses_conform():
    moves = [
        np.hstack([move, bump(move, k, 0, 0, 1 - k)]) for move, k in zip(gestures([0] * 4), [0, 1] * 2, strict=True)
    ]
    check(pipelines.actions.set({"action.takes": 4}), Arrays(hand=posed(moves)))

"""Acting on a word, naming a movement, and planning for an arm. tests/devices/test_safety.py moves one."""

import numpy as np
import pytest
import soundfile
import synthetic
from hypothesis import given, settings
from hypothesis import strategies as st

from wordbind import Input, Pipeline, WordbindError
from wordbind.analysis import perform
from wordbind.conformance import check
from wordbind.data.events import Concept, Mark, Pair, Token
from wordbind.models.kinematics import Arm
from wordbind.models.motion.generation import RATE, UnsafeError, generate
from wordbind.models.planning import Caps, plan
from wordbind.models.robots.inverse_kinematics import solve
from wordbind.operators import MotionGate, NotOwn, Responder
from wordbind.pipelines import actions, thesis_actions, tutor
from wordbind.sinks import Perform, Speak, record
from wordbind.sources import Arrays, Recording

ARM = Arm()


@pytest.fixture(scope="module")
def taught(session):
    return tutor.run(Recording(session)).model


def exam(words=(), gestures=(), marks=()):
    times, hand = synthetic.path(gestures, 12, seed=7)
    marks = [Mark(start=time, end=time, decided=time, kind=kind, detail=detail) for time, kind, detail in marks]
    audio = (synthetic.sound(words, 12, seed=7), synthetic.RATE)
    return Arrays(audio=audio, joints=(times, synthetic.angles(hand)), marks=marks, side="right", hardware="2")


def replies(source, model, **options):
    return [(row["lexicon"], row["symbol"]) for row in tutor.run(source, load=model, **options)["reply"].to_pylist()]


def test_it_answers_what_comes_alone_and_only_that(taught):
    assert replies(exam([(1, 2), (8.4, 0)], [(3, 1), (8, 0)]), taught) == [("action", 2), ("word", 1)]


@pytest.mark.parametrize("frozen", [False, True])
def test_an_unknown_word_gets_no_answer(taught, frozen):
    assert replies(exam([(1, 3), (3, 3), (5, 3)]), taught, frozen=frozen) == []


def test_a_word_shown_once_or_cut_short_gets_no_answer(taught):
    once = tutor.run(synthetic.lessons([0, 1, 1], joints=True)).model
    assert replies(exam([(1, 0), (3, 1)]), once) == [("action", 1)]
    assert replies(exam([(11.55, 0)]), taught) == []


@pytest.mark.parametrize(("side", "confidence", "count"), [("first", 0.95, 1), ("first", 0.85, 0), ("second", 0.85, 1)])
def test_a_word_must_be_surer_than_a_movement_to_be_answered(side, confidence, count):
    times = {"start": 0, "end": 1, "decided": 1}
    alone = Pair(**times, **{side: Token(**times, symbol=0, confidence=confidence)})
    responder = Responder()
    responder.sides = ["word", "action"]
    assert len(list(responder.process(Concept.joining(alone, 0, 0.9 * confidence, recalled=0)))) == count


def test_its_own_doings_are_neither_learned_nor_answered(taught):
    marks = [(0.9, "began", "speaking"), (1.6, "ended", "speaking"), (4, "began", "moving"), (5.5, "ended", "moving")]
    source = exam([(1, 0), (4.5, 1), (9, 2)], [(4, 2)], marks)
    result = tutor.run(source, load=taught)
    assert (len(result["word"]), len(result["action"])) == (1, 0)
    assert replies(source, taught) == [("action", 2)]


def test_conformance():
    source = synthetic.lessons([0, 1, 0, 1, 0])
    source.items["audio"] = [source.items["audio"][0].split(17)[0]]
    marks = [(5, "began", "moving"), (5.5, "ended", "moving")]
    source.facts["marks"], source.items["marks"] = (exam(marks=marks).facts["marks"], exam(marks=marks).items["marks"])
    check(tutor.set({"word.takes": 4, "action.takes": 4}), source, laps=12)
    check(Pipeline((Input("hand") | MotionGate(), Input("marks")) | NotOwn()), source)


def test_a_replay_only_tells_what_it_would_do_and_can_speak_into_a_file(taught, cli, tmp_path):
    source, told = exam([(1, 2)], [(3, 1)]), []
    result = tutor.run(source, load=taught, frozen=True, sinks=[Perform("/no/such/arm", tell=told.append)])
    assert told[0].startswith("would perform action 2")

    taught.save(tmp_path / "model")
    arguments = ["tutor", record(source, tmp_path / "r").path, "--load", tmp_path / "model", "--frozen"]
    assert not cli("replay", *arguments, "--speaker", tmp_path / "said.wav").status
    take = result.operators["word"].model.entry(1).typical.raw[:, 0]
    assert (soundfile.read(tmp_path / "said.wav", dtype="int16")[0][: len(take)] == take).all()
    assert cli("replay", *arguments, "--speaker", tmp_path / "said.wav").refused("exists already")
    with pytest.raises(WordbindError, match="gives no replies"):
        actions.run(source, sinks=[Speak(file=tmp_path / "other.wav")])


@pytest.mark.parametrize("stream", ["hand", "joints"])
def test_a_performed_action_is_recognised_as_itself(session, cli, tmp_path, stream):
    cli("replay", "actions", session, "--save", model := tmp_path / "model")
    for action in range(3):
        joints = ["--joints"] * (stream == "joints")
        assert not cli("perform", model, "--action", action, *joints, "--out", tmp_path / "path.csv").status
        cli("import", f"--{stream}", tmp_path / "path.csv", "--out", again := tmp_path / str(action))
        events = cli("replay", "actions", again, "--load", model, "--frozen", "--json").events()
        assert [event["symbol"] for event in events] == [action]
    assert cli("perform", model, "--action", 9, "--out", tmp_path / "path.csv").refused("no action '9'", "0, 1, 2")
    assert cli("perform", model, "--action", 0, "--out", model).refused("ends in .csv")


def test_perform_starts_where_the_hand_is(taught, session):
    rest = list(perform(taught, 0).to_pylist()[0].values())[1:]
    path = np.column_stack(perform(taught, 0, start=np.add(rest, 0.05)).columns[1:])
    np.testing.assert_allclose(path[[0, -1]], [np.add(rest, 0.05), rest], atol=0.003)
    assert np.abs(np.diff(path, 2, axis=0)).max() * RATE**2 < 10
    with pytest.raises(WordbindError, match="keeps no movements"):
        perform(thesis_actions.run(Recording(session)).model, 0)


def shown(kind, seed=0):
    angles = synthetic.angles(synthetic.REST + synthetic.gesture(kind, np.random.default_rng(seed), 50))
    return np.hstack([ARM.palm(angles), angles])


def test_the_mean_is_nearer_the_intended_path_than_a_take_is():
    bump = np.sin(np.linspace(0, np.pi, len(truth := shown(0)[:, :3])))[:, None] * [0, 0, 0.015]
    takes = [truth + bump, truth - bump]
    off = [np.linalg.norm(truth[:, None] - path, axis=2).min(axis=1).mean() for path in (generate(takes, 50), *takes)]
    assert off[0] < min(off[1:]) / 2


def test_a_pose_is_held_and_left_by_the_way_it_was_reached():
    half = shown(0)[:35]
    path = generate([half], 50)
    np.testing.assert_array_equal(path, path[::-1])
    np.testing.assert_allclose(path[len(path) // 2], half[-1], atol=0.5)


def test_inverse_kinematics_keeps_the_posture_and_the_limits():
    postures = shown(1)[:, 3:]
    palms, limits = ARM.palm(postures) + np.array([0.01, 0, -0.01]), ARM.limits
    limits[1, 1] = 58
    angles = solve(ARM, palms, postures, limits)
    assert np.linalg.norm(ARM.palm(angles) - palms, axis=1).max() < 1e-4
    assert angles[:, 1].max() == 58
    turned = postures + np.array([0, 0, 15, 0, 30, 0, 0])
    kept = solve(ARM, ARM.palm(turned) + 0.002, turned, ARM.limits)
    assert np.abs(kept - turned).max() < 2


def test_what_is_unreachable_or_was_never_shown_is_refused():
    with pytest.raises(UnsafeError, match="cannot reach"):
        plan(ARM, [shown(0)[:, :3] + np.array([-0.5, 0, 0])], 50)
    far = shown(0)[0, 3:] + [0, 30, 0, 0, 0, 0, 0]
    with pytest.raises(UnsafeError, match="from wherever it was shown"):
        plan(ARM, [shown(0)], 50, start=far)
    way = np.linspace(shown(0)[0, 3:], far)
    assert plan(ARM, [shown(0)], 50, start=far, others=[np.hstack([ARM.palm(way), way])]).angles[0] == pytest.approx(
        far
    )


@settings(max_examples=80, derandomize=True, deadline=None, database=None)
@given(
    seed=st.integers(0, 999),
    fault=st.sampled_from([0, 0, 0.5, 5, 200, np.nan, np.inf]),
    caps=st.builds(Caps, st.floats(1, 200), st.floats(5, 2000)),
    squeeze=st.floats(0, 25),
    hand_only=st.booleans(),
)
def test_no_model_gives_a_command_outside_the_limits_and_caps(seed, fault, caps, squeeze, hand_only):
    rng = np.random.default_rng(seed)
    takes = [shown(rng.integers(4), seed + n)[: rng.integers(2, 200) : rng.integers(1, 4)] for n in range(3)]
    takes = [np.vstack([take, take[-1]]) for take in takes[: rng.integers(1, 4)]]
    takes[0][rng.integers(len(takes[0])), rng.integers(10)] += fault
    limits, start = ARM.limits + rng.uniform(0, squeeze, (7, 2)) * [1, -1], takes[-1][0, 3:] + rng.normal(0, 2, 7)
    try:
        angles = plan(
            ARM, [take[:, : 3 if hand_only else 10] for take in takes], 50, start=start, limits=limits, caps=caps
        ).angles
    except UnsafeError:
        return
    still = np.vstack([start, angles, angles[-1]])
    assert ((limits[:, 0] <= angles) & (angles <= limits[:, 1])).all()
    assert np.abs(np.diff(still, axis=0)).max() * RATE <= caps.speed + 1e-6
    assert np.abs(np.diff(still, 2, axis=0)).max() * RATE**2 <= caps.acceleration + 1e-6

"""Acting on a word, and naming a movement. tests/devices/test_safety.py moves an arm."""

import numpy as np
import pytest
import soundfile
import synthetic

from wordbind import Input, Pipeline, WordbindError
from wordbind.analysis import perform
from wordbind.conformance import check
from wordbind.data.events import Mark
from wordbind.models.kinematics import Arm
from wordbind.models.motion.generation import RATE
from wordbind.operators import MotionGate, NotOwn
from wordbind.pipelines import actions, thesis_actions, tutor
from wordbind.sinks import Perform, Speak, record
from wordbind.sources import Arrays, Recording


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
    rest = list(perform(taught, 0).to_pylist()[0].values())[1:4]
    path = np.column_stack(perform(taught, 0, start=np.add(rest, 0.05)).columns[1:4])
    np.testing.assert_allclose(path[[0, -1]], [np.add(rest, 0.05), rest], atol=0.003)
    assert np.abs(np.diff(path, 2, axis=0)).max() * RATE**2 < 10
    with pytest.raises(WordbindError, match="keeps no movements"):
        perform(thesis_actions.run(Recording(session)).model, 0)


def taught_by(stream, rows, **arm):
    return Arrays(**{stream: (np.arange(len(rows)) / 100, rows)}, **arm)


def repeated(kind, times=3):
    return synthetic.angles(synthetic.path([(1.5 + 4 * take, kind) for take in range(times)], 4 * times + 2)[1])


def test_an_angle_that_wraps_at_360_is_performed_as_one_that_does_not():
    angles = repeated(0)
    angles[:, 4] = 0.8 * (angles[:, 1] - 50) + np.random.default_rng(0).normal(0, 0.02, len(angles))
    wrapped = np.where(np.arange(7) == 4, angles % 360, angles)
    times = np.arange(len(angles)) / 100 + 0.003  # off the gate's grid, so that it interpolates
    models = [actions.run(Arrays(joints=(times, each), side="right", hardware="2")).model for each in (angles, wrapped)]
    plain, unwrapped = (np.column_stack(perform(model, 0, joints=True).columns) for model in models)
    np.testing.assert_allclose(unwrapped, plain, atol=1e-3)


def test_a_model_taught_by_hand_gives_joints_only_for_an_arm_that_is_named(cli, tmp_path):
    actions.run(taught_by("hand", Arm().palm(repeated(0)))).model.save(model := tmp_path / "model")
    arguments = ["perform", model, "--action", 0, "--joints", "--out", tmp_path / "joints.csv"]
    assert cli(*arguments).refused("only the hand's path", "--hardware")
    assert not cli(*arguments, "--hardware", 2, "--side", "right").status
    palms = Arm().palm(np.loadtxt(tmp_path / "joints.csv", delimiter=",", skiprows=1)[:, 1:])
    assert np.linalg.norm(palms[:, None] - Arm().palm(repeated(0))[::3], axis=2).min(axis=1).max() < 0.01


def test_a_model_taught_by_hand_takes_the_posture_that_it_is_later_shown():
    angles = repeated(0, times=6)
    by_hand = actions.run(taught_by("hand", Arm().palm(angles[:1300]))).model
    both = actions.run(taught_by("joints", angles[1200:], side="right", hardware="2"), load=by_hand).model
    table = perform(both, 0, joints=True)
    np.testing.assert_allclose(np.column_stack(table.columns[1:])[0], angles[0], atol=1)
    assert len(perform(both, 0)) > RATE
    with pytest.raises(WordbindError, match="no other arm"):
        perform(both, 0, joints=True, arm=Arm("left"))

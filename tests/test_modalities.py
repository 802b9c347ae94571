"""Concepts over any number of streams. All input is synthetic."""

import numpy as np
import pytest
import synthetic

from wordbind import Input, Pipeline, Token, WordbindError
from wordbind.analysis import Repair
from wordbind.conformance import check
from wordbind.operators import CHMM, Concepts, ICubKinematics, MotionGate, OverlapSynchronizer, TouchGate
from wordbind.pipelines import grounding, tutor
from wordbind.pipelines.catalogue import find
from wordbind.sinks import record
from wordbind.sources import Arrays

THREE = find("grounding+object")


def session(lessons, seed=0):
    """Each lesson is a kind, and the letters of its streams: w(ord), a(ction), o(bject), t(ouch)."""
    seconds = 4 * len(lessons) + 2
    at = {letter: [(1.5 + 4 * n, kind) for n, (kind, has) in enumerate(lessons) if letter in has] for letter in "waot"}
    times = np.arange(50 * seconds) / 50
    pads = {
        f"pad{k}": sum((abs(times - t - 0.8) < 0.4 for t, kind in at["t"] if kind == k), 0 * times) for k in range(3)
    }
    streams = {
        "w": {
            "audio": (synthetic.sound([(time + 0.5, kind) for time, kind in at["w"]], seconds, seed), synthetic.RATE)
        },
        "a": {"hand": synthetic.path(at["a"], seconds, seed)},
        "o": {"object": synthetic.sightings(at["o"], seconds, seed)},
        "t": {"touch": (times, pads)},
    }
    return Arrays(**{name: data for letter in streams if at[letter] for name, data in streams[letter].items()})


def exam(pipeline, model, letter, stream="concept"):
    return pipeline.run(session([(kind, letter) for kind in range(3)], 9), load=model, frozen=True)[stream].to_pydict()


@pytest.fixture(scope="module")
def taught():
    return THREE.run(session([(kind, "wao") for kind in [0, 1, 2] * 3]))


def test_three_streams_at_once_give_one_event_a_lesson(taught):
    found = taught["concept"].to_pydict()
    assert found["action"] == found["object"] == [0, 1, 2] * 3
    assert found["word"][3:] == found["symbol"][3:] == [0, 1, 2] * 2


@pytest.mark.parametrize(("letter", "stream"), [("w", "word"), ("a", "action"), ("o", "object")])
def test_any_one_alone_recalls_the_others(taught, letter, stream):
    found = exam(THREE, taught.model, letter)
    for other in ("word", "action", "object"):
        assert found[f"recalled_{other}"] == ([None] * 3 if other == stream else [0, 1, 2])


def test_any_two_teach_and_a_later_session_adds_a_stream_and_loses_none():
    model = THREE.run(session([(kind, "wo") for kind in [0, 1, 2] * 2])).model
    model = THREE.run(session([(kind, "ao") for kind in [2, 1, 0] * 2], 1), load=model).model
    assert exam(THREE, model, "w")["recalled_action"] == [2, 1, 0]
    replies = [exam(find("tutor+object"), model, letter, "reply")["lexicon"] for letter in "wo"]
    assert replies == [["action"] * 3, ["word"] * 3]


def test_touch_is_bound_by_its_sensors_names_and_can_be_unlinked():
    model = grounding.run(session([(kind, "wt") for kind in [0, 1, 2] * 2])).model
    assert exam(grounding, model, "w")["recalled"] == ["pad0", "pad1", "pad2"]
    assert exam(tutor, model, "t", "reply")["symbol"] == [0, 1, 2]
    assert exam(grounding, Repair(model).unlink("push", "pad1", "word", 1).model, "w")["recalled"] == [
        "pad0",
        None,
        "pad2",
    ]


def test_conformance():
    lessons = [(0, "waot"), (1, "wo"), (0, "a"), (1, "waot")]
    check(THREE.set({f"{step}.takes": 4 for step in ("word", "action", "object")}), session(lessons), laps=32)


def test_a_pair_is_given_for_each_largest_overlap():
    synchronizer = OverlapSynchronizer()
    synchronizer.lags, synchronizer.input_facts = dict.fromkeys(range(3), 0.0), [None] * 3
    spans = [(0, "a", 0, 1), (0, "b", 2, 3), (2, "x", 2.5, 5), (1, "m", 0, 4), (2, "y", 8, 9)]
    tokens = [(place, Token(start=start, end=end, decided=end, symbol=name)) for place, name, start, end in spans]
    pairs = [pair for each in tokens for pair in synchronizer.process_from(*each)] + list(synchronizer.flush())
    assert [pair.symbols for pair in pairs] == [("b", "m", "x"), ("a", "m", None), (None, None, "y")]


def test_mistakes_get_one_line(cli, taught, tmp_path):
    three, speech = (record(session([(0, has)]), tmp_path / has).path for has in ("wao", "w"))
    taught.model.save(model := tmp_path / "model")
    assert cli("replay", "grounding", three, "--modality", "objekt").refused("needs objekt", "object")
    assert cli("replay", "grounding", speech).refused("needs joints or hand or touch")
    assert cli("replay", "words", three, "--modality", "object").refused("only grounding and tutor")
    assert cli("replay", "grounding", three, "--load", model).refused("add --modality object")
    assert not cli("replay", "grounding", speech, "--load", model, "--modality", "object").status


def test_a_wrong_number_of_inputs():
    a, b, c = (Input("touch") | TouchGate(name=name) for name in "abc")
    for build, reason in [
        (lambda: a | OverlapSynchronizer(), "two or more inputs"),
        (lambda: (Input("joints"), Input("torso"), Input("torso")) | ICubKinematics(), "two inputs, not 3"),
        (lambda: (Input("hand"), Input("hand")) | MotionGate(), "one input, not 2"),
        (lambda: Pipeline((a, b, c) | OverlapSynchronizer() | CHMM()).run(session([(0, "t")])), "two streams, not 3"),
    ]:
        with pytest.raises(WordbindError, match=reason):
            build()
    assert len(Pipeline((a, b, c) | OverlapSynchronizer() | Concepts()).run(session([(0, "t")]))["concepts"]) == 1

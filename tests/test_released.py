"""What a release saved must open, whole, and give the same answers."""

import json
from pathlib import Path

import numpy as np
import pytest
from released import make

from wordbind import Model, pipelines
from wordbind.analysis import Repair, perform, verify
from wordbind.recordings import DEMO
from wordbind.sinks import record
from wordbind.sources import Recording

SAVED = Path(__file__).parent / "released/format-1"
ANSWERS = json.loads((SAVED / "answers.json").read_text())
MODELS = sorted(path.stem for path in SAVED.glob("*.model"))


@pytest.mark.parametrize("name", MODELS)
def test_a_model_gives_the_same_answers_also_after_it_is_saved_again(name, tmp_path):
    Repair(SAVED / f"{name}.model").model.save(tmp_path / "again")
    for path in (SAVED / f"{name}.model", tmp_path / "again"):
        assert make.answers(getattr(pipelines, name), path) == ANSWERS[name]


@pytest.mark.parametrize("name", MODELS)
def test_a_model_goes_on_learning(name):
    pipeline, before = getattr(pipelines, name), Repair(SAVED / f"{name}.model").entries()
    after = Repair(pipeline.run(make.lessons(), load=SAVED / f"{name}.model").model).entries()
    assert {entry[:3] for entry in before if entry.step != "phrase"} <= {entry[:3] for entry in after}
    assert sum(entry.takes or 0 for entry in after) > sum(entry.takes or 0 for entry in before)


def test_an_action_is_performed_as_it_was():
    table = perform(Model.load(SAVED / "tutor.model"), 0).select(["time", "x", "y", "z"])
    np.testing.assert_allclose(np.column_stack(table.columns)[::20], ANSWERS["path"], atol=1e-4)


@pytest.mark.parametrize(("name", "seconds"), [("finished", make.KEPT), ("journal", make.KEPT / 2)])
def test_a_recording_holds_what_it_held(name, seconds, tmp_path):
    for recording in (Recording(SAVED / name), record(Recording(SAVED / name), tmp_path / "copy")):
        recording.check()
        assert recording.end == pytest.approx(seconds, abs=1e-3)
        for stream in ("audio", "joints"):
            values = np.vstack([block.values for block in recording.read(stream)])
            values = values[np.isfinite(values).all(axis=1)]
            np.testing.assert_array_equal(values, make.rows(stream, seconds)[1])
        assert (recording.facts["joints"].side, recording.facts["joints"].hardware) == ("right", "2")
        symbols = [
            pipelines.grounding.run(each)["concept"]["symbol"] for each in (recording, Recording(DEMO, 0, seconds))
        ]
        assert symbols[0] == symbols[1]


def test_a_live_session_is_verified():
    assert verify(Recording(SAVED / "journal")).agreed >= 2

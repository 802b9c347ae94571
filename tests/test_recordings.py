import shutil
import time

import numpy as np
import pyarrow.parquet as pq
import pytest

from wordbind import Input, Model, Pipeline, WordbindError
from wordbind.data.events import Mark
from wordbind.pipelines import thesis_actions
from wordbind.sinks import record
from wordbind.sources import Arrays, Recording

EVERYTHING = Pipeline(*(Input(name, optional=True) for name in ("audio", "hand", "touch", "marks")))


@pytest.mark.parametrize("dtype", [np.int16, np.float32])
def test_what_is_recorded_comes_back_exactly(tmp_path, dtype):
    rng = np.random.default_rng(0)
    samples = rng.integers(-32768, 32768, (700_000, 2)).astype(dtype)
    if dtype == np.float32:
        samples[1000:2000] = np.nan
    times = np.sort(rng.uniform(0, 90, 500))
    source = Arrays(
        audio=(samples, 8000),
        hand=(times, rng.normal(size=(500, 3))),
        touch=(times, {"链 <b>": rng.random(500)}),
        marks=[Mark(start=1, end=2, decided=2, kind="gap", detail="audio")],
    )
    before, after = EVERYTHING.run(source), EVERYTHING.run(record(source, tmp_path / "r"), chunk=1.7)
    for stream in ("audio", "hand", "touch", "marks"):
        assert before[stream].schema == after[stream].schema
        np.testing.assert_equal([c.to_numpy() for c in after[stream]], [c.to_numpy() for c in before[stream]])
    assert len(pq.read_table(tmp_path / "r/audio.parquet")) == len(samples)


def test_a_time_range_keeps_the_times(session):
    whole = EVERYTHING.run(Recording(session))["audio"]
    assert EVERYTHING.run(Recording(session, 2, 3.5))["audio"] == whole[32_000:56_000]
    with pytest.raises(WordbindError, match="no stretch from 99"):
        Recording(session, 99)


def test_a_pace_holds_the_replay_back(session):
    began = time.monotonic()
    EVERYTHING.run(Recording(session, end=2, pace=10))
    assert time.monotonic() - began >= 0.2


def test_a_flipped_bit_is_noticed(session, tmp_path):
    file = shutil.copytree(session, tmp_path / "copy") / "audio.parquet"
    content = bytearray(file.read_bytes())
    content[len(content) // 2] ^= 4
    file.write_bytes(content)
    with pytest.raises(WordbindError, match=r"audio\.parquet is damaged"):
        EVERYTHING.run(Recording(file.parent))


def test_a_failed_recording_leaves_nothing(session, tmp_path):
    def interrupt(share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        record(Recording(session), tmp_path / "new", progress=interrupt)
    assert not list(tmp_path.iterdir())


def test_saving_midway_and_resuming_equals_not_stopping(session, tmp_path):
    pipeline = thesis_actions.set({"motion_gate.threshold": 0.01})  # what a gate has got used to is not in a model
    pipeline.run(Recording(session, end=16.5)).model.save(tmp_path / "half")
    resumed = pipeline.run(Recording(session, start=16.5), load=tmp_path / "half")
    whole = pipeline.run(Recording(session))
    assert resumed["action"]["confidence"] == whole["action"]["confidence"][4:]
    resumed.model.save(tmp_path / "resumed")
    whole.model.save(tmp_path / "whole")
    assert (tmp_path / "resumed").read_bytes() == (tmp_path / "whole").read_bytes()


def test_damage_anywhere_in_a_model_is_noticed_or_harmless(session, tmp_path):
    model = thesis_actions.run(Recording(session)).model
    model.save(tmp_path / "model")
    content = (tmp_path / "model").read_bytes()
    for place in np.random.default_rng(0).integers(len(content), size=40):
        (tmp_path / "bad").write_bytes(content[:place] + bytes([content[place] ^ 16]) + content[place + 1 :])
        try:
            Model.load(tmp_path / "bad").save(tmp_path / "again", replace=True)
        except WordbindError as error:
            assert "damaged" in str(error)
        else:
            assert (tmp_path / "again").read_bytes() == content


@pytest.mark.parametrize(
    ("streams", "message"),
    [
        ({"joints": ([0, 0.01], np.radians(np.full((2, 7), 40))), "hardware": "2"}, "give degrees"),
        ({"hand": ([0, 0.01], [[300, np.nan, 0], [300, 0, 0]])}, "metres"),
        ({"audio": ([900, -900], 8000)}, "not int64"),
    ],
)
def test_arrays_in_other_units_are_refused(streams, message):
    with pytest.raises(WordbindError, match=message):
        Arrays(**streams)

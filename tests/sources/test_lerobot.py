"""LeRobot data sets, written here as each version lays them out."""

import json

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from wordbind.pipelines import actions
from wordbind.sources import Files, Recording

NAMES, TASKS, KINDS, FRAMES = ["pan.pos", "lift.pos", "gripper.pos"], ["Wave", "007"], [0, 1, 0, 1], 60


def episode(number):
    swing = np.sin(np.linspace(0, np.pi, FRAMES))[:, None]
    noise = np.random.default_rng(number).normal(0, 0.1, (FRAMES, 3))
    return ([20, -50, 5] + swing * [[60, 0, 0], [0, 70, 0]][KINDS[number]] + noise).astype("f4")


def write(root, version=3, names=NAMES):
    (root / "meta").mkdir(parents=True)
    (root / "data/chunk-000").mkdir(parents=True)
    feature = {"dtype": "float32", "shape": [3], "names": names}
    features = {"action": feature, "observation.state": feature, "observation.images.top": {"dtype": "video"}}
    (root / "meta/info.json").write_text(json.dumps({"fps": 30, "total_episodes": 4, "features": features}))
    tables = [
        pa.table(
            {
                "observation.state": list(episode(number)),
                "action": list(-episode(number)),
                "timestamp": (np.arange(FRAMES) / 30).astype("f4"),
                "episode_index": [number] * FRAMES,
                "task_index": [kind] * FRAMES,
            }
        )
        for number, kind in enumerate(KINDS)
    ]
    if version == 3:
        pq.write_table(pa.table({"task_index": [0, 1], "__index_level_0__": TASKS}), root / "meta/tasks.parquet")
        tables = [pa.concat_tables(tables[:3]), tables[3]]
    else:
        lines = (json.dumps({"task_index": index, "task": task}) + "\n" for index, task in enumerate(TASKS))
        (root / "meta/tasks.jsonl").write_text("".join(lines))
    for number, table in enumerate(tables):
        pq.write_table(table, root / f"data/chunk-000/file-{number:03}.parquet", row_group_size=50)
    return root


def values(source):
    return np.vstack([block.values for block in source.read("joints")])


@pytest.mark.parametrize(("version", "names"), [(2, [NAMES]), (2, {"motors": NAMES}), (3, NAMES)])
def test_episodes_become_demonstrations_and_tasks_labels(version, names, tmp_path, cli):
    outcome = cli("import", "--joints", write(tmp_path / "d", version, names), "--out", tmp_path / "r")
    assert "no units" in outcome.err
    recording = Recording(tmp_path / "r")
    assert (recording.facts["joints"].columns, recording.facts["joints"].units) == (("pan", "lift", "gripper"), "")
    np.testing.assert_array_equal(values(recording), np.vstack(list(map(episode, range(4)))))
    assert [mark.start for mark in recording.read("episodes")] == pytest.approx([0, 2, 3, 5, 6, 8, 9, 11], abs=1e-5)
    assert recording.labels()["label"].to_pylist() == [TASKS[kind] for kind in KINDS]
    assert recording.labels()["start"].to_pylist() == pytest.approx([0, 3, 6, 9], abs=1e-5)


def test_its_demonstrations_are_learned(tmp_path):
    assert actions.run(Files(joints=write(tmp_path)))["action"]["symbol"].to_pylist() == KINDS


def test_another_feature_and_a_unit(tmp_path):
    source = Files(joints=write(tmp_path, names=None), topics={"joints": "action"}, angle_unit="deg")
    np.testing.assert_array_equal(values(source)[:FRAMES], -episode(0))
    assert source.facts["joints"].units == "deg"


def test_what_is_wrong_gets_one_line(tmp_path, cli):
    command = ["import", "--out", tmp_path / "r", "--joints", root := write(tmp_path / "d")]
    assert cli(*command, "--topic", "joints=state").refused("has no state", "action, observation.state")
    assert cli(*command, "--audio", root).refused("holds no sound")
    (root / "data/chunk-000/file-001.parquet").write_text("version https://git-lfs.github.com/spec/v1\n")
    assert cli(*command).refused("file-001.parquet", "git lfs pull")
    (root / "meta/info.json").write_text("{}")
    assert cli(*command).refused("info.json", "lacks 'fps'")

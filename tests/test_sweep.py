import os
import shutil
import signal
import sys
from importlib.util import find_spec

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import synthetic

from wordbind import Sound, WordbindError
from wordbind.analysis import evaluate, sweep
from wordbind.analysis.sweeps.shuffled import Shuffled
from wordbind.pipelines import thesis_words, words
from wordbind.pipelines.catalogue import find
from wordbind.sinks import record
from wordbind.sources import Arrays, Recording

OWN = """
from __future__ import annotations
from wordbind import Input, Operator, Pipeline, Segment, Token
from wordbind.operators import MotionGate
from own_neighbour import reach

class Far(Operator[Segment, Token]):
    limit: float = 0.1
    seed: int = 0

    def process(self, segment):
        yield Token.of(segment, int(reach(segment) / self.limit) * self.seed)

pipeline = Pipeline(Input("hand") | MotionGate() | Far(name="far"))
"""
NEIGHBOUR = """
import os, pathlib, time

def reach(segment):
    trap = pathlib.Path({trap!r})
    try:
        trap.rename(trap.with_name(f"caught-{{os.getpid()}}"))
        time.sleep(60)
    except FileNotFoundError:
        return float(abs(segment.raw[:, 0] - segment.raw[0, 0]).max())
"""
GRID = {"far.limit": [0.05, 0, 1]}


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    source = synthetic.lessons([0, 1, 0, 1])
    rows = [{"start": 2 + 4 * n, "end": 3 + 4 * n, "label": "ab"[n % 2], "stream": None} for n in range(4)]
    source.labels = lambda: pa.Table.from_pylist(rows)
    return record(source, tmp_path_factory.mktemp("sweep") / "labelled").path


@pytest.fixture
def own(tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, "own_neighbour", raising=False)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "code").mkdir()
    (tmp_path / "code/own_neighbour.py").write_text(NEIGHBOUR.format(trap=str(tmp_path / "trap")))
    (tmp_path / "code/own.py").write_text(OWN)
    return str(tmp_path / "code/own.py")


def test_a_row_is_an_evaluation(labelled, session):
    rows = sweep(thesis_words, [labelled, session], {"word.threshold": ["5"]}, [3], workers=0).to_pylist()
    alone = evaluate(thesis_words.set({"word.threshold": 5, "phones.seed": 3}), Recording(labelled))["word"]
    found = [(row["word.threshold"], row["word.entries"], row["word.error"]) for row in rows]
    assert found == [(5, 4, alone.error), (5, 9, None)]


def test_an_interrupted_sweep_resumes_and_a_failure_is_a_row(cli, own, labelled, tmp_path):
    def interrupt(done, total):
        if done == 3:
            raise KeyboardInterrupt

    out = tmp_path / "t.parquet"
    with pytest.raises(KeyboardInterrupt):
        sweep(find(own), [labelled], GRID, range(2), out=out, workers=0, progress=interrupt)
    assert len(pq.read_table(out)) == 3
    arguments = ["sweep", own, labelled, "--seeds", 2, "--workers", 0, "--out"]
    said = cli(*arguments, out, "--grid", "far.limit=0.05,0,1").err
    assert "6 runs, of which 2 are in" in said
    assert "2 runs failed" in said
    table = pq.read_table(out)
    assert table.equals(sweep(find(own), [labelled], GRID, range(2), workers=0))
    assert table["far.error"].to_pylist() == [50, 0, None, None, 50, 50]
    assert "ZeroDivisionError" in table["failure"][2].as_py()

    assert cli(*arguments, out, "--grid", "far.limit=0.05", "--frozen").refused("another name")
    assert cli(*arguments, labelled / "hand.parquet").refused("not the table of a sweep")
    assert cli(*arguments, out, "--grid", "far.limit=wide").refused("far.limit cannot be 'wide'")
    cli(*arguments, out, "--grid", "far.limit=2")
    assert len(pq.read_table(out)) == 8


@pytest.mark.skipif(not find_spec("distributed"), reason="needs the cluster extra")
def test_two_workers_give_the_serial_table_though_one_is_killed(own, labelled, tmp_path):
    from distributed import LocalCluster

    pipeline, killed = find(own), []
    serial = sweep(pipeline, [labelled], GRID, range(3), workers=0)

    def kill_the_stuck_worker(done, total):
        if not done:
            shutil.rmtree(tmp_path / "code")  # as on a cluster that never had the files
        for caught in tmp_path.glob("caught-*"):
            caught.unlink()
            killed.append(done)
            os.kill(int(caught.name.removeprefix("caught-")), signal.SIGKILL)

    (tmp_path / "trap").touch()
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        address = cluster.scheduler_address
        table = sweep(pipeline, [labelled], GRID, range(3), scheduler=address, progress=kill_the_stuck_worker)
    assert len(killed) == 1
    assert killed[0] < len(serial)
    assert table.equals(serial)


def test_text_is_not_swept_letter_by_letter(session):
    with pytest.raises(WordbindError, match="as lists"):
        sweep(thesis_words, [session], {"energy_gate.margin": "12"}, workers=0)


def test_freezing_nothing_is_pointed_out(cli, session, tmp_path):
    swept = cli("sweep", "actions", session, "--frozen", "--workers", 0, "--out", tmp_path / "table.parquet")
    assert "--frozen without --load" in swept.err


def test_rows_go_with_the_recording_that_they_came_from(tmp_path):
    def run(*names):
        pending = []
        table = sweep(
            words,
            [tmp_path / name for name in names],
            out=tmp_path / "s.parquet",
            workers=0,
            progress=lambda done, total: pending.append(total - done),
        )
        return table["word.events"].to_pylist(), pending[0]

    for name, kinds in (("a", [0]), ("b", [0, 1])):
        record(synthetic.lessons(kinds), tmp_path / name)
    assert run("a", "b") == ([1, 2], 2)
    shutil.rmtree(tmp_path / "b")
    record(synthetic.lessons([0, 1, 0]), tmp_path / "b")
    assert run("a") == ([1], 0)
    assert run("a", "b") == ([1, 3], 1)


def test_pipelines_are_compared_in_one_table_which_a_further_one_extends(cli, labelled, tmp_path):
    arguments = [labelled, "--grid", "word.threshold=-2,5", "--workers", 0, "--out", tmp_path / "t.parquet"]
    cli("sweep", "words,thesis-words", *arguments, "--set", "word.states=5")
    rows = pq.read_table(tmp_path / "t.parquet").to_pylist()
    assert [(row["pipeline"], row["word.threshold"]) for row in rows] == [
        ("words", None),
        ("thesis-words", -2),
        ("thesis-words", 5),
    ]
    assert (rows[0]["word.error"], rows[2]["word.error"]) == (0, 50)
    assert "2 are in" in cli("sweep", "actions,thesis-words", *arguments, "--set", "word.states=5").err
    assert len(pq.read_table(tmp_path / "t.parquet")) == 4
    assert cli("sweep", "actions,thesis-words", *arguments).refused("another name")
    assert cli("sweep", "words,actions", *arguments).refused("word.threshold")
    assert cli("sweep", "thesis-words,thesis-words", *arguments).refused("two pipelines")


def test_a_shuffled_session_has_the_same_takes_under_their_labels(cli, labelled, tmp_path):
    kinds = [0, 0, 1, 1, 2, 2]
    said = Arrays(audio=(synthetic.sound([(2 + 2 * n, kind) for n, kind in enumerate(kinds)], 14), synthetic.RATE))
    rows = [{"start": 2 + 2 * n, "end": 2.6 + 2 * n, "label": str(k), "stream": None} for n, k in enumerate(kinds)]
    said.labels = lambda: pa.Table.from_pylist(rows)
    path = record(said, tmp_path / "said").path
    shuffled = [Shuffled(Recording(path), seed) for seed in range(3)]
    orders = [each.labels()["label"].to_pylist() for each in shuffled]
    assert len({tuple(order) for order in orders}) == 3
    assert all(sorted(map(int, order)) == kinds for order in orders)

    def takes(session):
        sound = Sound.join(list(session.read("audio"))).values
        spans = ((row["label"], round(row["start"] * synthetic.RATE)) for row in session.labels().to_pylist())
        return sorted((label, sound[first : first + 9000].tobytes()) for label, first in spans)

    assert takes(shuffled[1]) == takes(Recording(path))

    arguments = ["--shuffles", 2, "--workers", 0, "--out", tmp_path / "t.parquet"]
    cli("sweep", "words", path, *arguments)
    table = pq.read_table(tmp_path / "t.parquet").select(["shuffle", "word.takes", "word.error"])
    errors = [evaluate(words, each)["word"].error for each in shuffled[:2]]
    assert table.to_pydict() == {"shuffle": [0, 1], "word.takes": [6, 6], "word.error": errors}
    assert cli("sweep", "words", labelled, *arguments).refused("sound alone")

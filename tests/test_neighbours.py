"""Living in the user's process, beside their streamz, their numba, their console and their spreadsheet."""

import csv
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import streamz
import synthetic

from wordbind import WordbindError
from wordbind.analysis import Repair, export
from wordbind.bridge import PipelineStream
from wordbind.pipelines import grounding, words
from wordbind.sources import Files, Pushed, Recording
from wordbind.version import version

KERNEL = "from wordbind.models.compiled import mean; import numpy; print(mean(numpy.arange(4.0)))"


def python(*arguments, cwd=None, **environment):
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True)
    assert not done.returncode, done.stderr
    return done.stdout


def test_streamz_is_whole_after_wordbind_which_itself_loads_no_dask(tmp_path):
    (tmp_path / "distributed").mkdir()
    (tmp_path / "distributed/__init__.py").touch()
    (tmp_path / "distributed/client.py").write_text("print('loaded'); default_client = 'theirs'")
    (tmp_path / "dask.py").write_text("")
    code = "import wordbind.pipeline; print('ready'); import streamz; print(streamz.core._dask_default_client)"
    assert python("-c", code, cwd=tmp_path).split() == ["ready", "loaded", "theirs"]


def test_kernels_outlive_an_emptied_cache_and_a_renamed_hook(tmp_path):
    assert python("-c", KERNEL, NUMBA_CACHE_DIR=str(tmp_path)) == "1.5\n"
    files = list(tmp_path.rglob("*.nb?"))
    for path in files:
        path.write_bytes(b"")
    assert python("-c", KERNEL, NUMBA_CACHE_DIR=str(tmp_path)) == "1.5\n"
    assert files
    assert all(path.stat().st_size for path in files)
    renamed = (
        "from numba.core.caching import Cache; Cache.load_overload = Cache._load_overload; del Cache._load_overload"
    )
    assert python("-c", f"{renamed}; {KERNEL}", NUMBA_CACHE_DIR=str(tmp_path / "other")) == "1.5\n"


def test_python_m_wordbind_on_a_console_that_lacks_a_names_letters(session, tmp_path):
    Repair(words.run(Recording(session)).model).name("word", 0, "挥手").model.save(tmp_path / "m")
    assert r"\u6325\u624b" in python("-m", "wordbind", "info", tmp_path / "m", PYTHONIOENCODING="cp1252")


def test_the_version_tells_checkouts_apart(cli):
    assert version() in cli("--version").out
    assert len(version().partition("+")[2]) == 8
    released = Path(__file__).parent / "released/format-1/journal"
    assert "recorded by another version of wordbind, 0.1.0.dev0" in cli("verify", released).out


def test_formulas_are_exported_as_text_and_import_unchanged(tmp_path):
    labels = ["=1+1", "+cmd", "-2+3", "@SUM(A1)", "'=x", "'tis", "-5", "007"]
    (tmp_path / "l.txt").write_text("".join(f"0\t1\t{label}\n" for label in labels))
    (tmp_path / "t.csv").write_text("time,=A1\n0,0\n1,1\n")
    paths = export(Files(touch=tmp_path / "t.csv", labels=tmp_path / "l.txt"), tmp_path / "out")
    cells = [cell for path in paths for row in csv.reader(path.read_text().splitlines()) for cell in row]
    assert [cell for cell in cells if cell.startswith(tuple("=+-@"))] == ["-5"]
    again = Files(**{path.stem: path for path in paths})
    assert (again.labels()["label"].to_pylist(), again.facts["touch"].columns) == (labels, ("=A1",))


def test_a_pipeline_among_streamz_streams_gives_the_events_of_a_replay():
    lessons, microphone, tracker = synthetic.lessons([0, 1, 0, 1]), streamz.Stream(), streamz.Stream()
    (sound,), (hand,) = lessons.read("audio"), lessons.read("hand")
    node = PipelineStream(grounding, audio=(microphone, Pushed(synthetic.RATE)), hand=(tracker, Pushed(100)))
    heard = node.filter(lambda each: each[0] == "concept").pluck(1).sink_to_list()
    for samples, *rows in zip(
        *(np.array_split(each, 30) for each in (sound.values, hand.times, hand.values)), strict=True
    ):
        microphone.emit(samples)
        tracker.emit(rows)
    assert len(heard) >= 3
    model, replayed = node.close(), grounding.run(lessons)
    assert [(event.decided, event.symbol) for event in heard] == [
        (row["decided"], row["symbol"]) for row in replayed["concept"].to_pylist()
    ]
    assert str(model) == str(replayed.model)
    with pytest.raises(WordbindError, match="Pushed"):
        PipelineStream(words, audio=microphone)

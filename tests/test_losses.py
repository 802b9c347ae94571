"""Full disks, kills, and two programs with one file."""

import io
import os
import signal
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
import synthetic

from wordbind import Live, Model, Sink, WordbindError
from wordbind.analysis import Repair
from wordbind.pipelines import actions, words
from wordbind.sinks import Autosave, Recorder
from wordbind.sources import Pushed, Recording

resource = pytest.importorskip("resource")


@pytest.fixture(scope="module")
def learned(session):
    return words.run(Recording(session)).model


@pytest.fixture
def model(learned, tmp_path):
    learned.save(tmp_path / "m")
    return tmp_path / "m"


@contextmanager
def room_for(size):
    """No file may grow beyond this many bytes."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextmanager
def another_writer(path):
    """A process that is in the middle of writing, until it is killed."""
    code = "with atomically(Path(sys.argv[1])) as draft: draft.write_text('half'); print(flush=True); input()"
    imports = "import sys; from pathlib import Path; from wordbind.files import atomically\n"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", imports + code, path], **pipes) as writer:
        writer.stdout.readline()
        yield
        writer.send_signal(signal.SIGKILL)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def pushed_lessons():
    times, hand = synthetic.path([(1, 0), (5, 1)], 9)
    live = Live({"hand": (feed := Pushed(100))}, wall_clock=False)
    feed.push(hand, times)
    feed.close()
    return live


def test_a_model_has_one_writer_and_a_kill_leaves_nothing_behind(cli, session, model, learned):
    with another_writer(model):
        assert cli("replay", "words", session, "--load", model, "--save", model).refused("in use by another wordbind")
        assert cli("repair", "name", model, "word", 0, "up").refused("in use by another wordbind")
        assert not cli("repair", "name", model, "word", 0, "up", "--out", model.with_name("n")).status
        assert len(names(model.parent)) == 4  # the other's draft and lock are left alone
    learned.save(model.with_name("n"), replace=True)
    assert names(model.parent) == ["m", "n"]
    assert not cli("repair", "name", model, "word", 0, "up").status


def test_a_run_holds_its_model_from_loading_to_saving(cli, session, model, tmp_path, monkeypatch):
    held, load = [], Model.load
    monkeypatch.setattr(Model, "load", lambda path: held.append(".m.wordbind-lock" in names(tmp_path)) or load(path))
    before = model.read_bytes()
    assert not cli("replay", "words", session, "--load", model, "--save", model).status
    assert held[1:] == [True, True]  # the first only looks whether it is a model
    assert names(tmp_path) == ["m", "m.1"]
    assert (tmp_path / "m.1").read_bytes() == before


def test_autosave_keeps_what_was_put_in_its_place(session, model):
    class Meddler(Sink):
        def close(self):
            Repair(model).name("word", 0, "up").model.save(model, replace=True)

    words.run(Recording(session), sinks=[saver := Autosave(model, every=1000, replace=True), Meddler()])
    assert Model.load(saver.earlier).steps["word"].names == {"0": "up"}


def test_a_full_disk_gets_one_line_and_leaves_no_part_of_a_file(cli, session, model, tmp_path):
    before = model.read_bytes()
    with room_for(len(before) * 9 // 10):  # for the smaller model, but not for the copy of this one
        assert cli("repair", "forget", model, "word", 0).refused("could not be saved")
    with room_for(5000):
        assert cli("export", session, "--out", tmp_path / "out").refused("out", "too large")
        assert cli("export", session, "--segments", "words", "--out", tmp_path / "out").refused("out", "too large")
        assert cli("cut", session, "--out", tmp_path / "out").refused("out", "too large")
        assert cli("replay", "words", session, "--save", model).refused("could not be saved")
    assert (names(tmp_path), model.read_bytes()) == (["m"], before)


def test_a_failed_save_is_reported_beside_a_failed_recording(tmp_path):
    with room_for(5000), pytest.raises(WordbindError, match=r"model could not be saved.*recording stopped"):
        actions.run(pushed_lessons(), sinks=[Recorder(tmp_path / "r"), Autosave(tmp_path / "r/model")])


def test_a_journal_is_deleted_only_once_its_copy_is_on_the_disk(tmp_path, monkeypatch):
    steps, folder = [], tmp_path / "r"

    def spy(owner, name, note):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given, **named: steps.append(note(*given)) or real(*given, **named))

    spy(os, "fsync", lambda file: os.fstat(file if isinstance(file, int) else file.fileno()).st_ino)
    spy(Path, "replace", lambda _, target: target.name)
    spy(Path, "unlink", lambda path: path.name)
    actions.run(pushed_lessons(), sinks=[Recorder(folder)])
    steps = steps[: steps.index("hand.journal")][::-1]
    for name in ("hand.parquet", "recording.json"):
        moved = steps.index(name)
        assert (steps[moved + 1], steps[moved - 1]) == ((folder / name).stat().st_ino, folder.stat().st_ino)


@pytest.mark.parametrize("length", [10**13, 10**30])
def test_a_model_that_declares_a_huge_array(cli, tmp_path, length):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": "<f8", "fortran_order": False, "shape": (length,)})
    with zipfile.ZipFile(tmp_path / "m", "w") as archive:
        archive.writestr("float64.npy", header.getvalue())
    assert cli("info", tmp_path / "m").refused("damaged")

"""Whole live sessions, on the real PortAudio and the real YARP."""

import signal
import subprocess
import time

import numpy as np
import pytest
import rig
import synthetic
from rig import ARM, eventually

from wordbind import Model
from wordbind.recordings import DEMO
from wordbind.sources import Recording


def marks(folder):
    return [(mark.kind, mark.detail) for mark in Recording(folder).read("marks")]


def test_it_learns_the_pairs_and_the_replay_prints_the_same_bytes(pulse, arm, start, cli, tmp_path):
    lessons = [row for row in Recording(DEMO).labels().to_pylist() if row["stream"] == "concept"][:16]
    rig.guide([0], rig.whole(Recording(DEMO, end=0.01), "joints").values)
    session = start("live", "grounding", "--arm", ARM, "--json")
    rig.tutor(Recording(DEMO, end=lessons[-1]["end"] + 1))
    time.sleep(1)
    assert session.end(signal.SIGINT) == 0

    pairs = [event for event in session.events("concept") if event["action"] is not None]
    assert all(pair["word"] is not None for pair in pairs)
    (folder,) = tmp_path.glob("session-*")
    exam = cli("replay", "grounding", DEMO, "--json", "--load", folder / "model", "--frozen", "--start", 98)
    meant = [row["label"] for row in Recording(DEMO).labels().to_pylist() if row["stream"] == "concept"][-8:]
    assert len(pairs) == len(lessons)
    assert synthetic.same_grouping([event["symbol"] for event in exam.events("concept")], meant)
    assert f"Recording to {folder.name}" in session.err
    said = [line.split()[0] for line in session.err.splitlines() if not line.startswith("note:")]
    assert said == ["Recording", "The", "Saved"], "no library may add to the greeting and the two farewells"
    assert cli("replay", "grounding", folder, "--json").out == session.out
    assert "the same" in cli("verify", folder).out
    assert {path.suffix for path in folder.iterdir()} == {".parquet", ".json", ".jsonl", ""}
    assert Model.load(folder / "model").pipeline == "grounding"
    assert (Recording(folder).facts["joints"].side, marks(folder)) == ("right", [])


def test_record_keeps_every_sample(pulse, start, tmp_path):
    samples = np.random.default_rng(0).integers(-9000, 9000, 2 * rig.RATE) / 32768
    session = start("record", "take", "--seconds", 4)
    rig.speak(samples).join()
    assert session.end() == 0
    assert Recording(tmp_path / "take").end == 4
    heard = rig.whole(Recording(tmp_path / "take"), "audio").values
    assert samples.astype(np.float32).tobytes() in heard.tobytes()


def test_sigterm_flushes_the_word_under_way_and_saves(pulse, start, tmp_path):
    session = start("live", "words", "--json", "--no-record", "--save", "model")
    voice = rig.speak(synthetic.sound([(1 + 0.5 * n, n % 3) for n in range(5)], 4))
    time.sleep(2.5)
    assert session.end(signal.SIGTERM) == 0
    voice.join()
    assert session.events("word")
    assert Model.load(tmp_path / "model").steps
    assert not list(tmp_path.glob("session-*"))


@pytest.mark.parametrize("seconds", np.random.default_rng(0).uniform(0.5, 4, 5).round(2))
def test_a_killed_session_opens_and_has_lost_little(pulse, arm, start, cli, tmp_path, seconds):
    rig.guide([0], np.full((1, 7), 20.0))  # the first rows of a board that is all zeros are left out
    session = start("live", "grounding", "--arm", ARM, "--record", "r")
    voice = rig.speak(synthetic.sound([(0.6, 0), (2, 1)], 3)[: int(seconds * rig.RATE)])
    time.sleep(seconds)
    lived = time.monotonic() - session.began
    session.end(signal.SIGKILL)
    voice.join()
    for stream in ("audio", "joints"):
        assert rig.whole(Recording(tmp_path / "r"), stream).timeline()[-1] > lived - 0.25
    assert cli("verify", tmp_path / "r").status == 0


def test_a_full_disk_ends_the_session_and_loses_nothing_written(pulse, start, cli, tmp_path):
    (disk := tmp_path / "disk").mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=200k", "tmpfs", disk], check=True)
    try:
        session = start("live", "words", "--record", "disk/r")
        assert session.end() == 1
        assert "No space left" in session.err.splitlines()[-1]
        assert "safe in disk/r" in session.err
        assert Recording(disk / "r").end > 2
        assert cli("verify", disk / "r").status == 0
    finally:
        subprocess.run(["umount", disk], check=True)


@pytest.mark.parametrize("victim", ["joints", "audio"])
def test_a_device_that_dies_is_a_gap_and_comes_back(pulse, arm, start, cli, tmp_path, victim):
    server = {"joints": arm, "audio": pulse}[victim]
    session = start("live", "grounding", "--arm", ARM, "--record", "r", "--json")
    time.sleep(1)
    server.close()
    eventually(lambda: f"{victim} has stopped arriving" in session.err)
    if victim == "joints":
        rig.speak(synthetic.sound([(3, 0)], 5)).join()
    else:
        times, hand = synthetic.path([(1.5, 0)], 5)
        rig.guide(times, 150 * (hand - synthetic.REST))
    assert session.events("word" if victim == "joints" else "action")
    server.start()
    eventually(lambda: f"{victim} has a gap" in session.err)
    time.sleep(1)
    assert session.end(signal.SIGINT) == 0
    assert not any(noise in session.err for noise in ("ALSA", "|yarp", "Expression"))
    assert [mark for mark in marks(tmp_path / "r") if mark[0] != "zeros"] == [("lost", victim), ("gap", victim)]
    assert np.isfinite(
        rig.whole(Recording(tmp_path / "r", start=Recording(tmp_path / "r").end - 0.5), victim).values
    ).any()
    assert cli("replay", "grounding", tmp_path / "r", "--json").out == session.out


def test_a_demonstration_marked_by_enter_is_one_action_whatever_its_pauses(arm, start, cli, tmp_path):
    times, hand = synthetic.path([(0, 0), (4, 1)], 6)
    angles = synthetic.angles(hand)
    rig.guide([0], angles[:1])
    session = start("live", "actions", "--arm", ARM, "--episodes", "key", "--record", "r", "--json")
    time.sleep(1)
    session.press("\r")
    rig.guide(times, angles)
    session.press("\r")
    (action,) = eventually(lambda: session.events("action"))
    assert action["symbol"] == 0 and action["end"] - action["start"] > 5
    assert session.end(signal.SIGINT) == 0
    assert "the same" in cli("verify", tmp_path / "r").out


def test_a_muted_and_a_clipping_microphone_are_pointed_out(pulse, start):
    session = start("record", "r")
    eventually(lambda: "muted" in session.err)
    rig.speak(50 * synthetic.sound([(0.1, 0)], 1)).join()
    eventually(lambda: "clipping" in session.err)

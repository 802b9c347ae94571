"""The rules between a word and a moving arm, against YARP's fake control board. tests/sinks has them without it."""

import signal
import subprocess
import threading
import time
from collections import Counter
from contextlib import closing, contextmanager

import numpy as np
import pytest
import rig
import synthetic
from rig import ARM, eventually

from wordbind import Sink, WordbindError
from wordbind.backends.yarp.arm import YarpArm
from wordbind.backends.yarp.board import Board
from wordbind.models.planning import Caps
from wordbind.pipelines import actions, tutor, words
from wordbind.recordings import DEMO
from wordbind.sinks import Compliant, Perform
from wordbind.sources import Arrays, Recording

REST = synthetic.angles(synthetic.REST[None])[0]


@pytest.fixture(scope="module")
def taught(session):
    return tutor.run(Recording(session)).model


@pytest.fixture
def board(arm, monkeypatch):
    """The arm at rest, with old direct targets far away. `sent` holds each command that is streamed to it."""
    rig.guide([0], [REST])
    with closing(Board(ARM)) as watcher:
        watcher.command(REST + 25)
        watcher.sent, command = [], Board.command

        def spy(self, angles, *joints):
            if threading.current_thread().name.startswith("Perform"):
                watcher.sent.append((time.monotonic(), angles))
            command(self, angles, *joints)

        monkeypatch.setattr(Board, "command", spy)
        yield watcher


def say(taught, kinds=(0,), meanwhile=None, before=(), arm=ARM, **options):
    """Say words, call `meanwhile`, and keep the run open until the sink has done. Gives what the sink told."""
    told, times = [], np.arange(800) / 100
    sink = Perform(arm, **{"move": True, "grace": 0.4, "tell": told.append, "stop": threading.Event()} | options)
    audio = synthetic.sound([(1 + 2 * n, kind) for n, kind in enumerate(kinds)], 8, seed=3)

    class Waiter(Sink):
        def advance(self, until):
            if meanwhile:
                meanwhile()
            eventually(lambda: not sink._job or sink._job.done(), 60)

    source = Arrays(audio=(audio, rig.RATE), joints=(times, np.tile(REST, (800, 1))), side="right", hardware="2")
    tutor.run(source, load=taught, frozen=True, sinks=[*before, sink, Waiter()])
    return "\n".join(told)


def when_moving(board, act):
    return lambda: eventually(lambda: len(board.sent) > 60) and act()


@contextmanager
def watching(read):
    """Collect readings from another thread."""
    readings, done = [], threading.Event()
    thread = threading.Thread(target=lambda: [readings.append(read()) for _ in iter(lambda: done.wait(0.003), True)])
    thread.start()
    yield readings
    done.set()
    thread.join()


def test_it_moves_within_the_caps_without_a_jump_and_puts_the_modes_back(taught, board):
    with watching(board.angles) as angles:
        assert say(taught, caps=Caps(30, 100)).startswith("performing action 0")
    times, sent = map(np.array, zip(*board.sent, strict=True))
    assert np.ptp(angles, axis=0).max() > 30
    assert np.abs(np.diff(angles, axis=0)).max() < 5
    assert np.abs(np.diff(sent, axis=0) / np.diff(times)[:, None]).max() <= 30
    assert np.abs(np.diff(sent[1:], 2, axis=0)).max() * 100**2 <= 100
    assert board.modes() == ["pos"] * 7
    np.testing.assert_allclose(board.angles(), REST, atol=1)


def test_without_move_or_for_an_unknown_word_nothing_is_touched(taught, board):
    with watching(board.modes) as modes:
        assert say(taught, move=False).startswith("would perform action 0")
        assert say(taught, kinds=[3]) == ""
    assert not board.sent
    assert all(each == ["pos"] * 7 for each in modes)


def test_limits_come_from_the_board(taught, names, tmp_path):
    settings = rig.ARM_FILE.read_text().partition("[LIMITS]")[0] + "[LIMITS]\n"
    for name, offset in (("Min", -2), ("Max", 2)):
        settings += f"{name} ({' '.join(map(str, np.pad(REST, (0, 9)) + offset))})\n"
    (tmp_path / "narrow.ini").write_text(settings)
    with closing(rig.fake_arm(tmp_path / "narrow.ini").start()):
        rig.guide([0], [REST])
        assert "cannot reach the path within its limits" in say(taught)


def test_no_start_from_outside_the_region_that_was_shown(taught, board):
    rig.guide([0], [REST + np.array([-40, 60, 0, 0, 0, 0, 0])])
    assert "from wherever it was shown" in say(taught)
    assert not board.sent


def test_no_command_without_a_valid_reading(taught, board):
    board.set_modes({6: "posd"})
    board.command(np.append(REST[:6], np.nan))
    eventually(lambda: np.isnan(board.reading().positions[6]))
    assert "no valid encoder reading" in say(taught)
    assert not board.sent


@pytest.mark.parametrize("mode", ["idl", "hwfa"])
def test_no_start_from_an_idle_or_faulted_joint(taught, board, mode):
    board.set_modes({3: mode})
    assert f"elbow is in mode '{mode}'" in say(taught)
    assert not board.sent
    assert board.modes() == ["pos"] * 3 + [mode] + ["pos"] * 3


def test_no_start_if_the_tutor_takes_the_arm_after_speaking(taught, board):
    told = say(taught, grace=1.5, meanwhile=lambda: rig.guide([0, 0.4], [REST, REST + 2]))
    assert "the arm is being moved" in told
    assert not board.sent


def test_one_movement_at_a_time(taught, board):
    told = say(taught, kinds=[0, 1])
    assert "not performing action 1: one movement at a time" in told
    assert told.count("any key stops it") == 1


def test_handover_from_compliant_and_back(taught, board):
    with watching(lambda: (board.modes()[3], board.compliant(3))) as states, watching(board.angles) as angles:
        say(taught, before=[Compliant(ARM, print)])
    moving = [n for n, state in enumerate(states) if state == ("posd", False)]
    assert ("pos", True) in states[: moving[0]]
    assert ("pos", True) in states[moving[len(moving) // 2] :]
    assert (board.modes(), board.compliant(3)) == (["pos"] * 7, False)
    assert np.abs(np.diff(angles, axis=0)).max() < 8


def test_a_broken_finger_is_no_reason_not_to_wave(taught, board):
    board.set_modes({9: "hwfa"})
    assert "stopped" not in say(taught)
    assert len(board.sent) > 100


def test_stale_encoders_stop_it(taught, board, arm):
    def freeze():
        arm.process.send_signal(signal.SIGSTOP)
        time.sleep(0.8)
        arm.process.send_signal(signal.SIGCONT)

    assert "encoders have gone stale" in say(taught, meanwhile=when_moving(board, freeze))
    assert len(board.sent) < 110
    assert board.modes() == ["pos"] * 7


def test_a_dead_board_stops_it(taught, board, arm):
    assert "check its control modes" in say(taught, meanwhile=when_moving(board, arm.close))
    assert len(board.sent) < 110


def test_a_held_arm_stops_it(taught, board):
    def hold():
        held = board.angles()
        while "posd" in board.modes():
            board.command(held)
            time.sleep(0.001)

    assert "something is holding the arm" in say(taught, meanwhile=when_moving(board, hold))
    assert board.modes() == ["pos"] * 7


def test_a_fault_midway_stops_it_and_is_not_cleared(taught, board):
    assert "is in mode 'hwfa'" in say(taught, meanwhile=when_moving(board, lambda: board.set_modes({2: "hwfa"})))
    assert board.modes() == ["pos"] * 2 + ["hwfa"] + ["pos"] * 4


def test_an_exception_stops_it(taught, board):
    with pytest.raises(ZeroDivisionError):
        say(taught, meanwhile=when_moving(board, lambda: 1 / 0))
    assert len(board.sent) < 100
    assert board.modes() == ["pos"] * 7


@pytest.mark.parametrize(
    ("changes", "hardware", "refusal"),
    [
        ({" r_": " l_", "(r_": "(l_"}, None, "a right arm's"),
        ({}, "1", "a version 2 iCub's, not a version 1's"),
        ({"prosup r_wrist_pitch r_wrist_yaw": "yaw r_wrist_roll r_wrist_pitch"}, None, "axes are not an iCub arm's"),
        ({"AxisName": "// AxisName"}, None, "axes are not an iCub arm's: joint0"),
    ],
)
def test_another_arm_is_refused(taught, names, tmp_path, changes, hardware, refusal):
    settings = rig.ARM_FILE.read_text()
    for old, new in changes.items():
        settings = settings.replace(old, new)
    (tmp_path / "arm.ini").write_text(settings)
    with closing(rig.fake_arm(tmp_path / "arm.ini").start()), pytest.raises(WordbindError, match=refusal):
        say(taught, arm=YarpArm(ARM, hardware))


def test_teach_then_tell_then_show(pulse, arm, start, cli, tmp_path):
    """The speaker is wired into the microphone, as in a room."""
    subprocess.run(
        ["pactl", "load-module", "module-loopback", "source=spk.monitor", "sink=mic", "latency_msec=30"], check=True
    )
    rows = [row for row in Recording(DEMO).labels().to_pylist() if row["stream"] == "concept"]
    first, second = (label for label, _ in Counter(row["label"] for row in rows[:16]).most_common(2))
    told = next(row for row in rows[-8:-4] if row["label"] == first)
    shown = next(row for row in rows[-4:] if row["label"] == second)
    rig.guide([0], rig.whole(Recording(DEMO, end=0.01), "joints").values)
    session = start("live", "tutor", "--arm", ARM, "--move", "--json", "--record", "r")
    rig.tutor(Recording(DEMO, end=rows[15]["end"] + 1.2))
    rig.speak(rig.whole(Recording(DEMO, told["start"] - 1.5, told["end"] + 0.8), "audio").values[:, 0]).join()
    eventually(lambda: "ended" in [mark.kind for mark in Recording(tmp_path / "r").read("marks")], 40)
    time.sleep(2)
    with (tmp_path / "played").open("wb") as played:
        listener = subprocess.Popen(["parec", "-d", "spk.monitor", "--latency-msec=20", *rig.RAW], stdout=played)
        moves = rig.whole(Recording(DEMO, shown["start"] - 0.3, shown["end"] + 0.3), "joints")
        with closing(Board(ARM)) as board:  # a hand takes the arm from where the robot left it, with no jump
            offset = np.linspace(1, 0, len(moves.times))[:, None] * (board.angles() - moves.values[0])
        rig.guide(moves.times, moves.values + offset)
        time.sleep(6)
        listener.terminate()
        listener.wait()
    assert session.end(signal.SIGINT) == 0

    assert [reply["lexicon"] for reply in session.events("reply")] == ["action", "word"], session.err
    assert (len(session.events("word")), len(session.events("action"))) == (17, 17)
    assert cli("replay", "tutor", tmp_path / "r", "--json").out == session.out

    began, ended = (mark.start for mark in Recording(tmp_path / "r").read("marks") if mark.detail == "moving")
    traced = rig.whole(Recording(tmp_path / "r", began - 1, ended + 1), "joints")
    sound = np.fromfile(tmp_path / "played", np.int16)
    for judge, stream, label, source in (
        (actions, "action", told["label"], Arrays(joints=(traced.times, traced.values), side="right", hardware="2")),
        (words, "word", shown["label"], Arrays(audio=(sound / 32768, rig.RATE))),
    ):
        reference = judge.run(Recording(DEMO)).model
        labels = [row["label"] for row in Recording(DEMO).labels().to_pylist() if row["stream"] == stream]
        symbols = judge.run(Recording(DEMO), load=reference, frozen=True)[stream]["symbol"].to_pylist()
        (found,) = judge.run(source, load=reference, frozen=True)[stream]["symbol"].to_pylist()
        assert labels[symbols.index(found)] == label

"""Whatever a user does at the terminal, the arm stops and is put back. The shell is a real one."""

import os
import signal
import subprocess
import sys
import time
from contextlib import closing, suppress

import numpy as np
import pytest
import rig
import synthetic
from rig import ARM, eventually

from wordbind.backends.yarp.board import Board
from wordbind.pipelines import tutor
from wordbind.sources import Recording

REST = synthetic.angles(synthetic.REST[None])[0]
GUIDE = ["record", "--no-mic", "--arm", ARM, "--hardware", "2", "--compliant"]
MOVE = ["live", "tutor", "--arm", ARM, "--load", "model", "--move", "--compliant", "--no-record", "--speaker", "none"]


@pytest.fixture(scope="module")
def taught(session):
    return tutor.run(Recording(session)).model


@pytest.fixture
def board(arm, taught, tmp_path):
    """Afterwards the arm must be as it was, which is not how a board starts."""
    taught.save(tmp_path / "model")
    rig.guide([0], [REST])
    with closing(Board(ARM)) as board:
        board.set_modes({1: "posd"})
        yield board
        assert board.modes([0, 1, 3, 4, 5, 6]) == ["pos", "posd", "pos", "pos", "pos", "pos"]
        assert not any(soft(board))


@pytest.fixture
def shell(tmp_path):
    """Type into bash. Gives all that it has shown."""
    keys, terminal = os.openpty()
    os.set_blocking(keys, False)
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
    bash, shown = subprocess.Popen(["setsid", "--ctty", "bash", "--norc", "-i"], cwd=tmp_path, **streams), []

    def type_in(text=""):
        os.write(keys, text.replace("wordbind", f"{sys.executable} -m wordbind").encode())
        with suppress(BlockingIOError):
            shown.append(os.read(keys, 65536).decode())
        return "".join(shown)

    yield type_in
    bash.send_signal(signal.SIGHUP)
    bash.wait()


def soft(board):
    return [board.compliant(joint) for joint in range(7)]


def set_moving(board):
    rig.speak(synthetic.sound([(2, 0)], 10, seed=3))
    eventually(lambda: np.abs(board.angles() - REST).max() > 5)


def test_compliant_softens_five_joints_in_position_mode(board, start):
    session = start(*GUIDE)
    assert (board.modes(), soft(board)) == (["pos"] * 7, [True] * 5 + [False] * 2)
    assert session.end(signal.SIGTERM) == 0


def test_compliant_checks_every_joint_before_it_changes_any(board, cli, tmp_path):
    board.set_modes({2: "idl"})
    assert "shoulder_yaw is in mode 'idl'" in cli(*GUIDE, tmp_path / "r").err


def test_a_fault_while_compliant_ends_the_session_and_is_not_cleared(board, start):
    session = start(*GUIDE)
    board.set_modes({2: "hwfa"})
    assert session.end() == 1
    assert "shoulder_yaw is in mode 'hwfa'" in session.err
    assert board.modes()[2] == "hwfa"


def test_an_arm_that_sags_is_made_stiff_where_it_is(board, start):
    session = start(*GUIDE, wait=False)
    eventually(lambda: all(soft(board)[:5]), 60)
    time.sleep(0.3)
    board._driver.viewIPositionControl().positionMove(3, REST[3] - 6)
    assert session.end() == 1
    assert "gravity compensation is not running" in session.err
    assert board.angles()[3] == pytest.approx(REST[3] - 6)


def test_one_wordbind_at_a_time_and_the_next_undoes_what_a_killed_one_left(board, start, cli, tmp_path):
    session = start(*GUIDE)
    assert cli(*GUIDE, tmp_path / "r").refused("another wordbind is using")
    assert soft(board)[0]
    session.end(signal.SIGKILL)
    assert "before a run that was killed" in cli(*GUIDE, tmp_path / "r", "--seconds", 0.2).err


@pytest.mark.parametrize("keys", ["\x03", "\x03\x03\x03", "\x1c"])
def test_ctrl_c_however_often_and_ctrl_backslash(board, pulse, start, keys):
    session = start(*MOVE)
    set_moving(board)
    for key in keys:
        session.press(key)
        time.sleep(0.03)
    assert session.end() == 0 or len(keys) > 1
    assert np.abs(board.angles() - REST).max() > 5


@pytest.mark.parametrize("key", ["x", "\x13", "\x1a"])
def test_any_key_stops_it_ctrl_s_and_ctrl_z_too(board, pulse, shell, key):
    shell(f"wordbind {' '.join(MOVE)}; echo status $?\n")
    eventually(lambda: "Ctrl-C stops" in shell(), 60)
    set_moving(board)
    shell(key)
    eventually(lambda: "stopped action 0: a key was pressed" in shell())
    shell("\x03")
    eventually(lambda: "status 0" in shell())


def test_keys_work_again_after_a_forced_suspension(board, pulse, shell, tmp_path):
    shell(f"sh -c 'echo $$ > pid; exec wordbind {' '.join(MOVE)}'\n")
    eventually(lambda: "Ctrl-C stops" in shell(), 60)
    os.kill(int((tmp_path / "pid").read_text()), signal.SIGSTOP)
    eventually(lambda: "Stopped" in shell())
    shell("fg; echo status $?\n")
    time.sleep(1)
    set_moving(board)
    shell("x")
    eventually(lambda: "a key was pressed" in shell())
    shell("\x03")
    eventually(lambda: "status 0" in shell())


@pytest.mark.parametrize(("ending", "cause"), [("&", "in the background"), ("< /dev/null", "not a terminal")])
def test_it_does_not_start_without_a_key_that_stops_it(board, pulse, shell, ending, cause):
    shell(f"wordbind {' '.join(MOVE)} {ending}\n")
    eventually(lambda: cause in shell(), 60)
    assert "no key could stop the arm" in shell()


def test_a_key_between_the_word_and_the_reply_keeps_it_still(board, pulse, start):
    session = start(*MOVE)
    rig.speak(synthetic.sound([(2, 0)], 5, seed=3))
    time.sleep(2.55)
    session.press("x")
    eventually(lambda: "not performing action 0: a key was pressed" in session.err)
    assert session.end(signal.SIGINT) == 0


def test_the_rest_of_a_sentence_is_no_call_to_stop(board, pulse, start, tmp_path):
    tutor.run(synthetic.lessons([0, 1, 2] * 4, joints=True)).model.save(tmp_path / "model")
    session = start(*MOVE, "--frozen")
    rig.speak(synthetic.sound([(2, (12, 0, 15))], 12))
    eventually(lambda: "performing" in session.err)
    assert "not performing" not in session.err
    assert session.end(signal.SIGINT) == 0


def test_speech_stops_it_and_starts_nothing(board, pulse, start):
    session = start(*MOVE, "--json")
    set_moving(board)
    rig.speak(synthetic.sound([(0, 1)], 3, seed=3, noise=0)).join()
    assert session.end(signal.SIGINT) == 0
    assert "stopped action 0: someone spoke" in session.err
    assert len(session.events("reply")) == 1

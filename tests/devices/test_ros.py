"""The real rclpy, in two processes. The other is a simulated arm: no real controller or robot is involved."""

import json
import re
import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
import rig
import synthetic
from rig import eventually

from wordbind.arms import load_arm
from wordbind.backends.ros2.node import node, ros
from wordbind.sources import Recording

MOVE = ["live", "tutor", "--ros", "--controller", "arm_controller", "--move", "--speaker", "none", "--json"]
LESSON = 4  # seconds


class Robot:
    def __init__(self, folder, *options):
        rig.require("rclpy", "mujoco")
        self.log = folder / "robot.log"
        command = [sys.executable, Path(__file__).with_name("ros_robot.py"), self.log, *options]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, text=True, bufsize=1)
        eventually(lambda: self.log.exists() and len(self.log.read_text()) > 5000, 60)
        self.home = self.since(0)[-1, 1:4]

    def do(self, **order):
        print(json.dumps(order, default=np.ndarray.tolist), file=self.process.stdin)

    def since(self, moment):
        """Rows of time, x, y, z, force, and the number of points in the last trajectory."""
        rows = np.array([line.split() for line in self.log.read_text().split("\n")[:-1]], float)
        return rows[rows[:, 0] >= moment]

    def close(self):
        self.process.kill()
        self.process.wait()


def gesture(kind, seed=0):
    return 0.5 * synthetic.gesture(kind, np.random.default_rng(seed))


def say(kind, seconds=12):
    return rig.speak(synthetic.sound([(2, kind)], seconds, seed=3))


@pytest.fixture
def robot(tmp_path):
    with closing(Robot(tmp_path)) as robot:
        yield robot


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    """The recording of a session in which four gestures were shown three times each, with their words."""
    folder, kinds = tmp_path_factory.mktemp("ros"), [0, 1, 2, 3] * 3
    with closing(rig.sound_server().start()), closing(Robot(folder)) as robot:
        session = rig.Session(folder, "live", "tutor", "--ros", "--speaker", "none", "--json", "--record", "r")
        voice = rig.speak(synthetic.sound([(2.5 + LESSON * n, kind) for n, kind in enumerate(kinds)], LESSON * 12.5))
        began = time.monotonic()
        for n, kind in enumerate(kinds):
            time.sleep(max(0, began + 2.2 + LESSON * n - time.monotonic()))
            robot.do(guide=robot.home + np.pad(gesture(kind, n), ((0, 30), (0, 0))))
        voice.join()
        assert session.end(signal.SIGINT) == 0, session.err
        assert not robot.since(0)[:, -1].any()
    return folder


@pytest.fixture
def moving(taught, robot, pulse, start):
    """A session whose arm is well on its way."""
    session = start(*MOVE, "--load", taught / "r/model", "--no-record")
    say(0)
    eventually(lambda: np.linalg.norm(robot.since(0)[-1, 1:4] - robot.home) > 0.04)
    return session


def test_the_session_replays_the_same_and_keeps_the_description(taught, cli):
    assert cli("replay", "tutor", taught / "r", "--json").out == (taught / "out.txt").read_text()
    assert Recording(taught / "r").facts["joints"].tip == load_arm().tip


def test_told_each_word_it_traces_its_gesture_and_publishes_events(taught, robot, pulse, start):
    with node("test") as listener:
        heard = []
        listener.create_subscription(ros("std_msgs.msg").String, "/wordbind/events", heard.append, 100)
        session = start(*MOVE, "--load", taught / "r/model", "--no-record")
        for kind in range(4):
            began, voice = time.monotonic(), say(kind)
            voice.join()
            apart = np.linalg.norm(robot.since(began)[:, None, 1:4] - (robot.home + gesture(kind)), axis=2)
            assert max(apart.min(axis=0).max(), apart.min(axis=1).max()) < 0.02, session.err
        assert session.end(signal.SIGINT) == 0
    assert "stopped" not in session.err
    assert [message.data for message in heard] == session.out.splitlines()


@pytest.mark.parametrize("how", ["kill", "key"])
def test_killed_or_stopped_midway_the_arm_stands_within_0_3_s(moving, robot, how):
    moment = time.monotonic()
    moving.process.kill() if how == "kill" else moving.press("x")
    time.sleep(1.5)
    rows = robot.since(moment - 0.2)
    away = np.linalg.norm(rows[:, 1:4] - rows[-1, 1:4], axis=1)
    assert away[0] > 0.01
    assert away[rows[:, 0] > moment + 0.3].max() < 0.001


def test_against_an_obstacle_it_stops_and_ceases_to_press(taught, robot, pulse, start):
    session = start(*MOVE, "--load", taught / "r/model", "--no-record")
    robot.do(obstacle=robot.home + gesture(0)[len(gesture(0)) // 2] * 1.1)
    say(0)
    eventually(lambda: "stopped action" in session.err)
    time.sleep(1)
    rows = robot.since(0)
    stop = rows[rows[:, -1] == 1][0]
    assert rows[:, 4].max() > 20
    assert rows[rows[:, 0] > stop[0] + 0.5, 4].max() < 5


def test_a_robot_that_falls_silent_stops_it(moving, robot):
    robot.process.send_signal(signal.SIGSTOP)
    # At speed, the last reading falls 10 degrees behind just before it counts as stale.
    eventually(lambda: re.search("stopped action 0: (the encoders have gone stale|something is holding)", moving.err))


def test_what_is_wrong_is_said_in_one_line(robot, pulse, start, tmp_path):
    def refusal(*options):
        (folder := tmp_path / str(time.monotonic())).mkdir()
        session = rig.Session(folder, "live", "tutor", "--no-record", "--speaker", "none", *options, wait=False)
        assert session.end() == 1
        return session.err.splitlines()[-1]

    assert "there is /joint_states" in refusal("--ros", "/joints")
    assert "--controller NAME" in refusal("--ros", "--move")
    assert "there is /arm_controller/joint_trajectory" in refusal("--ros", "--move", "--controller", "arm")
    assert "hand-guiding" in refusal("--ros", "--compliant")
    first = start(*MOVE, "--no-record")
    assert "another wordbind is using /arm_controller" in refusal(*MOVE[2:])
    first.end(signal.SIGKILL)
    assert start(*MOVE, "--no-record").end(signal.SIGINT) == 0


def test_without_a_description_it_learns_but_moves_only_with_a_urdf(pulse, start, tmp_path):
    (tmp_path / "arm.urdf").write_text(load_arm().urdf)
    with closing(Robot(tmp_path, "--bare")):
        assert start("live", "actions", "--ros", "--no-record").end(signal.SIGINT) == 0
        session = start(*MOVE, "--no-record", wait=False)
        assert session.end() == 1
        assert "add --urdf FILE" in session.err
        assert start(*MOVE, "--no-record", "--urdf", "arm.urdf").end(signal.SIGINT) == 0

"""The simulated arm from the command line: its window under Xvfb, with a real mouse's events, and its videos."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import av
import numpy as np
import pytest
from PIL import ImageGrab

from wordbind.pipelines import actions
from wordbind.sources import Recording

pytest.importorskip("mujoco", reason="needs the extra 'sim'")
pytestmark = pytest.mark.skipif(not os.environ.get("WORDBIND_WINDOWS"), reason="draws slowly: use `make test-sim`")


@pytest.fixture
def display(monkeypatch):
    assert shutil.which("Xvfb") and shutil.which("xdotool"), "needs Debian's xvfb and xdotool"
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "900x675x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        yield
        server.terminate()


def xdotool(*words):
    return subprocess.run(["xdotool", *map(str, words)], check=True, capture_output=True, text=True, timeout=120).stdout


@contextmanager
def window(folder, *arguments):
    command = [sys.executable, "-m", "wordbind", *map(str, arguments)]
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True) as process:
        try:
            xdotool("search", "--sync", "--onlyvisible", "--name", "^wordbind$", "windowfocus", "--sync")
            yield process
        finally:
            process.kill()


def drag_a_circle():
    xdotool("mousemove", 500, 400, "mousedown", 1)
    turns = np.linspace(0, 2 * np.pi, 60)
    for angle in turns - np.sin(turns):
        xdotool("mousemove", round(500 + 80 * np.sin(angle)), round(320 + 80 * np.cos(angle)), "sleep", 0.04)
    xdotool("sleep", 0.5, "mouseup", 1)


def shares(picture):
    """Of its pixels that are the gripper's orange, and the trail's blue."""
    red, _, blue = np.asarray(picture, int)[..., :3].T
    return np.mean(red - blue > 100), np.mean(blue - red > 100)


def test_the_mouse_teaches_a_movement_and_space_a_grasp_and_the_session_replays(display, cli, tmp_path):
    with window(tmp_path, "live", "actions", "--sim", "--record", "session", "--json") as process:
        while not (tmp_path / "session").exists():
            time.sleep(0.1)
        time.sleep(2)
        events = []
        for _ in range(2):
            drag_a_circle()
            (screenshot := ImageGrab.grab(xdisplay="")).save(tmp_path / "window.png")
            events.append(json.loads(process.stdout.readline()))
        xdotool("key", "space")
        events.append(json.loads(process.stdout.readline()))
        process.terminate()
        assert process.wait(60) == 0
    assert min(shares(screenshot)) > 0.001
    assert [event["symbol"] for event in events] == [0, 0, 1]
    assert not cli("verify", tmp_path / "session").status
    pose = actions.run(Recording(tmp_path / "session"), tap=["urdf"])["urdf"]
    assert 0.1 < np.ptp(pose["z"]) < 0.4 and pose["gripper"][-1].as_py() > 0.95


@pytest.fixture
def model(session, tmp_path):
    actions.run(Recording(session)).model.save(tmp_path / "model")
    return tmp_path / "model"


def test_a_preview_plays_in_the_window(display, model, tmp_path):
    with window(tmp_path, "perform", model, "--action", 0, "--sim"):
        assert any(time.sleep(0.3) or shares(ImageGrab.grab(xdisplay=""))[1] > 0.0005 for _ in range(60))


@pytest.mark.parametrize("name", ["action.mp4", "action.gif"])
def test_a_preview_is_filmed_with_no_display(model, tmp_path, monkeypatch, name):
    monkeypatch.delenv("DISPLAY", raising=False)
    command = [sys.executable, "-m", "wordbind", "perform", model, "--action", "0", "--sim", "--out", tmp_path / name]
    subprocess.run(command, check=True)
    with av.open(tmp_path / name) as video:
        trails = [shares(frame.to_image())[1] for frame in video.decode(video=0)]
    assert len(trails) > 20 and trails[-1] > trails[0] + 0.0005


def test_with_no_display_a_window_is_refused_in_one_line(cli, model, monkeypatch):
    for variable in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(variable, raising=False)
    assert cli("perform", model, "--action", 0, "--sim").refused("no window can be opened")

"""Simulated devices behind the real libraries: PulseAudio null sinks, a YARP name server and a fake iCub arm."""

import json
import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import threading
import time
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from wordbind.backends.yarp.board import DIRECT, Board
from wordbind.data.blocks import Joints, Sound

ARM = "/icubSim/right_arm"
ARM_FILE = Path(__file__).parents[2] / "docs/fake-arm.ini"
RATE = 16_000
RAW = ["--raw", "--format=s16le", f"--rate={RATE}", "--channels=1"]


def unavailable():
    """Why the rig cannot run here, or None."""
    search = os.pathsep.join([os.environ["PATH"], f"{sys.prefix}/bin"])
    lacking = [name for name in ("pyaudio", "yarp") if not find_spec(name)]
    lacking += [name for name in ("pulseaudio", "pacat", "yarpserver") if not shutil.which(name, path=search)]
    if lacking:
        return f"needs {', '.join(lacking)}"
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        return "needs a loopback-only network, because YARP multicasts: use `make test-devices`"
    return None


def require(*modules):
    if lacking := [name for name in modules if not find_spec(name)]:
        skip(f"needs {', '.join(lacking)}")


def skip(reason):
    import pytest  # the benchmarks use the rig without it

    (pytest.fail if os.environ.get("WORDBIND_REQUIRE_DEVICES") else pytest.skip)(reason)


def environment(folder):
    """Point every library at the rig's own servers."""
    (folder / "yarp.conf").write_text("127.0.0.1 10000 yarp\n")
    (folder / ".asoundrc").write_text("pcm.!default { type pulse }\nctl.!default { type pulse }\n")
    homes = ("HOME", "XDG_RUNTIME_DIR", "YARP_CONFIG_HOME", "YARP_DATA_HOME", "YARP_RUNTIME_DIR")
    return dict.fromkeys(homes, str(folder)) | {
        "PATH": os.pathsep.join([os.environ["PATH"], f"{sys.prefix}/bin"]),
        "YARP_DATA_DIRS": f"{sys.prefix}/share/yarp",
        "ALSA_PLUGIN_DIR": f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}/alsa-lib",
        "PULSE_SERVER": f"unix:{folder}/pulse.sock",
        "PULSE_SOURCE": "mic.monitor",
        "PULSE_SINK": "spk",
    }


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(0.02)
    return result


class Server:
    """A process that a test may kill and start again."""

    def __init__(self, command, ready):
        self.command, self.ready, self.process = [str(word) for word in command], ready, None

    def start(self):
        if self.process is None or self.process.poll() is not None:
            self.process = subprocess.Popen(self.command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            eventually(lambda: subprocess.run(self.ready, capture_output=True).returncode == 0)
        return self

    def close(self):
        self.process.kill()
        self.process.wait()


def sound_server(channels=1):
    sinks = [
        f"module-null-sink sink_name={name} rate={RATE} channels={count} format=s16le norewinds=1"
        for name, count in {"mic": channels, "spk": 1}.items()
    ]
    modules = [f"module-native-protocol-unix socket={os.environ['PULSE_SERVER'][5:]} auth-anonymous=1", *sinks]
    options = ["-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"]
    loads = [word for module in modules for word in ("-L", module)]
    return Server(["pulseaudio", *options, *loads], ["pactl", "get-sink-mute", "spk"])


def name_server():
    return Server(["yarpserver", "--ip", "127.0.0.1", "--socket", 10000, "--read"], ["yarp", "check"])


def device(port, *arguments):
    return Server(["yarpdev", *arguments], ["yarp", "exists", port])


def fake_arm(file=ARM_FILE, name=ARM):
    return device(f"{name}/stateExt:o", "--from", file, "--name", name)


def speak(samples):
    """Start playing floats into the virtual microphone. Gives a thread to join."""
    pcm = np.round(np.clip(samples, -1, 32767 / 32768) * 32768).astype("<i2").tobytes()
    command = ["pacat", "-d", "mic", "--latency-msec=100", *RAW, f"--channels={np.size(samples[0])}"]
    thread = threading.Thread(
        target=subprocess.run, args=[command], kwargs={"input": pcm, "stderr": subprocess.DEVNULL}
    )
    thread.start()
    return thread


def guide(times, angles):
    """Move the fake arm through these angles in real time, as a tutor's hand would, and put its modes back."""
    with closing(Board(ARM)) as board:
        before = dict(enumerate(board.modes()))
        board.set_modes(dict.fromkeys(before, DIRECT))
        began = time.monotonic() - times[0]
        for moment, row in zip(times, angles, strict=True):
            time.sleep(max(0, began + moment - time.monotonic()))
            board.command(row[:7])
        time.sleep(0.05)
        board.set_modes(before)


def whole(recording, stream):
    blocks = [block.split(recording.end)[0] for block in recording.read(stream)]
    return (Sound if stream == "audio" else Joints).join(blocks)


def tutor(recording):
    """Say and do what a recording holds."""
    joints, voice = whole(recording, "joints"), speak(whole(recording, "audio").values[:, 0])
    guide(joints.times, joints.values)
    voice.join()


class Session:
    """The command line in a process and a terminal of its own, once it is listening."""

    def __init__(self, folder, *arguments, wait=True):
        self.keys, terminal = os.openpty()
        self.files = {name: Path(folder) / f"{name}.txt" for name in ("out", "err")}
        with self.files["out"].open("w") as out, self.files["err"].open("w") as err:
            command = ["setsid", "--ctty", sys.executable, "-m", "wordbind", *map(str, arguments)]
            self.process = subprocess.Popen(command, cwd=folder, stdin=terminal, stdout=out, stderr=err)
        os.close(terminal)
        if wait:
            eventually(lambda: "Ctrl-C stops" in self.err or self.process.poll() is not None, 120)
            assert self.process.poll() is None, self.err
        self.began = time.monotonic()

    out = property(lambda self: self.files["out"].read_text())
    err = property(lambda self: self.files["err"].read_text())

    def events(self, stream):
        lines = self.out.split("\n")[:-1]
        return [event for event in map(json.loads, lines) if event["stream"] == stream]

    def press(self, keys):
        os.write(self.keys, keys.encode())

    def end(self, signal=None):
        """Give the exit status."""
        if signal:
            self.process.send_signal(signal)
        return self.process.wait(120)

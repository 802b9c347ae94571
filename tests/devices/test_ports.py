"""Each device by itself, and what is said when one is missing."""

import signal
import threading
import time
from contextlib import closing, contextmanager

import numpy as np
import pytest
import rig
import soundfile
import synthetic
from rig import ARM, eventually

from wordbind import Input, Live, Pipeline
from wordbind.backends.yarp.network import network
from wordbind.pipelines import words
from wordbind.sinks import Callback, YarpEvents
from wordbind.sources import Arrays, Microphone, Recording, YarpHand, YarpJoints, YarpSound, YarpTouch


def capture(seconds=1, sinks=(), **feeds):
    return Pipeline(*map(Input, [*feeds, "marks"])).run(Live(feeds, seconds), sinks=sinks)


@contextmanager
def sending(name, text, stamp=None):
    """A port that sends one Bottle 100 times a second."""
    yarp, done = network(), threading.Event()
    port = yarp.BufferedPortBottle()
    port.open(name)

    def send():
        while not done.wait(0.01):
            port.prepare().fromString(text)
            if stamp:
                port.setEnvelope(yarp.Stamp(0, stamp()))
            port.write()

    (thread := threading.Thread(target=send)).start()
    try:
        yield
    finally:
        done.set()
        thread.join()
        port.close()


def test_devices_lists_and_chooses(pulse, cli):
    assert "default" in cli("devices").out
    for choice in ("PULS", 0):
        assert len(capture(0.5, audio=Microphone(choice))["audio"]) == 8000
    for wrong in ("99", "studio"):
        assert cli("live", "words", "--mic", wrong, "--no-record").refused("no microphone matches", "(default)")


def test_a_rate_that_the_device_lacks(pulse):
    microphone = Microphone(rate=1)
    assert len(capture(0.5, audio=microphone)["audio"]) == microphone.facts.rate // 2 > 1000


def test_missing_devices(cli, tmp_path, names):
    assert cli("live", "words", "--record", tmp_path / "r").refused("no microphone")
    arguments = ["live", "actions", "--arm", ARM, "--hardware", 2, "--no-record"]
    assert cli(*arguments).refused("no YARP port", ARM)
    names.close()
    assert cli(*arguments).refused("yarpserver")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("port", ["", "/state:o", "/stateExt:o"])
def test_arm_ports(arm, port):
    rig.guide([0], np.array([[-30.5, 30, 0, 45, 0, 0, 0.1]]))
    joints = capture(joints=YarpJoints(ARM + port))["joints"]
    assert len(joints) > 60
    assert joints.num_columns == 17
    assert list(joints.to_pylist()[-1].values())[1:8] == [-30.5, 30, 0, 45, 0, 0, 0.1]


def test_torso_hand_and_touch_with_any_clock(names):
    feeds = {
        "torso": YarpJoints("/icub/torso"),
        "hand": YarpHand("/icub/cartesianController/left_arm"),
        "touch": YarpTouch("/skin", ["push", "pull"]),
    }
    with (
        sending("/icub/torso/state:o", "1 2 3", lambda: time.time() - 600),
        sending("/icub/cartesianController/left_arm/state:o", "-0.3 -0.2 0.1 0 0 1 3.1", lambda: 5.0),
        sending("/skin", "0 255 7"),
    ):
        result = capture(**feeds)
    assert feeds["hand"].facts.side == "left"
    pose = [-0.3, -0.2, 0.1, 0, 0, np.sin(1.55), np.cos(1.55)]
    for stream, values in {"torso": [1, 2, 3], "hand": pose, "touch": [0, 255]}.items():
        moment, *last = result[stream].to_pylist()[-1].values()
        assert last == values
        assert 0.8 < moment < 1
    assert not len(result["marks"])


def recorder(folder, samples, settings):
    soundfile.write(folder / "a.wav", samples, 16_000)
    options = (
        "--device deviceBundler --wrapper_device audioRecorder_nws_yarp --attached_device audioFromFileDevice "
        f"--name /mic --start true --send_sound_on_stop false --period 0.01 --driver_frame_size 160 {settings}"
    )
    return closing(rig.device("/mic/audio:o", *options.split(), "--file_name", folder / "a.wav").start())


def test_sound_arrives_exactly(names, tmp_path):
    samples = np.random.default_rng(0).integers(-9000, 9000, (20 * 16_000, 2), np.int16)
    settings = "--min_samples_over_network 320 --max_samples_over_network 320 --AUDIO_BASE::samples 16000"
    with recorder(tmp_path, samples, settings):
        heard = capture(2, audio=YarpSound("/mic"))["audio"][8000:]
    assert (np.column_stack(heard.columns[1:]) * 32768).astype(np.int16).tobytes() in samples.tobytes()


def test_yarps_default_packets_lose_no_sound(names, tmp_path):
    samples = np.random.default_rng(0).integers(-9000, 9000, 30 * 16_000, np.int16)
    with recorder(tmp_path, samples, "--AUDIO_BASE::samples 48000"):
        result = capture(5, audio=YarpSound("/mic"))
    assert not len(result["marks"])
    assert (result["audio"].column(1).to_numpy()[16_000:] * 32768).astype(np.int16).tobytes() in samples.tobytes()


@pytest.mark.parametrize("gains", [(0, 1), (1, -1)])
def test_a_microphone_on_the_second_input_or_in_antiphase(start, gains):
    with closing(rig.sound_server(channels=2).start()):
        session = start("live", "words", "--json", "--no-record", "--seconds", 6)
        rig.speak(synthetic.sound([(2, 0), (3.5, 1)], 5)[:, None] * gains).join()
        assert session.end() == 0
    assert len(session.events("word")) == 2
    assert "muted" not in session.err


@pytest.mark.parametrize(
    ("name", "old", "new", "hardware", "expected"),
    [
        ("/robot/limb", "", "", None, ("2", "right", "shoulder_pitch")),
        (ARM, "AxisName", "// AxisName", None, ("2", "right", "shoulder_pitch")),
        ("/robot/limb", "AxisName", "// AxisName", "1", ("1", "right", "shoulder_pitch")),
        ("/robot/limb", "AxisName", "// AxisName", None, (None, None, "joint_0")),
        (ARM, "r_wrist_prosup", "r_wrist_roll", None, (None, "right", "r_shoulder_pitch")),
    ],
)
def test_joints_are_an_icubs_only_if_something_says_so(names, tmp_path, name, old, new, hardware, expected):
    (tmp_path / "arm.ini").write_text(rig.ARM_FILE.read_text().replace(old, new))
    with closing(rig.fake_arm(tmp_path / "arm.ini", name).start()):
        capture(0.2, joints=(joints := YarpJoints(name, hardware=hardware)))
    assert (joints.facts.hardware, joints.facts.side, joints.facts.columns[0]) == expected


def test_a_port_is_a_stream_of_any_name(names, cli, tmp_path):
    with sending("/ft:o", "1 2.5 3"):
        assert not cli("record", tmp_path / "r", "--no-mic", "--stream", "force=/ft:o", "--seconds", 0.5).status
    assert next(iter(Recording(tmp_path / "r").read("force"))).values[-1].tolist() == [1, 2.5, 3]
    assert cli("record", tmp_path / "s", "--stream", "/ft:o").refused("NAME=PORT")


def test_enter_or_a_button_marks_demonstrations(names, start, tmp_path):
    button = network().BufferedPortBottle()
    button.open("/pedal")

    def pedal(down):
        button.prepare().fromString(str(down))
        button.writeStrict()

    with sending("/hand", "0.1 0.2 0.3"), closing(button):
        for folder, episodes in {"keyed": "key", "pedalled": "/pedal"}.items():
            session = start("record", folder, "--no-mic", "--hand", "/hand", "--episodes", episodes)
            for down, pause in [(1, 0.2), (1, 1.3), (0, 0.5)]:  # the second is the key repeating
                session.press("\r") if episodes == "key" else pedal(down)
                time.sleep(pause)
            assert session.end(signal.SIGINT) == 0
            began, ended = Recording(tmp_path / folder).read("episodes")
            assert (began.kind, ended.kind) == ("began", "ended")
            assert ended.start - began.start == pytest.approx(1.5, abs=0.2)
            assert "the demonstration ended" in session.err


def test_events_are_published_as_bottles(names):
    yarp = network()
    reader = yarp.BufferedPortBottle()
    reader.setStrict(True)
    reader.open("/reader")
    plug = Callback(lambda _: yarp.Network.connect("/events", "/reader"), "audio")
    source = Arrays(audio=(synthetic.sound([(1, 0), (3, 1)], 5), synthetic.RATE))
    expected = words.run(source, sinks=[YarpEvents("/events", ["word"]), plug])["word"].to_pylist()
    assert len(expected) == 2
    for event in expected:
        bottle = eventually(lambda: reader.read(False))
        assert bottle.find("stream").asString() == "word"
        assert (bottle.find("symbol").asInt32(), bottle.find("end").asFloat64()) == (event["symbol"], event["end"])
    reader.close()

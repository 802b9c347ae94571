"""Real robot logs and odd WAV headers. They are other people's, and are read only if they lie beside the checkout."""

from pathlib import Path

import numpy as np
import pytest
import soundfile

from wordbind.pipelines import actions, words
from wordbind.sinks import record
from wordbind.sources import Files

OUTSIDE = Path(__file__).parents[2] / "shared"
pytestmark = pytest.mark.skipif(not OUTSIDE.exists(), reason="needs the reference files in ../shared")


def found(pattern):
    return pytest.mark.parametrize("path", sorted(OUTSIDE.glob(pattern)), ids=lambda path: path.name)


def values(recording, stream):
    return np.concatenate([block.values for block in recording.read(stream)])


@found("formats/wav/*/*.wav")
def test_wav_headers(path, tmp_path):
    recording = record(Files(audio=path), tmp_path / "r")
    padded = np.array([[-96, 23_052], [8_388_607, -8_360_672]]) / 2**23  # as their makers state
    expected = padded if "24bit-4byte" in path.name else soundfile.read(path, always_2d=True)[0]
    np.testing.assert_allclose(values(recording, "audio"), expected, atol=1e-7)
    assert not len(words.run(recording)["word"])


@found("formats/yarpdatadumper/*")
def test_dumper_forms(path, tmp_path):
    stream = "audio" if path.name in ("audio", "tiny") else "touch" if "noenv" in path.name else "joints"
    rows = values(record(Files(**{stream: path}), tmp_path / "r"), stream)
    lines = (path / "data.log").read_text().splitlines()
    if stream == "audio":
        channels = [np.array(line.split("(")[1][:-1].split(), int).reshape(2, -1) for line in lines]
        assert (rows * 32768 == np.hstack(channels).T).all()
    else:
        assert rows[:, :2].tolist() == [[1.5, 2] if stream == "touch" else [-30.5, 30.25]] * len(lines)


@found("robot/icub-arm-logs/*.log")
def test_real_arm_logs(path):
    source = Files(joints=path, hardware="2")
    assert (values(source, "joints") == np.loadtxt(path)[:, 2:]).all()
    assert source.facts["joints"].side == ("left" if "Left" in path.name else "right")
    assert len(actions.run(source)["action"])


@found("robot/icub-hand-logs/state*")
def test_real_hand_logs(path):
    events = actions.run(Files(hand=path))["action"].to_pylist()
    assert len(events) == (2 if path.name.endswith("9") else 1)
    assert all(event["end"] - event["start"] < 10 for event in events)


@found("formats/odd/*.[mfw][pl4a][3av]*")
def test_sound_with_no_true_length(path):
    source = Files(audio=path)
    assert source.end == pytest.approx(126, abs=1.1)
    symbols = words.run(source)["word"]["symbol"]
    assert (len(symbols), len(symbols.unique())) == (28, 4)


@found("formats/odd/zeros_*.csv")
def test_rows_of_zeros(path):
    symbols = actions.run(Files(joints=path))["action"]["symbol"]
    assert (len(symbols), len(symbols.unique())) == (28, 4)


@pytest.mark.parametrize(
    ("stream", "name", "options", "shape"),
    [
        ("joints", "ros1/reem_wave.bag", {}, (521, 42)),
        ("joints", "ros1/hebi_arm.bag", {"topics": {"joints": "/hebi/joint_states"}}, (2911, 3)),
        ("joints", "ros1/dvrk_nameless.bag", {}, (825, 8)),
        ("hand", "ros1/poses.bag", {"topics": {"hand": "groundtruth"}}, (417, 7)),
        ("audio", "ros1/audio_mp3.bag", {}, (220_032, 2)),
        ("audio", "ros1/audio_pcm.bag", {}, (76_320, 1)),
        ("audio", "ros1/audio_utterances.bag", {"audio_rate": 16_000}, (74_176, 1)),
        ("joints", "ros2_sqlite", {}, (579, 2)),
        ("joints", "lerobot_v21", {}, (2031, 26)),
        ("joints", "lerobot_v3", {}, (1492, 6)),
    ],
)
def test_real_bags_and_data_sets(stream, name, options, shape):
    pytest.importorskip("rosbags")
    rows = values(Files({stream: OUTSIDE / "arms" / name}, **options), stream)
    assert rows[np.isfinite(rows).all(axis=1)].shape == shape

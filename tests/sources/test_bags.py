"""ROS bags, which `rosbags` writes here in each of the three formats."""

import io
import sqlite3
from contextlib import closing

import numpy as np
import pytest
import soundfile
from sources.test_urdf_option import URDF

from wordbind import WordbindError
from wordbind.sources import Files, Recording
from wordbind.sources.importers.bags.bag import DEFINITIONS

typesys, rosbag1, rosbag2 = (pytest.importorskip(f"rosbags.{name}") for name in ("typesys", "rosbag1", "rosbag2"))

STATE, AUDIO = "sensor_msgs/msg/JointState", "audio_common_msgs/msg/AudioData"
TIMES = np.arange(100) / 50
ANGLES = np.column_stack([1 + np.sin(TIMES), np.cos(TIMES), TIMES / 10])
SAMPLES = np.random.default_rng(0).integers(-3000, 3000, 32_000).astype("<i2")


def write(path, messages, zero=1_700_000_000):
    """Each message is (seconds, topic, type, fields). Fields that are not given are empty, the stamp among them."""
    old = path.suffix == ".bag"
    store = typesys.get_typestore(typesys.Stores.ROS1_NOETIC if old else typesys.Stores.LATEST)
    for name, text in DEFINITIONS.items():
        store.register(typesys.get_types_from_msg(text, name))

    def make(kind, given):
        fields = {}
        for name, (node, about) in store.fielddefs[kind][1]:
            empty = {"BASE": "" if about[0] == "string" else 0, "SEQUENCE": [] if name == "name" else np.empty(0)}
            fields[name] = (
                make(about, given.get(name, {})) if node.name == "NAME" else given.get(name, empty[node.name])
            )
        return store.types[kind](**fields)

    plugin = rosbag2.StoragePlugin.MCAP if path.name == "mcap" else rosbag2.StoragePlugin.SQLITE3
    with rosbag1.Writer(path) if old else rosbag2.Writer(path, version=8, storage_plugin=plugin) as bag:
        kinds = {topic: kind for _, topic, kind, _ in messages}
        topics = {topic: bag.add_connection(topic, kind, typestore=store) for topic, kind in kinds.items()}
        for time, topic, kind, given in sorted(messages, key=lambda each: each[0]):
            raw = (store.serialize_ros1 if old else store.serialize_cdr)(make(kind, given), kind)
            bag.write(topics[topic], zero * 10**9 + round(time * 1e9), raw)
    return path


def states(names="abc", values=ANGLES, topic="/joint_states", times=TIMES):
    return [
        (time, topic, STATE, {"name": list(names), "position": row}) for time, row in zip(times, values, strict=True)
    ]


def sound(data, size, seconds, start=0.0):
    pieces = [np.frombuffer(data[first : first + size], np.uint8) for first in range(0, len(data), size)]
    ends = start + seconds * np.cumsum(list(map(len, pieces))) / len(data)
    return [(end, "/audio", AUDIO, {"data": piece}) for end, piece in zip(ends, pieces, strict=True)]


def rows(source, stream):
    return np.vstack([np.column_stack([block.timeline(), block.values]) for block in source.read(stream)])


@pytest.mark.parametrize(("name", "zero"), [("a.bag", 1_700_000_000), ("mcap", 45), ("sqlite", 1_700_000_000)])
def test_joints_and_sound_keep_their_places_on_one_clock(name, zero, tmp_path, cli):
    shuffled = states("cab", ANGLES[1::2, [2, 0, 1]].copy(), times=TIMES[1::2])
    messages = [*states(values=ANGLES[::2], times=TIMES[::2]), *shuffled, *sound(SAMPLES.tobytes(), 641, 2, 0.5)]
    bag = write(tmp_path / name, messages, zero)
    outcome = cli("import", "--joints", bag, "--audio", bag, "--out", tmp_path / "r")
    assert "16,000 Hz" in outcome.err
    recording = Recording(tmp_path / "r")
    assert (recording.facts["joints"].columns, recording.facts["joints"].units) == (tuple("abc"), "rad")
    np.testing.assert_allclose(rows(recording, "joints"), np.column_stack([TIMES, ANGLES]), atol=1e-6)
    np.testing.assert_array_equal(rows(recording, "audio")[:, 1] * 32768, [*[np.nan] * 8000, *SAMPLES])


def test_a_gripper_with_a_publisher_of_its_own(tmp_path, caplog):
    gripper = states(["finger"], np.array([[0.04], [0.01]]), times=[0.105, 1.005])
    velocities = [(0.5, "/joint_states", STATE, {"name": list("abc")})]
    source = Files(joints=write(tmp_path / "a.bag", [*states(), *gripper, *velocities]))
    expected = np.column_stack([TIMES, ANGLES, np.where(TIMES > 1.005, 0.01, 0.04)])
    np.testing.assert_allclose(rows(source, "joints"), expected, atol=1e-6)
    assert "leaving out 1 message" in caplog.text


def test_joints_without_names_keep_their_order(tmp_path):
    values = np.tile(np.arange(1.0, 13), (100, 1))
    np.testing.assert_array_equal(
        rows(Files(joints=write(tmp_path / "a.bag", states("", values))), "joints")[:, 1:], values
    )


def test_where_several_topics_fit_they_are_listed(tmp_path, cli):
    bag = write(tmp_path / "a.bag", [*states(), *states(values=-ANGLES, topic="/commands")])
    command = ["import", "--out", tmp_path / "r", "--joints", bag]
    assert cli(*command).refused("--topic joints=TOPIC", "/commands, /joint_states")
    assert cli(*command, "--topic", "joints=/none").refused("no topic /none", "/commands")
    assert cli(*command, "--topic", "joints=commands", "--hand", bag).refused(
        "no PoseStamped", "/commands (JointState)"
    )
    assert not cli(*command, "--topic", "joints=commands").status
    np.testing.assert_array_equal(rows(Recording(tmp_path / "r"), "joints")[:, 1:], -ANGLES)


def test_a_pose_and_a_force(tmp_path):
    pose = {"pose": {"position": {"x": 0.1, "y": 0.2, "z": 0.3}, "orientation": {"y": 0.6, "w": 0.8}}}
    wrench = {"wrench": {"force": {"z": 9.0}, "torque": {"x": 2.0}}}
    kinds = {"/pose": ("geometry_msgs/msg/PoseStamped", pose), "/ft": ("geometry_msgs/msg/WrenchStamped", wrench)}
    bag = write(tmp_path / "mcap", [(time, topic, *each) for time in TIMES for topic, each in kinds.items()])
    source = Files(hand=bag, force=bag)
    assert rows(source, "hand")[0].tolist() == [0, 0.1, 0.2, 0.3, 0, 0.6, 0, 0.8]
    assert rows(source, "force")[0].tolist() == [0, 0, 0, 9, 2, 0, 0]
    assert [group.units for group in source.facts["force"].groups] == ["N", "N m"]


def test_mp3_keeps_its_gaps(tmp_path):
    soundfile.write(file := io.BytesIO(), SAMPLES, 32_000, format="MP3", bitrate_mode="CONSTANT", compression_level=0.5)
    twice = [*sound(file.getvalue(), 400, 1.1), *sound(file.getvalue(), 400, 1.1, 3)]
    source = Files(audio=write(tmp_path / "a.bag", twice))
    times, values = rows(source, "audio").T
    assert source.facts["audio"].rate == 32_000
    assert times[np.isnan(values)][[0, -1]] == pytest.approx([1.1, 3], abs=0.06)


def test_bare_samples_need_their_format_unless_it_shows(tmp_path):
    utterances = [*sound(SAMPLES.tobytes(), 64_000, 1), *sound(SAMPLES.tobytes(), 64_000, 1, 4)]
    with pytest.raises(WordbindError, match="--audio-rate"):
        Files(audio=write(tmp_path / "a.bag", utterances))
    assert Files(audio=tmp_path / "a.bag", audio_rate=16_000, audio_channels=2).end == pytest.approx(5)

    # As Humble records it: with no definitions of its types.
    info = {"channels": 2, "sample_rate": 16_000, "sample_format": "S16LE", "coding_format": "wave"}
    bag = write(tmp_path / "humble", [(0, "/audio_info", "audio_common_msgs/msg/AudioInfo", info), *utterances])
    with closing(sqlite3.connect(next(bag.glob("*.db3")))) as database, database:
        database.execute("DELETE FROM message_definitions")
    next(bag.glob("*.db3")).rename(bag / "renamed.db3")
    np.testing.assert_array_equal(rows(Files(audio=bag), "audio")[-16_000:, 1:].ravel() * 32768, SAMPLES)


@pytest.mark.parametrize("name", ["a.bag", "mcap", "sqlite"])
@pytest.mark.parametrize("share", [0, 0.5, 0.9])
def test_a_truncated_bag_gets_one_line(name, share, tmp_path, cli):
    bag = write(tmp_path / name, states())
    file = bag if bag.is_file() else next(each for each in bag.iterdir() if each.suffix != ".yaml")
    file.write_bytes(file.read_bytes()[: int(share * file.stat().st_size)])
    assert cli("import", "--joints", bag, "--out", tmp_path / "r").refused("damaged or cut short")


def test_a_bags_description_is_used_if_it_fits(tmp_path, caplog):
    description = (0, "/robot_description", "std_msgs/msg/String", {"data": URDF})
    source = Files(joints=write(tmp_path / "a.bag", [description, *states()]))
    assert (source.facts["joints"].tip, source.assumptions[-1][-3:]) == ("hand", ": c")
    assert not Files(joints=write(tmp_path / "b.bag", [description, *states("xyz")])).facts["joints"].urdf
    assert "robot_description is not used" in caplog.text

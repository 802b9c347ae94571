"""Streams of any name, whole poses and episodes, from every source and through a recording."""

import numpy as np
import pytest

from wordbind import Group, Hand, Input, Live, Pipeline, WordbindError
from wordbind.analysis import export
from wordbind.data.facts import GRIPPER, ORIENTATION, POSITION
from wordbind.models.robots.icub import JOINTS
from wordbind.recordings import DEMO
from wordbind.sinks import Recorder, Viewer, record
from wordbind.sources import Arrays, Files, Pushed, Recording

TIMES = np.arange(40) / 20
POSE = np.tile([0.1, 0.2, 0.3, 0, 0.6, 0, 0.8, 0.5], (len(TIMES), 1))


def numbers(width):
    values = np.random.default_rng(width).normal(size=(len(TIMES), width))
    values[5:9] = np.nan
    return values


def rows(source, stream):
    return np.vstack([np.column_stack([block.times, block.values]) for block in source.read(stream)])


def edges(source):
    return [(mark.kind, round(mark.decided, 3)) for mark in source.read("episodes")]


@pytest.fixture
def table(tmp_path):
    def write(header, values, name="table.csv"):
        np.savetxt(tmp_path / name, np.column_stack([TIMES, values]), delimiter=",", header=f"time,{header}")
        return tmp_path / name

    return write


@pytest.mark.parametrize("width", [1, 6, 300])
def test_a_signal_survives_recording_cutting_export_and_import(width, tmp_path, cli):
    values = numbers(width)
    recording = record(Arrays(force=(TIMES, values), units={"force": "N"}), tmp_path / "r")
    assert [(group.name, len(group.columns), group.units) for group in recording.facts["force"].groups] == [
        ("force", width, "N")
    ]
    replayed = Pipeline(Input("force")).run(recording, chunk=0.3)["force"]
    np.testing.assert_array_equal(np.column_stack(replayed.columns), np.column_stack([TIMES, values]))
    assert not cli("cut", recording.path, "--start", 1, "--out", tmp_path / "cut").status
    np.testing.assert_array_equal(rows(Recording(tmp_path / "cut"), "force")[:, 1:], values[20:])
    (path,) = export(recording, tmp_path / "files")
    assert "side    20 Hz" in cli("import", "--stream", f"side={path}", "--out", tmp_path / "again").out
    again = Recording(tmp_path / "again")
    np.testing.assert_array_equal(rows(again, "side"), rows(recording, "force"))
    assert again.facts["side"].units == "N"


def test_columns_are_grouped_by_their_units(table):
    assert Files(wrench=table("fx (N),fy (N),tz [N m]", numbers(3))).facts["wrench"].groups == (
        Group("wrench", ("fx (N)", "fy (N)"), "N"),
        Group("wrench_2", ("tz [N m]",), "N m"),
    )


def test_a_recording_of_format_1_gets_its_groups():
    assert Recording(DEMO).facts["joints"].groups == (Group("joints", JOINTS, "deg"),)


def test_a_stream_of_any_name_keeps_its_kind(tmp_path):
    recording = record(Arrays(left=Hand(times=TIMES, values=POSE)), tmp_path / "r")
    assert isinstance(next(recording.read("left")), Hand)
    assert recording.facts["left"].group("gripper") == slice(7, 8)


@pytest.mark.parametrize("name", ["../up", "labels", "Audio", "remark", "marks", "a b"])
def test_a_name_that_cannot_be_a_stream_is_refused(name, table):
    with pytest.raises(WordbindError, match="name"):
        Files({name: table("a", numbers(1))})


def test_pushed_streams_and_a_button_are_recorded(tmp_path):
    feeds = {"object": Pushed(20, 100), "hand": Pushed(20, 8), "episodes": Pushed(20)}
    live = Live(feeds, wall_clock=False)
    feeds["object"].push(numbers(100), TIMES)
    feeds["hand"].push(POSE, TIMES)
    feeds["episodes"].push([[0], [1], [1], [0]], [0.1, 0.5, 0.7, 1.5])
    for feed in feeds.values():
        feed.close()
    Pipeline(Input("object")).run(live, sinks=[Recorder(tmp_path / "r", keep_run=False)])
    recording = Recording(tmp_path / "r")
    np.testing.assert_array_equal(rows(recording, "object")[:, 1:], numbers(100))
    assert recording.facts["hand"].groups == (POSITION, ORIENTATION, GRIPPER)
    assert edges(recording) == [("began", 0.5), ("ended", 1.5)]


@pytest.mark.parametrize(
    "header", ["gripper,qw,qz,qy,qx,z,y,x", "gripper_width," + "{o}w,{o}z,{o}y,{o}x,{p}z,{p}y,{p}x"]
)
def test_a_pose_goes_by_its_headings(header, table):
    source = Files(hand=table(header.format(o="pose.orientation.", p="pose.position."), POSE[:, ::-1]))
    np.testing.assert_array_equal(rows(source, "hand")[:, 1:], POSE)
    assert source.facts == Arrays(hand=(TIMES, POSE)).facts


def test_only_the_position_has_a_length_unit(table):
    path = table("x,y,z,gripper", POSE[:, [0, 1, 2, 7]] * [1000, 1000, 1000, 1])
    np.testing.assert_allclose(rows(Files(hand=path, length_unit="mm"), "hand")[:, 1:], POSE[:, [0, 1, 2, 7]])


def test_a_bad_quaternion_names_the_cause(table):
    long = POSE[:, :7].copy()
    long[10, 3:] *= 2
    pushed = Pushed(20, 7)
    pushed.open("hand")
    for give in (
        lambda: Files(hand=table("x,y,z,qx,qy,qz,qw", long)),
        lambda: Arrays(hand=(TIMES, long)),
        lambda: pushed.push(long, TIMES),
    ):
        with pytest.raises(WordbindError, match=r"quaternion .* at 0.5 s has length 2"):
            give()
    with pytest.raises(WordbindError, match="lacks the column 'qw'"):
        Files(hand=table("x,y,z,qx,qy,qz", POSE[:, :6]))


def test_joints_are_an_icubs_only_if_something_says_so(table, tmp_path):
    angles, names = np.tile(np.arange(7.0) / 10, (len(TIMES), 1)), [f"panda_joint{n}" for n in range(7, 0, -1)]
    panda = Files(joints=table(",".join(names), angles), side="left", angle_unit="rad")
    assert panda.facts["joints"].groups == (Group("joints", tuple(names), "rad"),)
    np.testing.assert_array_equal(rows(panda, "joints")[:, 1:], angles)
    assert Files(joints=export(panda, tmp_path / "files")[0]).facts["joints"].groups == panda.facts["joints"].groups

    def dumped(port):
        (tmp_path / "info.log").write_text(f"[1.0] {port} [connected]\n")
        (tmp_path / "data.log").write_text("".join(f"0 {time:.6f} 1 2 3 45 5 6 7\n" for time in TIMES))
        return Files(joints=tmp_path).facts["joints"]

    def pushed(*arguments, **options):
        (feed := Pushed(20, *arguments, **options)).open("joints")
        return feed.facts

    others = [panda.facts["joints"], dumped("/ergocub/left_arm/state:o"), pushed(), pushed(3)]
    assert not any(facts.hardware for facts in [*others, Arrays(joints=(TIMES, angles)).facts["joints"]])
    icubs = [
        Files(joints=table(",".join(JOINTS), angles * 100)).facts["joints"],
        Files(joints=table(",".join(names), angles * 100), hardware="2").facts["joints"],
        Arrays(joints=(TIMES, dict(zip(JOINTS, angles.T * 100, strict=True)))).facts["joints"],
        dumped("/icubSim/left_arm/state:o"),
        pushed(hardware="2"),
    ]
    assert {(facts.hardware, facts.columns) for facts in icubs} == {("2", JOINTS)}


def test_columns_that_are_left_out_get_a_warning(table, cli, tmp_path):
    path = table("x,y,z,speed,quality", POSE[:, :5])
    assert "leaving out speed, quality" in cli("import", "--hand", path, "--out", tmp_path / "r").err


def test_episodes_are_kept_cut_and_exported(table, cli, tmp_path):
    (spans := tmp_path / "episodes.csv").write_text("start,end\n1,2\n0,1\n")
    cli("import", "--hand", table("x,y,z", POSE[:, :3]), "--episodes", spans, "--out", tmp_path / "r")
    recording = Recording(tmp_path / "r")
    assert edges(recording) == [("began", 0), ("ended", 1), ("began", 1), ("ended", 2)]
    files = {path.stem: path for path in export(Recording(recording.path, 0.5), tmp_path / "files")}
    assert edges(Files(**files)) == [("began", 0.5), ("ended", 1.5)]


@pytest.mark.parametrize(
    ("spans", "cause"),
    [
        ([(0, 1), (1.5, 1.9), (0.5, 1.2)], "episodes 1 and 3 overlap"),
        ([(0, 1), (1.5, 3)], "episode 2, from 1.5 to 3 s, lies outside the recording"),
        ([(-1, 1)], "outside"),
        ([(1, 1)], "an end that comes after"),
        ([], "no episode"),
    ],
)
def test_bad_episodes_name_the_cause(spans, cause):
    with pytest.raises(WordbindError, match=cause):
        Arrays(hand=(TIMES, POSE), episodes=spans)


def test_the_view_shows_a_pose_and_an_embedding(tmp_path):
    reader = pytest.importorskip("rerun.chunk").RrdReader
    source = Arrays(hand=(TIMES, POSE), object=(TIMES, numbers(500)))
    Pipeline(Input("hand"), Input("object")).run(source, sinks=[Viewer(tmp_path / "a.rrd")], collect=False)
    shown = {str(each.entity_path): each.num_rows for each in reader(tmp_path / "a.rrd").stream() if not each.is_static}
    assert shown == {"/hand/hand": 40, "/hand/hand/axes": 40, "/signals/hand_gripper": 40, "/signals/object": 40}

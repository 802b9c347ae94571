"""Files as labs have them. All are written here; tests/test_outside_files.py reads other people's."""

import struct

import numpy as np
import pytest
import soundfile
import synthetic
from hypothesis import given, settings
from hypothesis import strategies as st

from wordbind import WordbindError
from wordbind.models.robots.icub import JOINTS
from wordbind.pipelines import actions, words
from wordbind.sinks import record
from wordbind.sources import Files
from wordbind.sources.importers import series_file

UNIX = 1_700_000_000.25
seeded = settings(max_examples=60, derandomize=True, deadline=None, database=None)


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")

    def to_file(content, name="file.csv"):
        (path := folder / name).parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return to_file


def rows(source, stream):
    blocks = list(source.read(stream))
    block = type(blocks[0]).join(blocks)
    return np.column_stack([block.timeline(), block.values])


def as_csv(header, table, separator=","):
    return "\n".join(separator.join(map(str, row)) for row in [header, *np.round(table, 6).tolist()]) + "\n"


HAND = np.round(np.column_stack([np.arange(6) / 100, np.random.default_rng(0).uniform(-0.4, 0.4, (6, 3))]), 4)
ARM = np.column_stack([HAND[:, 0], np.tile([-30.5, 30, 1, 45, 2, 3, 4], (6, 1))])


@seeded
@given(
    separator=st.sampled_from(",;\t| "),
    comma=st.booleans(),
    case=st.sampled_from([str.lower, str.upper, str.title]),
    order=st.permutations(range(4)),
    title=st.sampled_from(["", "Monday\n", "sep=;\n", "Hand, time, and more\n\n", '"A title";;;\n']),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    mark=st.sampled_from(["", "\ufeff"]),
    quote=st.sampled_from(["", '"']),
    blank=st.integers(0, 7),
    padded=st.booleans(),
)
def test_csv_as_people_save_it(write, separator, comma, case, order, title, end, mark, quote, blank, padded):
    cells = np.vstack([[case(name) for name in ("time", "x", "y", "z")], HAND.astype(str)])[:, order]
    if comma:
        cells, quote = np.char.replace(cells, ".", ","), '"' if separator == "," else quote
    lines = [separator.join(quote + cell + quote for cell in row) + separator * padded for row in cells]
    lines.insert(blank, separator * 3 * (blank % 2))
    path = write(mark + (title + "\n".join(lines)).replace("\n", end))
    np.testing.assert_array_equal(rows(Files(hand=path), "hand"), HAND)


@seeded
@given(st.data())
def test_any_damage_gives_sound_rows_or_a_clear_error(write, data):
    samples = {
        "hand": as_csv(["time", "x", "y", "z"], HAND),
        "joints": "".join(f"{n} {UNIX + n / 100:.6f} -30 30 0 45 0 0 0\n" for n in range(4)),
        "labels": "start,end,label\n0,0.01,a\n0.02,0.03,b\n",
        "audio": "".join(f"{n} {UNIX + n / 4000:.6f} 2 2 1 8000 (1 2)\n" for n in range(4)),
    }
    stream = data.draw(st.sampled_from(sorted(samples)))
    content = samples[stream].encode()
    start, length = data.draw(st.integers(0, len(content))), data.draw(st.sampled_from([0, 1, 3, 20, 999]))
    junk = data.draw(st.binary(max_size=4) | st.sampled_from([b"\n", b",", b'"', b"e99", b"nan", b"-", b"inf", b"0"]))
    files = {
        "hand": write(samples["hand"], "good.csv"),
        stream: write(content[:start] + junk + content[start + length :]),
    }
    try:
        source = Files(**files)
        table = rows(source, "hand" if stream == "labels" else stream)
    except WordbindError as error:
        assert "\n" not in str(error).strip()
    else:
        assert (np.diff(table[:, 0], prepend=0) >= 0).all()
        assert table[-1, 0] < source.end
        assert not np.isinf(table).any()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("time,x,y,z\n", "no row of numbers"),
        ("time,x,y,z\n0,1,2,\n", "no number at all under 'z'"),
        ("0,1,2,3\n", "no header line"),
        ("time,x,y\n0,1,2\n", "called 'z'"),
        ("time,x,y,z,X\n0,1,2,3,4\n", "two columns are called 'x'"),
        ("time,x,y,z\n0,1,2,three\n", "'three' under 'z' is not a number"),
        ("time,x,y,z\n0,1,2,3\n0.1,1,2\n0.2,1,2,3\n", "not in the row '0.1,1,2'"),
        ("time,x,y,z\n0,0,1,0,2,0,3\n", "not in the row"),
        ("time;x;y;z\n0;1,234;0.5;1\n", "ambiguous"),
        ("time,x,y,z\n9,1,2,3\n0,1,2,3\n", "goes back from 9 to 0"),
        ("time,x,y,z\n0,1,2,3\n0,1,2,3\n", "same time"),
        ("time,x,y,z\n0,1,2,3\n0.01,1,2,3\n0.02,1,2,3\n9999999,1,2,3\n", "the limit is 200 h"),
        ("time,x,y,z\n0,1,2,3\n".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_bad_file_names_the_cause(write, content, cause):
    with pytest.raises(WordbindError, match=cause):
        Files(hand=write(content))


def test_missing_values_uneven_stamps_and_a_last_line_cut_short(write, caplog):
    content = "time,x,y,z,note\n0,1,,NA,a\n,1,1,1,\n0.02,1,inf,1,\n0.01,2,2,2,\n0.03,1"
    expected = [[0, 1, np.nan, np.nan], [0.02, 1, np.nan, 1], [0.02, 2, 2, 2]]
    np.testing.assert_array_equal(rows(Files(hand=write(content)), "hand"), expected)
    assert "leaving out 1 row without a time" in caplog.text


@pytest.mark.parametrize(
    ("stream", "table", "scale", "option", "advice"),
    [
        ("hand", HAND, [1, 1000, 1000, 1000], {"length_unit": "mm"}, "--length-unit mm"),
        ("hand", HAND, [1000, 1, 1, 1], {"time_unit": "ms"}, "--time-unit ms"),
        ("joints", ARM, [1, *[np.pi / 180] * 7], {"angle_unit": "rad"}, "--angle-unit rad"),
    ],
)
def test_units(write, stream, table, scale, option, advice):
    header = ["time", *(JOINTS if stream == "joints" else "xyz")]
    other = {stream: write(as_csv(header, table * scale))}
    with pytest.raises(WordbindError, match=advice):
        Files(**other)
    np.testing.assert_allclose(rows(Files(**other, **option), stream), table, atol=1e-4)
    with pytest.raises(WordbindError, match=advice.split()[0]):
        Files(**{stream: write(as_csv(header, table))}, **option)


def test_units_and_joints_by_their_headings(write):
    path = write(as_csv(["t [ms]", "X (mm)", "y_mm", "pos_z (cm)"], HAND * [1000, 1000, 1000, 100]))
    np.testing.assert_allclose(rows(Files(hand=path), "hand"), HAND)
    path = write(as_csv("txyz", HAND * 1000).replace("\n", "\n[ms],mm,mm,mm\n", 1))
    np.testing.assert_allclose(rows(Files(hand=path), "hand"), HAND)
    assert Files(touch=write("time,Stop,remarks\n0,1,\n1,0,checked\n")).facts["touch"].columns == ("Stop",)
    for names in ([f"l_{name}" for name in JOINTS], [f"q{number}" for number in range(8, 15)]):
        source = Files(
            joints=write(as_csv(["time", *names][::-1], ARM[:, ::-1])), hardware="2" if "q8" in names else None
        )
        np.testing.assert_array_equal(rows(source, "joints"), ARM)
        assert source.facts["joints"].side == ("left" if "l_elbow" in names else "right")
    torso = write("time,torso_pitch,torso_roll,torso_yaw\n0,1,2,3\n")
    assert rows(Files(torso=torso), "torso").tolist() == [[0, 3, 2, 1]]
    assert rows(Files(torso=torso, hardware="3"), "torso").tolist() == [[0, 2, 1, 3]]


def test_a_file_too_large_to_keep_is_read_twice(write, monkeypatch):
    monkeypatch.setattr(series_file, "KEPT", 4)
    np.testing.assert_array_equal(rows(Files(hand=write(as_csv("txyz", HAND))), "hand"), HAND)


def test_files_line_up(write, cli, tmp_path):
    def later(table, seconds):
        return table + np.eye(table.shape[1])[0] * seconds

    soundfile.write(audio := tmp_path / "a.wav", np.full(8000, 0.5), 8000)
    hand, joints = write(as_csv("txyz", later(HAND, UNIX + 0.5))), write(as_csv("tabcdefg", later(ARM, UNIX)), "j.csv")
    labels = write(f"start,end,label\n{UNIX + 0.1},{UNIX + 0.2},a\n", "l.csv")
    source = Files(audio=audio, hand=hand, joints=joints, labels=labels)
    assert [rows(source, stream)[0, 0] for stream in ("audio", "joints", "hand")] == [0, 0, 0.5]
    assert source.labels()["start"].to_pylist() == [0.1]
    assert "--offset audio=SECONDS" in source.assumptions[0]

    assert rows(Files(audio=audio, hand=hand, offsets={"audio": -2}), "hand")[0, 0] == 2
    delayed = rows(record(Files(audio=audio, hand=hand, offsets={"audio": 2}), tmp_path / "r"), "audio")
    assert delayed[np.isfinite(delayed[:, 1]), 0][[0, -1]].tolist() == [2, 3 - 1 / 8000]

    booted = write(as_csv("txyz", later(HAND, 86_400)))
    arguments = ["import", "--hand", booted, "--joints", joints, "--out", tmp_path / "r2"]
    assert cli(*arguments).refused("after hand ends", "--offset joints=SECONDS")
    assert not cli(*arguments, "--offset", "joints=0").status


@pytest.mark.parametrize(
    "line",
    [
        "{n}\t{t:.6f}\t{q}",
        "{n} {t:.6f} {late:.6f} {q}",
        "-1 0.000000 {t:.6f} {q}",
        "{n} {t:.6f} ({q}) [ok] (0.0 0.0) [ok]",
    ],
)
def test_dumped_joints(write, line):
    text = "".join(
        line.format(n=n, t=UNIX + t, late=UNIX + t + 0.004, q=" ".join(map(str, q))) + "\n"
        for n, (t, *q) in enumerate(ARM)
    )
    write("Type: Bottle;\n[1.0] /icub/left_arm/state:o [connected]\n", "dump/info.log")
    log = write(text + text[:30], "dump/data.log")
    for path in (log, log.parent):
        np.testing.assert_array_equal(rows(Files(joints=path), "joints"), ARM)
    assert Files(joints=log).facts["joints"].side == "left"
    with pytest.raises(WordbindError, match="a left arm's by its own account"):
        Files(joints=log, side="right")


def test_dumped_sound_keeps_its_channels_and_its_gaps(write):
    lines = [f"{n} {UNIX + (n + 1) * 0.002:.6f} 2 2 2 1000 ({n} {n} -{n} -{n})\n" for n in (1, 2, 4)]
    heard = rows(Files(audio=write("".join(lines), "sound.log")), "audio")[:, 1:] * 32768
    np.testing.assert_array_equal(heard, np.repeat([[1, -1], [2, -2], [np.nan] * 2, [4, -4]], 2, axis=0))


def test_24_bits_in_the_low_bytes_of_32(write):
    samples = np.array([-96, 23_052, 2**23 - 1, -(2**23)])
    layout = struct.pack("<4sIHHIIHH", b"fmt ", 16, 1, 1, 8000, 32_000, 4, 24)
    content = b"WAVE" + layout + b"data" + struct.pack("<I4I", 16, *(samples & 0xFFFFFF))
    path = write(b"RIFF" + struct.pack("<I", len(content)) + content, "s24.wav")
    assert (rows(Files(audio=path), "audio")[:, 1] * 2**23 == samples).all()


@pytest.mark.parametrize("suffix", ["wav", "flac", "ogg", "mp3"])
def test_each_sound_format(tmp_path, suffix):
    soundfile.write(path := tmp_path / f"a.{suffix}", synthetic.sound([(1, 0), (3, 1)], 5, rate=44_100), 44_100)
    assert words.run(record(Files(audio=path), tmp_path / "r"))["word"]["symbol"].to_pylist() == [0, 1]


def test_a_movement_that_never_ends_is_not_learned(write):
    times = np.arange(9000) / 100
    path = np.column_stack([times, *(0.2 * np.sin([2 * times, 3 * times, times]) * (times > 2))])
    result = actions.run(Files(hand=write(as_csv("txyz", path))))
    assert result["action"]["symbol"].to_pylist() == [None]

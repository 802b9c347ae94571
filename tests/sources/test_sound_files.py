"""Sound files whose headers cannot be trusted. libsndfile writes the plain ones, as a check on FFmpeg."""

import struct

import av
import numpy as np
import pytest
import soundfile

from wordbind import WordbindError
from wordbind.sources import Files

RATE = 16_000
NOISE = np.random.default_rng(0).integers(-9000, 9000, (2 * RATE, 1)) / 32768


def heard(path):
    return np.vstack([sound.values for sound in Files(audio=path).read("audio")])


def encode(path, codec, samples, stamps=None, **options):
    with av.open(str(path), "w", options=options) as file:
        stream = file.add_stream(codec, RATE, layout="mono")
        for start in range(0, len(samples), 1600):
            frame = av.AudioFrame.from_ndarray(samples[start : start + 1600].T.astype("f4"), "flt", "mono")
            frame.sample_rate, frame.pts = RATE, stamps(start) if stamps else start
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
    return path


@pytest.mark.parametrize("endian", ["little", "big"])
@pytest.mark.parametrize("subtype", ["PCM_U8", "PCM_16", "PCM_24", "FLOAT"])
@pytest.mark.parametrize("channels", [1, 12])
def test_wav_of_every_layout(tmp_path, endian, subtype, channels):
    with soundfile.SoundFile(path := tmp_path / "a:1.wav", "w", RATE, channels, subtype, endian) as file:
        file.write(NOISE[: 1200 * channels].reshape(-1, channels))
        file.title = "tags come after the samples"
    np.testing.assert_array_equal(heard(path), soundfile.read(path, always_2d=True)[0])


@pytest.mark.parametrize("size", [0, 2000, 0x80000000, 0xFFFFFFFF])
def test_a_wav_is_read_whole_whatever_size_it_declares(tmp_path, size, caplog):
    soundfile.write(path := tmp_path / "a.wav", NOISE, RATE)
    content = path.read_bytes()
    path.write_bytes(content[:40] + struct.pack("<I", size) + content[44:])
    np.testing.assert_array_equal(heard(path), NOISE)
    assert not caplog.text


@pytest.mark.parametrize("suffix", ["wav", "flac", "aiff"])
def test_a_file_that_was_cut_short_gets_a_warning(tmp_path, suffix, cli):
    soundfile.write(path := tmp_path / f"a.{suffix}", NOISE, RATE)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2 | 1])
    outcome = cli("import", "--audio", path, "--out", tmp_path / "r")
    assert not outcome.status
    assert all(words in outcome.err for words in ("warning", "cut short", "of 2.0"))


def test_an_mp3_of_variable_rate_with_no_header(tmp_path):
    loud_then_quiet = np.vstack([NOISE, np.zeros((8 * RATE, 1))])
    soundfile.write(path := tmp_path / "a.mp3", loud_then_quiet, RATE, bitrate_mode="VARIABLE", compression_level=0.3)
    path.write_bytes(path.read_bytes().replace(b"Xing", b"\0\0\0\0"))
    assert soundfile.info(path).duration != pytest.approx(10, abs=1)
    assert len(heard(path)) / RATE == pytest.approx(10, abs=0.2)


@pytest.mark.parametrize(("name", "codec"), [("a.m4a", "aac"), ("a.webm", "libopus"), ("a.mp4", "aac")])
def test_a_click_keeps_its_time(tmp_path, name, codec, caplog):
    click = NOISE / 100
    click[RATE : RATE + 3] = 0.9
    path = encode(tmp_path / name, codec, click)
    assert np.abs(heard(path)).argmax() / Files(audio=path).facts["audio"].rate == pytest.approx(1, abs=0.002)
    assert not caplog.text


def test_a_hole_in_a_track_stays_a_hole(tmp_path):
    samples = heard(encode(tmp_path / "a.mkv", "pcm_f32le", NOISE, lambda start: start + RATE * (start >= RATE)))
    np.testing.assert_array_equal(samples, np.vstack([NOISE[:RATE], np.full((RATE, 1), np.nan), NOISE[RATE:]]))


@pytest.mark.parametrize("content", [b"", b"time,x\n0,1\n", b"RIFF\0\0\0\0WAVEdata\0\0\0\0", bytes(range(256))])
def test_what_is_no_sound_names_the_file(tmp_path, content):
    (path := tmp_path / "a.wav").write_bytes(content)
    with pytest.raises(WordbindError, match=r"a\.wav (cannot be read as|holds no) sound"):
        Files(audio=path)

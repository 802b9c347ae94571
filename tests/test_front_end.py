"""Signal processing against outside oracles, and the gates on hard input."""

import numpy as np
import pytest
import python_speech_features
import synthetic
from scipy import signal

from wordbind import Input, Pipeline
from wordbind.conformance import check
from wordbind.models.audio.spectra import Cepstra
from wordbind.models.kinematics import Arm
from wordbind.models.signal.filters import Window, lowpass
from wordbind.operators import Bandpass, EnergyGate, Framer, ICubKinematics, Mono, MotionGate, Resampler
from wordbind.pipelines import standard
from wordbind.recordings import DEMO
from wordbind.sources import Arrays, Recording

RATE = synthetic.RATE


def output(stream, **inputs):
    pipeline = Pipeline(stream)
    return pipeline.run(Arrays(**inputs), chunk=0.37)[list(pipeline.operators)[-1]]


def words(samples, **options):
    return output(Input("audio") | Framer() | Bandpass() | EnergyGate(**options), audio=(samples, RATE)).to_pylist()


def moves(times, hand, **options):
    return output(Input("hand") | MotionGate(**options), hand=(times, hand)).to_pylist()


def starts(segments):
    return pytest.approx([segment["start"] for segment in segments], abs=0.2)


@pytest.mark.parametrize("length", [1, 512, 513, 9000])
def test_mfcc_matches_python_speech_features(length):
    samples = np.random.default_rng(0).normal(0, 0.1, length).astype(np.float32)
    expected = python_speech_features.mfcc(
        samples, 22_050, 512 / 22_050, 256 / 22_050, 15, 30, 512, appendEnergy=False, winfunc=np.hamming
    )
    np.testing.assert_allclose(Cepstra(22_050)(samples), expected, atol=2e-3)


def test_filters_match_scipy():
    rows, taps = np.random.default_rng(0).random((200, 2)), lowpass(10, 0.1)
    np.testing.assert_allclose(taps, signal.firwin(11, 0.1))
    np.testing.assert_allclose(Window().fir(rows, taps)[10:], signal.lfilter(taps, 1, rows, axis=0)[10:])
    assert (Window().minimum(rows, 7) == [rows[max(0, t - 6) : t + 1].min(axis=0) for t in range(200)]).all()


@pytest.mark.parametrize(("old", "new"), [(44_100, 16_000), (8000, 22_050), (48_000, 16_000), (1234, 16_000)])
def test_resampler_keeps_a_tone_and_its_timing(old, new):
    table = output(Input("audio") | Resampler(new), audio=(np.sin(2 * np.pi * 300 * np.arange(old) / old), old))
    assert len(table) == new
    error = table["channel_0"].to_numpy() - np.sin(2 * np.pi * 300 * table["time"].to_numpy())
    assert np.abs(error[400:-400]).max() < 1e-3


def test_resampler_rejects_what_would_alias():
    tone = np.sin(2 * np.pi * 10_000 * np.arange(48_000) / 48_000)
    assert np.abs(output(Input("audio") | Resampler(), audio=(tone, 48_000))["channel_0"][99:-99]).max() < 1e-3


def test_mono_mixes_or_picks():
    stereo = (np.array([[0.5, 0.0], [0.25, 0.75]]), RATE)
    assert output(Input("audio") | Mono(), audio=stereo)["mono"].to_pylist() == [0.25, 0.5]
    assert output(Input("audio") | Mono(1), audio=stereo)["mono"].to_pylist() == [0.0, 0.75]


@pytest.mark.parametrize(("frequency", "power"), [(1000, 0.5), (6000, 0), (0, 0)])
def test_bandpass_gives_the_power_in_the_band(frequency, power):
    tone = np.cos(2 * np.pi * frequency * np.arange(RATE) / RATE)
    table = output(Input("audio") | Framer() | Bandpass(), audio=(tone, RATE))
    np.testing.assert_allclose(table["band0"], power, atol=1e-4)


SAID = [(2, 0), (4, 1), (9, 2)]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda samples: samples,
        lambda samples: samples * 0.01,
        lambda samples: samples + 0.3,
        lambda samples: np.clip(samples * 20, -1, 1),
        lambda samples: synthetic.sound(SAID, 11, noise=0),
        lambda samples: (
            samples + np.random.default_rng(1).normal(0, 0.01, len(samples)) * (np.arange(len(samples)) > 5.5 * RATE)
        ),
    ],
    ids=["clean", "quiet", "offset", "clipped", "digital silence", "step in the noise"],
)
def test_energy_gate_finds_each_word(spoil):
    found = words(spoil(synthetic.sound(SAID, 11)))
    assert starts(found) == [2, 4, 9]
    assert all(word["whole"] and 0.4 < word["end"] - word["start"] < 0.8 for word in found)
    assert all(word["decided"] - word["end"] < 0.45 for word in found)


def test_energy_gate_is_quiet_without_speech():
    assert words(np.zeros(5 * RATE)) == words(synthetic.sound([], 20)) == []


def test_energy_gate_joins_across_a_short_pause_and_drops_a_click():
    samples = synthetic.sound([(2, 0), (2.7, 1)], 6)
    samples[5 * RATE] = 1
    assert starts(words(samples, order=2)) == [2]


def test_energy_gate_with_a_fixed_threshold():
    samples = synthetic.sound(SAID, 11)
    assert starts(words(samples, threshold=-40)) == [2, 4, 9]
    assert words(samples, threshold=-5) == []
    (endless,) = words(samples, threshold=-90)
    assert not endless["whole"]
    assert endless["end"] - endless["start"] < 4.2


def test_a_word_cut_by_a_gap_or_by_the_end_is_not_whole():
    samples = synthetic.sound(SAID, 9.3)
    samples[int(4.3 * RATE) : 6 * RATE] = np.nan
    found = words(samples)
    assert [word["whole"] for word in found] == [True, False, False]
    assert found[-1]["decided"] == 9.3


@pytest.mark.parametrize(("size", "every"), [(1, 1), (0.2, 1), (1, 7)], ids=["plain", "small", "slow tracker"])
def test_motion_gate_finds_each_gesture(size, every):
    times, hand = synthetic.path([(2, 0), (6, 1)], 10)
    found = moves(times[::every], hand[::every] * size)
    assert starts(found) == [2, 6]
    assert all(move["whole"] for move in found)


ROOMS = {
    "voices": lambda sound, time, rng: sound + 0.02 * sum(np.roll(sound, n) for n in rng.integers(1e6, size=50)),
    "fan": lambda sound, time, rng: rng.normal(sound, 0.003 * (1 + 0.6 * np.sin(2 * time))),
    "whine": lambda sound, time, rng: sound + 0.01 * np.sin(1e4 * time + 600 * np.sin(time)) * (time % 5 < 2),
    "clicks": lambda sound, time, rng: rng.normal(sound, 0.3 * (time % 3.7 < 0.003)),
    "antiphase": lambda sound, time, rng: np.column_stack([sound + 0.01, -sound]),
}


@pytest.mark.parametrize("room", ROOMS)
def test_each_word_is_cut_out_once_in_an_unsteady_room(room):
    demo = Recording(DEMO, end=60)
    sound = np.concatenate([block.values[:, 0] for block in demo.read("audio")])[: 60 * 16_000]
    heard = ROOMS[room](sound, np.arange(len(sound)) / 16_000, np.random.default_rng(0))
    found, clean = (output(standard.utterances, audio=(each, 16_000)).to_pylist() for each in (heard, sound))
    # Until the first word, there is nothing beside which the room is faint.
    later = [[word["start"] for word in words if word["start"] > 5] for words in (found, clean)]
    np.testing.assert_allclose(*later, atol=0.4)
    check(Pipeline(standard.sounds), Arrays(audio=(heard[: 8 * 16_000], 16_000)))


def test_a_bang_does_not_deafen_the_gate():
    samples = 0.05 * synthetic.sound([(4, 0), (6, 1)], 8)
    samples[2 * RATE : 3 * RATE] += np.random.default_rng(0).normal(0, 0.3 * np.exp(-np.arange(RATE) / RATE * 12))
    assert len(output(standard.sounds, audio=(samples, RATE))) == 3


def test_a_flickering_last_bit_does_not_hold_the_gate_open():
    sound = np.concatenate([block.values for block in Recording(DEMO).read("audio")])
    assert len(output(standard.sounds, audio=(np.rint(sound * 328).astype(np.int16), 16_000))) == 28


def test_motion_gate_follows_a_jittery_sensor():
    times, hand = synthetic.path([(3, 0)], 30)
    assert len(moves(times, hand + np.random.default_rng(0).normal(0, 0.002, hand.shape))) == 1


@pytest.mark.parametrize(
    ("noise", "step", "every"), [(0.05, 1e-6, 1), (0.15, 1e-6, 3), (0, 1e-6, 5), (0, 1, 1), (0.1, 1, 1), (0.05, 0.5, 2)]
)
def test_noisy_or_coarse_encoders_do_not_run_gestures_together(noise, step, every):
    (joints,) = Recording(DEMO).read("joints")
    angles = np.round((joints.values + np.random.default_rng(0).normal(0, noise, joints.values.shape)) / step) * step
    assert len(output(standard.movements, joints=(joints.times[::every], angles[::every]))) == 28


FAULTS = {
    "millimetres": lambda times, palm, rng: (times, palm.round(3)),
    "centimetres": lambda times, palm, rng: (times, rng.normal(palm, 5e-4).round(2)),
    "noise at 20 Hz": lambda times, palm, rng: (times[::5], rng.normal(palm[::5], 0.003)),
    "noise at 10 Hz": lambda times, palm, rng: (times[::10], rng.normal(palm[::10], 0.003)),
    "spikes": lambda times, palm, rng: (times, rng.normal(palm, 0.1 * (rng.random((len(palm), 1)) < 0.01))),
    "sway": lambda times, palm, rng: (times, palm + 0.002 * np.sin(times[:, None] * [3, 5, 8])),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_poor_tracker_gives_the_same_gestures(fault):
    (joints,) = Recording(DEMO).read("joints")
    palm = Arm().palm(joints.values)
    hand = FAULTS[fault](joints.times, palm, np.random.default_rng(0))
    found, clean = (output(standard.movements, hand=each) for each in (hand, (joints.times, palm)))
    np.testing.assert_allclose(found["start"], clean["start"], atol=0.5)
    check(Pipeline(standard.movements), Arrays(hand=[each[: len(each) // 10] for each in hand]))


def test_a_spike_is_not_remembered_and_a_real_jump_is():
    times, hand = synthetic.path([(2, 0)], 6)
    hand[250:252] += 0.5
    hand[280:] += 0.1
    cut = []
    Pipeline((Input("hand") | MotionGate()).tap(cut.append)).run(Arrays(hand=(times, hand)))
    assert cut[0].raw.max() < 0.45
    np.testing.assert_allclose(cut[0].raw[-1], hand[-1], atol=0.01)


def test_a_movement_straight_after_the_start_is_found():
    assert starts(moves(*synthetic.path([(0.3, 0)], 4))) == [0.3]


@pytest.mark.parametrize("size", [1, 0.3])
def test_a_movement_that_the_start_cuts_short_is_not_whole(size):
    times, hand = synthetic.path([(0, 0), (4, 0)], 8)
    assert [move["whole"] for move in moves(times[:-30], size * hand[30:])] == [False, True]


def test_a_jump_across_a_gap_is_no_movement():
    times, hand = synthetic.path([], 6)
    assert moves(times + 20 * (times > 3), hand + 0.2 * (times > 3)[:, None]) == []


def test_kinematics_takes_the_latest_torso_reading():
    joints = np.tile([-30.0, 30, 0, 45, 0, 0, 0], (3, 1))
    torso = np.array([[10.0, 0, 5], [20, 5, 0]])
    stream = (Input("joints"), Input("torso")) | ICubKinematics()
    table = output(stream, joints=([0, 0.5, 1], joints), torso=([0.2, 1], torso), side="left", hardware="1.7")
    palms = np.column_stack([table[axis] for axis in "xyz"])
    assert np.isnan(palms[0]).all()
    np.testing.assert_array_equal(palms[1:], Arm("left", "1.7").palm(joints[1:], torso))


def test_a_left_arm_cannot_meet_right_arm_kinematics():
    with pytest.raises(Exception, match="side is set to right, but the joints' is left"):
        output(Input("joints") | ICubKinematics("right"), joints=([0], np.zeros((1, 7))), side="left")

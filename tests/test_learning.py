"""The self-organising pipelines and their features, on synthetic sessions."""

import numpy as np
import pytest
import synthetic
from scipy.spatial.transform import Rotation
from synthetic import RATE, REST, same_grouping

from wordbind import Input, Pipeline, pipelines
from wordbind.conformance import check
from wordbind.models.audio.voice import Voice
from wordbind.models.motion.strokes import Style, standardised, strokes
from wordbind.operators import Lexicon, MotionGate, PathFeatures, Sequences
from wordbind.pipelines import standard
from wordbind.sources import Arrays

PLAN = [0, 0, 1, 1, 2, 3, 2, 3, 0, 1]


def symbols(result, stream):
    return result[stream]["symbol"].to_pylist()


def said(kinds, gain=1.0, **room):
    timed = [(1 + 1.5 * place, kind) for place, kind in enumerate(kinds)]
    return Arrays(audio=(gain * synthetic.sound(timed, 1.5 * len(kinds) + 1.5, **room), RATE))


def laid_out(pieces, pause, rest, jitter):
    signal = np.concatenate([part for piece in [*pieces, pieces[0][:0]] for part in (np.zeros(pause), piece)])
    return rest + signal + np.random.default_rng(0).normal(0, jitter, signal.shape)


def shown(moves):
    hand = laid_out(moves, (200, 3), REST, 1e-5)
    return Arrays(hand=(np.arange(len(hand)) / 100, hand))


def test_words_at_any_gain_and_in_another_room():
    taught = pipelines.words.run(said(PLAN))
    assert symbols(taught, "word") == PLAN
    exam = said([3, 2, 1, 0], gain=0.02, noise=0.012, seed=1)
    assert symbols(pipelines.words.run(exam, load=taught.model, frozen=True), "word") == [3, 2, 1, 0]


def test_a_saved_lexicon_refuses_a_new_word_when_frozen_and_learns_it_when_not(tmp_path):
    pipelines.words.run(said([0, 1, 0, 1])).model.save(tmp_path / "model")
    for frozen, expected in [(True, [1, None, 0, None]), (False, [1, 2, 0, 2])]:
        result = pipelines.words.run(said([1, 2, 0, 2], seed=1), load=tmp_path / "model", frozen=frozen)
        assert symbols(result, "word") == expected
    sound = result.operators["word"].model.entry(0).typical.raw
    assert sound.dtype == np.int16
    assert 0.5 < len(sound) / RATE < 1.1


def test_a_narrow_blip_does_not_open_the_gate():
    blip = 0.004 * np.sin(2 * np.pi * 440 * np.arange(4000) / RATE) * np.hanning(4000)
    word = synthetic.word(0, np.random.default_rng(0))
    sound = laid_out([blip, word * blip.std() / word.std() * 4, blip], 2 * RATE, 0, 0.002)
    assert len(pipelines.words.run(Arrays(audio=(sound, RATE)))["word"]) == 1


def test_pitch_tells_tones_apart():
    def tone(kind, rng):
        progress = np.linspace(0, 1, int(rng.uniform(0.4, 0.5) * RATE))
        pitch = rng.uniform(95, 105) * 2 ** (0.4 * (progress if kind else 1 - progress))
        phase, harmonics = 2 * np.pi * np.cumsum(pitch) / RATE, np.arange(1, 40)[:, None]
        gains = 0.05 + np.exp(-(((harmonics * pitch - np.interp(progress, [0, 1], [500, 1800])) / 300) ** 2))
        return 0.03 * (gains * np.sin(harmonics * phase)).sum(axis=0) * np.sin(np.pi * progress) ** 0.5

    rng, plan = np.random.default_rng(0), [0, 1] * 4
    session = Arrays(audio=(laid_out([tone(kind, rng) for kind in plan], RATE, 0, 0.001), RATE))
    assert symbols(pipelines.words.run(session), "word")[-4:] == [0] * 4
    assert symbols(pipelines.words.set({"voice_features.pitch": True}).run(session), "word")[-4:] == plan[-4:]


@pytest.mark.parametrize("size", [0.2, 1, 5])
def test_gestures_of_any_size(size):
    rng = np.random.default_rng(0)
    assert symbols(pipelines.actions.run(shown([size * synthetic.gesture(k, rng) for k in PLAN])), "action") == PLAN


def test_a_hesitation_does_not_change_a_gesture():
    move = synthetic.gesture(0, np.random.default_rng(0))
    halting = np.insert(move, [50] * 80, move[50], axis=0)
    assert symbols(pipelines.actions.run(shown([move, move, move, halting])), "action") == [0] * 4


@pytest.mark.parametrize("option", ["any_position", "any_scale", "any_rotation"])
def test_each_invariance_ignores_its_own_change_and_no_other(option):
    cut = []
    loop = synthetic.gesture(0, np.random.default_rng(0))
    Pipeline((Input("hand") | MotionGate()).tap(cut.append)).run(shown([loop]))
    path, start = cut[0].raw, cut[0].raw[0]
    changed = {
        "any_position": path + np.array([0.3, 0, 0.1]),
        "any_scale": start + 3 * (path - start),
        "any_rotation": start + Rotation.from_rotvec([1, 2, 0.5]).apply(path - start),
    }

    def frames(raw, **options):
        features = PathFeatures(**options)
        features.facts = features.facts.but(rate=50)
        features.open()
        return next(features.process(cut[0].but(raw=raw))).features

    for change, raw in changed.items():
        assert np.abs(frames(raw) - frames(path)).max() > 0.1
        difference = np.abs(frames(raw, **{option: True}) - frames(path, **{option: True})).max()
        assert difference < 0.01 if change == option else difference > 0.1


def test_grounding_recalls_either_side_from_the_other():
    taught = pipelines.grounding.run(synthetic.lessons(PLAN))
    assert symbols(taught, "concept") == PLAN
    sound, hand = synthetic.sound([(1, 2), (3, 0)], 13, seed=1), synthetic.path([(5, 3), (9, 1)], 13, seed=1)
    exam = pipelines.grounding.run(Arrays(audio=(sound, RATE), hand=hand), load=taught.model, frozen=True)["concept"]
    assert exam["symbol"].to_pylist() == exam["recalled"].to_pylist() == [2, 0, 3, 1]
    assert min(exam["confidence"].to_pylist()) > 0.6


def test_feedback_tells_each_lexicon_what_its_takes_came_with():
    plan = [0, 1, 0, 1]
    times, hand = synthetic.path([(1.5 + 4 * n, kind) for n, kind in enumerate([0, 0, 1, 2])], 18)
    sound = synthetic.sound([(2 + 4 * n, kind) for n, kind in enumerate(plan)], 18)
    result = pipelines.grounding.run(Arrays(audio=(sound, RATE), hand=(times, hand)))
    assert result.operators["word"].model.memory.tally.meanings[:4].tolist() == [0, 0, 1, 2]
    assert result.operators["action"].model.memory.tally.meanings[:4].tolist() == plan


def close_gestures():
    """Two loops that differ a little, each with its own word."""
    rng, plan = np.random.default_rng(0), [0, 1] * 4
    times, hand = synthetic.path([], 4 * len(plan) + 2)
    for place, kind in enumerate(plan):
        move = synthetic.gesture(0, rng)
        hand[150 + 400 * place :][: len(move)] += Rotation.from_rotvec([0.5 * kind, 0, 0]).apply(move)
    sound = synthetic.sound([(2 + 4 * place, kind) for place, kind in enumerate(plan)], times[-1])
    return Arrays(audio=(sound, RATE), hand=(times, hand))


def test_a_split_is_announced_and_reaches_the_concepts():
    result = pipelines.grounding.run(close_gestures())
    assert symbols(result, "action")[:2] == [0, 0]
    revisions = [
        (each["step"], each["change"], each["symbol"], each["into"]) for each in result["revision"].to_pylist()
    ]
    assert revisions == [("action", "split", 0, 1), ("concept", "split", 0, 1)]
    assert result.operators["concept"].weights() == {(n, side, n): 4 for n in (0, 1) for side in (0, 1)}


def spoken_phrases(phrases):
    timed, now = [], 1.0
    for phrase in phrases:
        timed += [(now + 1.1 * place, kind) for place, kind in enumerate(phrase)]
        now += 1.1 * len(phrase) + 2
    return Arrays(audio=(synthetic.sound(timed, now), RATE))


def test_a_lexicon_learns_sequences_of_another_lexicon_s_symbols():
    phrases = [(0, 1), (1, 0), (0, 1, 2), (0, 1), (2,), (0, 1, 3), (1, 0), (0, 1, 2), (2,), (0, 1, 3)]
    result = pipelines.phrases.run(spoken_phrases(phrases))
    assert same_grouping(symbols(result, "phrase"), phrases)
    assert max(event["decided"] - event["end"] for event in result["phrase"].to_pylist()) < 3


def test_a_lexicon_learns_sequences_of_concepts():
    routines = Pipeline(standard.concepts() | Sequences(pause=4, longest=2) | Lexicon(name="routine"))
    assert symbols(routines.run(synthetic.lessons([0, 1, 1, 0, 0, 1])), "routine") == [0, 1, 0]


def test_grounding_conforms_through_a_revision():
    small = {"word.takes": 4, "action.takes": 4, "path_features.any_scale": True, "voice_features.pitch": True}
    check(pipelines.grounding.set(small), close_gestures())


def test_stacked_lexicons_conform():
    check(pipelines.phrases.set({"word.takes": 4}), spoken_phrases([(0, 1), (1,), (0, 1), (0, 0)]))


@pytest.mark.parametrize("rate", [8000, 44_100])
@pytest.mark.parametrize("samples", [np.zeros(3000), np.ones(1), np.ones(3000), np.sign(np.sin(np.arange(9000) / 9))])
def test_silence_a_click_an_offset_and_clipping_give_finite_features(samples, rate):
    assert np.isfinite(Voice(rate, pitch=True)(samples.astype(np.float32))).all()


@pytest.mark.parametrize("path", [np.zeros((2, 3)), np.ones((90, 3)), np.outer(np.arange(50), [0.01, 0, 0])])
def test_a_still_or_straight_path_gives_finite_features(path):
    assert np.isfinite(
        standardised(strokes(path, np.gradient(path, axis=0), np.array([0, 3]), np.ones(1), Style()), True, True, True)
    ).all()

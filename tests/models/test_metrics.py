"""How a lexicon compares takes, whatever their features. All are synthetic."""

import numpy as np
import pytest
from dtaidistance import dtw_ndim
from scipy.spatial.distance import cosine
from synthetic import same_grouping

from wordbind.data.plain import from_plain, to_plain
from wordbind.models.lexicon import Lexicon
from wordbind.models.lexicon.criteria import Criteria
from wordbind.models.lexicon.warping import BAND, LANES, STALL, Warping, as_frames
from wordbind.models.signal.pacing import FRAMES

KINDS = np.random.default_rng(0).permutation(np.repeat(np.arange(4), 5)).tolist()


def curve(kind, rng, width=20):
    """Four kinds that share half of their course."""
    shared, own = (np.random.default_rng([3, each]).normal(size=(8, width)) for each in (9, kind))
    waves = np.cos(np.pi * np.outer(np.linspace(0, 1, 50) ** rng.uniform(0.85, 1.2), np.arange(1, 9)))
    return waves @ (0.5 * shared + own + rng.normal(0, 0.4, own.shape))


def thing(kind, rng, width=16, offset=0.0, jitter=0.1, rows=20):
    view = np.random.default_rng([4, kind]).normal(offset, 1, width) + rng.normal(0, 0.1, width)
    return view + rng.normal(0, jitter, (rows, width))


def assert_learns(take, lexicon):
    rng = np.random.default_rng(1)
    for kind in KINDS:
        lexicon.learn(take(kind, rng))
    assert len(lexicon.entries()) == 4
    assert same_grouping([lexicon.recognise(take(kind, rng)).symbol for kind in KINDS], KINDS)
    assert lexicon.recognise(take(7, rng)).symbol is None


def plain_warping(x, y, stall, diagonal=2):
    """The cost of the best alignment, as a textbook writes it."""
    total = np.full((FRAMES + 1, FRAMES + 1), np.inf)
    total[0, 0] = 0
    for i in range(FRAMES):
        for j in range(max(0, i - BAND), min(FRAMES, i + BAND + 1)):
            cost = np.sum((x[i] - y[j]) ** 2)
            stalled = min(total[i, j + 1], total[i + 1, j]) + stall + cost
            total[i + 1, j + 1] = min(total[i, j] + diagonal * cost, stalled)
    return total[-1, -1]


def test_the_plain_alignment_agrees_with_dtaidistance():
    x, y = (as_frames(curve(kind, np.random.default_rng(0))).astype(float) for kind in (0, 1))
    assert plain_warping(x, y, 0, diagonal=1) == pytest.approx(dtw_ndim.distance(x, y, window=BAND + 1) ** 2)


@pytest.mark.parametrize("width", [1, 7, 20])
def test_the_tuned_alignment_agrees_with_the_plain_one(width):
    rng, warping, slots = np.random.default_rng(0), Warping(), [0, LANES - 1, LANES + 6]
    x, *others = (as_frames(curve(kind, rng, width)) for kind in (0, 0, 0, 1))
    expected = []
    for slot, y in zip(slots, others, strict=True):
        warping.put(slot, y)
        variance = x.var(axis=0).sum() + y.var(axis=0).sum()
        expected.append(plain_warping(x, y, STALL * variance) / (2 * FRAMES * variance))
    np.testing.assert_allclose(warping.ratios(x, slots[-1] + 1)[slots], expected, rtol=1e-4)


@pytest.mark.parametrize("noise", [0, 1])
def test_correlated_columns_do_not_blur_the_kinds(noise):
    mixing = np.random.default_rng(0).normal(size=(20, 400)) if noise else np.tile(np.eye(20), 20)
    assert_learns(lambda kind, rng: curve(kind, rng) @ mixing + rng.normal(0, noise, (50, 400)), Lexicon())


@pytest.mark.parametrize("copies", [2, 16])
def test_copies_of_the_columns_change_no_answer(copies):
    rng, plain, copied = np.random.default_rng(0), Lexicon(), Lexicon()
    for take in (curve(kind, rng) for kind in KINDS):
        assert copied.learn(np.tile(take, copies)).confidence == pytest.approx(plain.learn(take).confidence, abs=1e-3)


@pytest.mark.parametrize(
    "features", [{}, {"jitter": 0, "rows": 1}, {"jitter": 1}, {"offset": 50}, {"rows": 4}, {"width": 384}], ids=str
)
def test_things_that_do_not_change_are_told_apart(features):
    assert_learns(lambda kind, rng: thing(kind, rng, **features), Lexicon())


def test_one_thing_many_times_before_the_next():
    rng, lexicon, kinds = np.random.default_rng(0), Lexicon(), sorted(KINDS)
    assert [lexicon.learn(thing(kind, rng)).symbol for kind in kinds] == kinds


def test_a_lexicon_that_calibrates_goes_on_bit_for_bit_when_restored():
    rng, steady, restored = np.random.default_rng(0), Lexicon(), Lexicon()
    for kind in KINDS:
        take, restored = thing(kind, rng, offset=50), from_plain(to_plain(restored), Lexicon)
        assert steady.learn(take) == restored.learn(take)
    np.testing.assert_equal(to_plain(steady), to_plain(restored))


def test_a_function_is_the_metric_and_no_other_can_take_its_place():
    def by_angle(a, b):
        return cosine(a.mean(axis=0), b.mean(axis=0))

    lexicon = Lexicon()
    lexicon.memory.measure_by(by_angle)
    assert_learns(lambda kind, rng: thing(kind, rng) * 10 ** rng.uniform(-2, 2), lexicon)
    with pytest.raises(ValueError, match=r"by the metric 'by_angle\(\)', not 'auto'"):
        from_plain(to_plain(lexicon), Lexicon).learn(np.ones((5, 16)))


def test_criteria_reach_the_test():
    rng, lexicon = np.random.default_rng(0), Lexicon()
    lexicon.judge_by(Criteria(tolerance=2))
    assert {lexicon.learn(curve(kind, rng)).symbol for kind in KINDS} == {0}


def test_recognition_asks_less_of_an_entry_of_two_takes_and_of_another_voice():
    def confidence(takes, noise, across_voices=False, **criteria):
        rng, lexicon = np.random.default_rng(0), Lexicon()
        lexicon.judge_by(Criteria(**criteria), across_voices)
        for kind in [0, 1, 2] * takes:
            lexicon.learn(curve(kind, rng))
        return lexicon.recognise(curve(0, rng) + noise * curve(8, rng)).confidence

    assert confidence(2, 0.6) > confidence(2, 0.6, novice=0) + 0.05
    assert confidence(8, 0.6) == pytest.approx(confidence(8, 0.6, novice=0), abs=0.01)
    assert confidence(8, 0.7) < 0.5 < confidence(8, 0.7, across_voices=True)

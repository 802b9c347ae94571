"""Algorithm 1 with no threshold given, on synthetic gestures and spellings."""

import numpy as np
import pytest
import synthetic

from wordbind.models.calibrated import CalibratedPaths, CalibratedWords

KINDS = [0, 1, 2, 1, 0, 2, 2, 0, 1]


def test_gestures_are_told_apart_alike_in_any_unit():
    def matches(scale):
        rng, lexicon = np.random.default_rng(0), CalibratedPaths()
        return [lexicon.learn(scale * synthetic.gesture(kind, rng)[::4]) for kind in KINDS]

    for scale in (1e-3, 1, 1e3):
        assert [match.symbol for match in matches(scale)] == KINDS
        assert [match.score for match in matches(scale)] == pytest.approx([each.score for each in matches(1)], abs=1e-6)


def test_a_smaller_gesture_the_reverse_of_one_and_its_beginning_are_others():
    path = np.column_stack([np.linspace(0, 0.3, 80), 0.1 * np.sin(np.linspace(0, 6, 80)), np.zeros(80)])
    lexicon = CalibratedPaths()
    shown = path, path / 3, path[::-1], path[:40], path[::2]
    assert [lexicon.learn(each).symbol for each in shown] == [
        0,
        1,
        2,
        3,
        0,
    ]


def test_the_threshold_follows_how_much_the_tutor_varies_within_a_bound():
    def threshold(metres):
        rng, lexicon = np.random.default_rng(0), CalibratedPaths()
        for _ in range(20):
            lexicon.learn(np.linspace([0, 0, 0], [0.5, 0, 0], 50) + rng.normal(0, metres, 3))
        assert len(lexicon.models) == 1
        return lexicon.threshold

    assert threshold(0.012) < threshold(0) - 0.4
    assert CalibratedPaths(shortfalls=[100.0] * 32).threshold > -4


def test_the_more_words_there_are_the_closer_a_match_must_be():
    lexicon, thresholds = CalibratedWords(), {}
    for phones in np.ndindex(7, 7):
        lexicon.learn(np.repeat(np.add(phones, [0, 7]), 20))
        thresholds[len(lexicon.models)] = lexicon.threshold
    assert thresholds[1] + 0.1 < thresholds[10] < thresholds[40] - 0.05


@pytest.mark.parametrize(
    ("kind", "empty", "single"),
    [
        (CalibratedWords, [-1, -1], [3]),
        (CalibratedWords, np.zeros((0, 14)), np.eye(14)[:1]),
        (CalibratedPaths, np.full((5, 3), np.nan), np.ones((1, 3))),
    ],
)
def test_nothing_has_no_symbol_and_a_single_frame_has_one(kind, empty, single):
    lexicon = kind()
    assert [lexicon.learn(each).symbol for each in (empty, single, empty, single)] == [None, 0, None, 0]

from itertools import product

import numpy as np
import pytest

from wordbind.models.lexicon import Change
from wordbind.models.spotting.lessons import LESSONS, Label, Lesson
from wordbind.models.spotting.matching import BEND, Searched
from wordbind.models.spotting.spotter import Spotter


def by_every_path(template, frames):
    scores = -0.5 * ((template[:, None] - frames) ** 2).sum(axis=2)
    paths = (np.cumsum(each) for each in product(range(len(frames)), *[range(3)] * (len(template) - 1)))
    return max(
        (scores[range(len(path)), path].sum() - BEND * np.count_nonzero(np.diff(path) != 1), path.tolist())
        for path in paths
        if path[-1] < len(frames)
    )


def test_a_match_and_each_window_are_the_best_of_all_paths():
    rng = np.random.default_rng(0)
    template, frames = rng.normal(0, 0.4, (6, 5)).astype(np.float32), rng.normal(0, 0.4, (9, 5)).astype(np.float32)
    (score, path), (best, best_path) = Searched(frames).match(template), by_every_path(template, frames)
    assert (6 * score, path.tolist()) == (pytest.approx(best, rel=1e-5), best_path)
    expected = [
        [by_every_path(template[first:][:length], frames)[0] if first + length <= 6 else np.nan for length in (2, 4)]
        for first in (0, 2, 4)
    ]
    np.testing.assert_allclose(Searched(frames).windows(template, 5, 4, 2), expected, rtol=1e-5)


def frames_of(parts, rng):
    """Twelve frames to a part, each with a little noise."""
    shapes = np.vstack([np.random.default_rng(part).normal(0, 0.25, (12, 16)) for part in parts])
    return (shapes + rng.normal(0, 0.08, shapes.shape)).astype(np.float32)


def taught(plan, spotter=None):
    """Each (part, symbol) comes among two random parts, and after part 99."""
    rng, spotter = np.random.default_rng(0), spotter or Spotter(shortest=8, longest=40)
    for part, symbol in plan:
        parts = [99, *rng.permutation([part, *rng.integers(100, 10_000, 2)])]
        spotter.remember(Lesson(frames_of(parts, rng), partners=[Label("action", symbol)]))
        spotter.make_room(("action", symbol))
        spotter.review(("action", symbol))
    return spotter


def meanings(spotter, parts):
    spots = spotter.spot(frames_of(parts, np.random.default_rng(1)))
    return [
        (spotter.patterns[spot.pattern].meaning[1], round(spot.first / 12), round(spot.last / 12)) for spot in spots
    ]


def test_what_comes_with_every_meaning_is_no_pattern():
    spotter = taught([(0, 0), (1, 1), (2, 2)] * 5)
    assert meanings(spotter, [99, 2, 50, 0, 99]) == [(2, 1, 2), (0, 3, 4)]


def test_a_pattern_is_recognised_alone_but_its_surroundings_are_not():
    spotter, rng = taught([(0, 0), (1, 1), (2, 2)] * 5), np.random.default_rng(1)
    found = [spotter.recognise(frames_of([part], rng)) for part in (1, 99, 50)]
    assert [[spotter.patterns[spot.pattern].meaning[1] for spot in spots] for spots in found] == [[1], [], []]


def test_a_slip_is_outvoted_and_a_synonym_gets_a_pattern():
    spotter = taught([(1, 0), *[(0, 0), (1, 1), (2, 2), (3, 2)] * 5])
    assert meanings(spotter, [0, 1, 2, 3]) == [(0, 0, 1), (1, 1, 2), (2, 2, 3), (2, 3, 4)]


def test_one_pattern_serves_a_meaning_that_has_two_symbols_and_follows_their_merge():
    spotter = taught([(0, 0), (1, 1), (2, 2), (3, 3), (4, 4), (0, 7)] * 4)
    assert len(spotter.patterns) == 5
    spotter.follow("action", Change("merge", 0, 7))
    assert meanings(spotter, [50, 0]) == [(7, 1, 2)]


def test_lessons_without_the_pattern_do_not_crowd_it_out():
    spotter = taught([(0, 0), (1, 1)] * 8 + [(200 + n, 0) for n in range(20)])
    assert len(spotter.lessons_of(("action", 0))) == LESSONS
    assert meanings(spotter, [50, 0]) == [(0, 1, 2)]

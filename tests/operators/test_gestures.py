"""Synthetic gestures that run into each other."""

from functools import cache

import numpy as np
import pytest
import synthetic
from scipy.spatial.distance import cdist
from synthetic import RATE, REST

from wordbind import pipelines
from wordbind.conformance import check
from wordbind.models.spotting.decoding import SKIPPING, STAYING, Decoder
from wordbind.sources import Arrays

PLACES = REST + np.array([[0, 0, 0], [0.2, 0.1, 0], [-0.1, 0, 0.25], [0.1, -0.2, 0.1]])
LESSONS = [0, 1, 2, 1, 0, 2, 2, 0, 1, 0, 2, 1]
EXAM = [2, 0, 0, 1, 2, 1]


def shown(plan, named, rest=0, seed=0):
    """Arcs in different places, with a reach from each to the next. Also each one's start and end."""
    rng, rows, spans = np.random.default_rng(seed), np.tile(PLACES[plan[0]], (150, 1)), []
    for kind in plan:
        arc = PLACES[kind] + np.repeat(synthetic.gesture(kind, rng)[20:110], 2, axis=0)
        rows = np.vstack([rows, synthetic.reach(rows[-1], arc[0]), arc])
        spans.append(((len(rows) - len(arc)) / 100, len(rows) / 100))
        rows = np.vstack([rows, np.tile(rows[-1], (100 * rest, 1))])
    rows = np.vstack([rows, np.tile(rows[-1], (400, 1))])
    words = [(start + rng.uniform(0.1, 0.6), kind) for (start, _), kind in zip(spans, plan, strict=True) if named]
    sound = synthetic.sound(words, len(rows) / 100, seed)
    return Arrays(audio=(sound, RATE), hand=(np.arange(len(rows)) / 100, rng.normal(rows, 1e-4))), spans


@cache
def taught(rest):
    return pipelines.tutor.run(shown(LESSONS, named=True, rest=rest)[0]).model


def examined(plan, rest=0, named=False):
    source, spans = shown(plan, named, seed=1)
    return pipelines.tutor.run(source, load=taught(rest), frozen=True), spans


def known(result):
    return [event for event in result["concept"].to_pylist() if event["symbol"] is not None]


def test_gestures_are_found_by_their_words_and_spotted_within_a_second():
    result, spans = examined(EXAM)
    assert [event["recalled"] for event in known(result)] == EXAM  # words are numbered as they first came
    for event, (start, end) in zip(known(result), spans, strict=True):
        assert min(event["end"], end) - max(event["start"], start) > 0.6 * (end - start)
        assert event["decided"] - event["end"] < 1


def test_gestures_that_were_taught_from_rest_are_spotted_too():
    assert [event["recalled"] for event in known(examined(EXAM, rest=2)[0])] == EXAM


def test_an_unknown_gesture_among_known_ones_gets_no_concept():
    assert [event["recalled"] for event in known(examined([0, 3, 1, 3, 2])[0])] == [0, 1, 2]


@pytest.mark.parametrize(("named", "replies"), [(False, ["word"]), (True, [])])
def test_nothing_is_answered_while_the_tutor_moves(named, replies):
    assert examined([0, 3, 1, 2] if not named else [0, 1, 2], named=named)[0]["reply"]["lexicon"].to_pylist() == replies


def test_finding_gestures_conforms():
    check(pipelines.grounding.set({"word.takes": 4, "action.takes": 4}), shown([0, 1] * 5, named=True)[0])


def test_the_decoder_finds_the_cheapest_reading():
    rng = np.random.default_rng(0)
    template, frames = (rng.normal(size=(rows, 2)).astype(np.float32) for rows in (4, 6))
    costs, moves = cdist(frames, template, "sqeuclidean"), np.array([STAYING, 0, SKIPPING])
    paths = [np.cumsum([0, *steps]) for steps in np.ndindex((3,) * 5) if sum(steps) == 3]
    best = min(paths, key=lambda path: costs[range(6), path].sum() + moves[np.diff(path)].sum())
    decoder = Decoder([template], 6, once=True)
    for piece in (frames[:2], frames[2:]):
        decoder.feed(piece, np.full(len(piece), 1e6))
    assert decoder.earliest(finished=True).states.tolist() == best.tolist()

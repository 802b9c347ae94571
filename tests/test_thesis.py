"""The synchronizer, the phone classifier and the thesis's pipelines."""

import numpy as np
import pytest
import synthetic

from wordbind import Input, Pipeline, WordbindError
from wordbind.operators import MFCC, Bandpass, EnergyGate, Framer, HMMClusterer, Mono, PhoneClassifier
from wordbind.pipelines import thesis_actions, thesis_grounding, thesis_words
from wordbind.sources import Arrays, Recording
from wordbind.state.migrations import migrated


def concepts(words, gestures, seconds, priming=0.1):
    source = Arrays(audio=(synthetic.sound(words, seconds), synthetic.RATE), hand=synthetic.path(gestures, seconds))
    result = thesis_grounding.set({"phones.priming": priming}).run(source, tap=["pairs"])
    return result["pairs"].to_pylist()


def sides(pairs):
    return [(pair["word"] is not None, pair["action"] is not None) for pair in pairs]


def test_no_overlap_gives_lone_events_soon():
    pairs = concepts([(1, 0)], [(3, 0)], 10)
    assert sides(pairs) == [(True, False), (False, True)]
    assert all(pair["decided"] - pair["end"] < 1.5 for pair in pairs)


@pytest.mark.parametrize("priming", [0.1, 60])
def test_several_words_in_one_action(priming):
    pairs = concepts([(1.8, 0), (3.3, 1)], [(2, 0)], 8, priming)
    assert sides(pairs) == [(True, True)] * 2
    assert pairs[0]["start"] < 1.9 < pairs[1]["start"]
    assert pairs[1]["end"] > pairs[0]["end"]


def test_one_word_across_two_actions():
    pairs = concepts([(3 + 0.5 * n, 0) for n in range(5)], [(2, 0), (5, 1)], 10)
    assert sides(pairs) == [(True, True)] * 2
    assert pairs[0]["word"] == pairs[1]["word"]
    assert pairs[0]["action"] != pairs[1]["action"]


def test_words_are_held_while_priming_and_then_released(session, kinds):
    result = thesis_words.set({"phones.priming": 2}).run(Recording(session))
    began, ended = result["remark"].to_pylist()
    assert "priming" in began["text"]
    words = result["word"].to_pylist()
    assert len(words) == len(kinds)
    assert [word["decided"] for word in words[:4]] == [ended["decided"]] * 4
    assert words[-1]["decided"] - words[-1]["end"] < 0.5


def test_priming_from_a_recording_or_a_model(session):
    primer = Arrays(audio=(synthetic.sound([(1 + n, n % 3) for n in range(9)], 11), synthetic.RATE))
    direct = thesis_grounding.run(Recording(session), prime=primer)
    saved = thesis_grounding.run(Recording(session), prime=thesis_words.run(primer).model)
    assert direct["word"] == saved["word"]
    assert not len(direct["remark"])
    assert all(word["decided"] - word["end"] < 0.5 for word in direct["word"].to_pylist())
    with pytest.raises(WordbindError, match="frozen but was never primed"):
        thesis_words.run(Recording(session), frozen=True)


def test_it_learns_which_word_goes_with_which_action(kinds):
    taught = thesis_grounding.run(synthetic.lessons(kinds * 2))
    for stream in ("word", "action", "concept"):
        assert synthetic.same_grouping(taught[stream]["symbol"].to_pylist()[9:], kinds), stream
    alone = Arrays(audio=(synthetic.sound([(1, 2)], 8, seed=5), synthetic.RATE), hand=synthetic.path([(3, 2)], 8))
    heard, shown = thesis_grounding.run(alone, load=taught.model, frozen=True)["concept"].to_pylist()
    assert heard["symbol"] == shown["symbol"] is not None
    assert (heard["recalled"], shown["recalled"]) == (shown["action"], heard["word"])


def test_small_gestures_need_no_tuning_and_a_threshold_by_hand_is_in_absolute_terms(kinds):
    times, hand = synthetic.path([(1 + 4 * n, kind) for n, kind in enumerate(kinds)], 38)
    small = Arrays(hand=(times, 0.2 * hand))
    assert thesis_actions.run(small)["action"]["symbol"].to_pylist() == kinds
    assert set(thesis_actions.set({"action.threshold": 4.2}).run(small)["action"]["symbol"].to_pylist()) == {0}


def test_a_model_keeps_its_kind_of_threshold(session):
    by_hand = thesis_actions.set({"action.threshold": 4.2})
    fixed, calibrated = (each.run(Recording(session, end=9)).model for each in (by_hand, thesis_actions))
    assert thesis_actions.run(Recording(session, end=9), load=fixed).operators["action"].threshold == 4.2
    with pytest.raises(WordbindError, match=r"learned without a fixed action\.threshold"):
        by_hand.run(Recording(session), load=calibrated)
    with pytest.raises(WordbindError, match="not both"):
        by_hand.set({"action.tolerance": 1}).run(Recording(session))


def test_a_released_model_that_left_the_threshold_out_keeps_the_one_it_had():
    def step(alphabet):
        state, facts = {"categorical": [], "gaussian": []}, {"alphabet": alphabet}
        return {"operator": "", "parameters": {"threshold": None}, "features": {}, "state": state, "facts": facts}

    steps = migrated({"pipeline": "mine", "steps": {"word": step(14), "action": step(0)}}, 1)["steps"]
    assert [each["parameters"]["threshold"] for each in steps.values()] == [-1.8, 4.2]


def test_a_step_that_changes_the_phones_is_heeded(session):
    phones = Input("audio") | Mono() | Framer(512) | Bandpass(100, 4000) | EnergyGate() | MFCC(15) | PhoneClassifier()
    alike = phones.map(lambda utterance: utterance.but(features=np.zeros((30, 1), int)))
    result = Pipeline(alike | HMMClusterer(7, name="word")).run(Recording(session))
    assert set(result["word"]["symbol"].to_pylist()) == {0}

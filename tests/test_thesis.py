"""The synchronizer, the phone classifier and the thesis's pipelines."""

import pytest
import synthetic

from wordbind import WordbindError
from wordbind.pipelines import thesis_grounding, thesis_words
from wordbind.sources import Arrays, Recording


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

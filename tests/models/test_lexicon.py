"""The lexicon, on synthetic curves."""

import numpy as np
import pytest
from synthetic import same_grouping

from wordbind.data.plain import from_plain, to_plain
from wordbind.models.lexicon import Lexicon
from wordbind.models.lexicon.tally import DISTANCE, NONE
from wordbind.models.lexicon.warping import as_frames
from wordbind.models.signal.pacing import pace


class Tutor:
    """A kind is a smooth random curve in 24 dimensions. A take is one at an uneven tempo, plus some of another."""

    def __init__(self, spread=0.45, seed=0):
        self.spread, self.rng = spread, np.random.default_rng(seed)

    def take(self, kind, variant=None, difference=0.0):
        time = np.linspace(0, 1, self.rng.integers(40, 70)) ** self.rng.uniform(0.85, 1.2)
        weights = self._weights(kind) + self.spread * self.rng.normal(size=(8, 24))
        if variant is not None:
            weights += difference * self._weights(10_000 + variant)
        return np.cos(np.pi * np.outer(time, np.arange(1, 9))) @ weights

    def teach(self, lexicon, kinds):
        return [lexicon.learn(self.take(kind)).symbol for kind in kinds]

    def shuffled(self, kinds, takes):
        return self.rng.permutation(np.repeat(np.arange(kinds), takes)).tolist()

    def _weights(self, kind):
        return np.random.default_rng([1, kind]).normal(size=(8, 24))


def changes(answers, kind):
    return [change for answer in answers for change in answer.changes if change.change == kind]


def same_state(a, b):
    np.testing.assert_equal(to_plain(a), to_plain(b))


def test_pace_averages_stretches_of_equal_weight():
    rows = np.array([[0.0], [6.0], [99.0], [3.0]])
    np.testing.assert_allclose(pace(rows, np.array([1, 2, 1e-12, 3]), 2), [[4], [3]], atol=1e-9)


@pytest.mark.parametrize("spread", [0.0, 0.05, 0.5])
@pytest.mark.parametrize("kinds", [1, 2, 30])
def test_it_finds_its_size_whatever_the_spread(kinds, spread):
    tutor = Tutor(spread)
    plan = tutor.shuffled(kinds, 6)
    assert same_grouping(tutor.teach(Lexicon(), plan), plan)


@pytest.mark.parametrize("unit", [1e-4, 1e4])
def test_units_and_origin_do_not_matter(unit):
    tutor, lexicon, plan = Tutor(), Lexicon(), [0, 1, 0, 2, 1, 2, 0]
    assert [lexicon.learn(unit * (tutor.take(kind) + 7)).symbol for kind in plan] == plan


def test_one_word_ten_times_before_the_next():
    plan = np.repeat(np.arange(5), 10).tolist()
    assert Tutor().teach(Lexicon(), plan) == plan


def test_a_word_taught_once_is_known_and_others_are_not():
    tutor, lexicon = Tutor(), Lexicon()
    assert lexicon.recognise(tutor.take(0))[:2] == (None, 0)
    tutor.teach(lexicon, [0])
    before = to_plain(lexicon)
    known, unknown = lexicon.recognise(tutor.take(0)), lexicon.recognise(tutor.take(1))
    assert (known.symbol, unknown.symbol) == (0, None)
    assert unknown.confidence < 0.5 < known.confidence
    assert lexicon.recognise(tutor.take(1), leniency=1).symbol == 0
    same_state(lexicon, before)


def test_two_close_words_are_split_and_the_first_keeps_its_symbol():
    tutor, lexicon = Tutor(0.15), Lexicon()
    answers = [lexicon.learn(tutor.take(0, variant, 0.45)) for variant in [0, 1] * 6]
    assert answers[1].symbol == 0
    (split,) = changes(answers, "split")
    assert (split.symbol, split.into) == (0, 1)
    assert all(number % 2 for number in split.takes)
    assert [answer.symbol for answer in answers[-4:]] == [0, 1, 0, 1]


def test_a_poor_first_take_is_merged_into_the_better_used_symbol():
    tutor, lexicon = Tutor(), Lexicon()
    answers = [lexicon.learn(tutor.take(0, 0, 0.8)), *(lexicon.learn(tutor.take(0)) for _ in range(12))]
    assert [change[:3] for change in changes(answers, "merge")] == [("merge", 0, 1)]
    assert [(entry.symbol, entry.heard) for entry in lexicon.entries()] == [(1, 13)]


@pytest.mark.parametrize(
    ("difference", "meanings", "without", "entries"), [(0.3, [7, 8], 1, 2), (0.47, [7, 7], 2, 1)], ids=["part", "join"]
)
def test_meaning_settles_a_close_case(difference, meanings, without, entries):
    tutor, alone, told = Tutor(0.3), Lexicon(), Lexicon()
    for variant in [0, 1] * 7:
        take = tutor.take(0, variant, difference)
        alone.learn(take)
        told.explain(told.learn(take).take, meanings[variant])
    assert (len(alone.entries()), len(told.entries())) == (without, entries)


def test_meaning_neither_joins_synonyms_nor_splits_on_a_slip():
    tutor, lexicon = Tutor(), Lexicon()
    for lesson, kind in enumerate([0, 1] * 8):
        lexicon.explain(lexicon.learn(tutor.take(kind)).take, 9 if lesson == 6 else 5)
    assert [entry.heard for entry in lexicon.entries()] == [8, 8]


def test_a_cough_is_retired_but_not_a_named_word_nor_a_run_of_new_ones():
    tutor, lexicon = Tutor(), Lexicon(patience=10)
    lexicon.learn(tutor.take(50), name="rare")
    tutor.teach(lexicon, range(30))
    assert len(lexicon.entries()) == 31
    answers = [lexicon.learn(tutor.take(kind)) for kind in [0, 1] * 14]
    assert len(changes(answers, "retire")) == 28
    assert [entry.symbol for entry in lexicon.entries()] == [0, 1, 2]
    assert lexicon.learn(tutor.take(5)).symbol == 31


def test_memory_is_bounded_and_the_sums_stay_true():
    tutor, lexicon = Tutor(), Lexicon(takes=6, capacity=5)
    tutor.teach(lexicon, [*tutor.shuffled(3, 100), *range(10, 20)])
    assert sorted(len(entry.takes) for entry in lexicon.entries()) == [1, 1, 6, 6, 6]
    tally = lexicon.memory.tally
    member = (tally.groups[:, None] == np.arange(len(tally.sizes))).astype(float)
    apart = tally.distances * (1 - np.eye(len(tally.groups)))
    np.testing.assert_allclose(tally.sums[..., DISTANCE], member.T @ apart @ member, atol=1e-6)
    assert set(lexicon.memory.takes) == set(np.flatnonzero(tally.groups != NONE))


def test_copies_of_a_recording_make_no_entry_of_their_own():
    tutor, lexicon = Tutor(), Lexicon()
    takes = [tutor.take(0) for _ in range(5)]
    assert {lexicon.learn(take).symbol for take in [*takes, *takes[:1] * 30, *takes]} == {0}
    assert len(lexicon.entry(0).takes) == 2 * 5


def test_a_restored_lexicon_goes_on_bit_for_bit():
    tutor, steady, restored = Tutor(0.7), Lexicon(takes=4), Lexicon(takes=4)
    for kind in tutor.shuffled(4, 14):
        take, restored = tutor.take(kind), from_plain(to_plain(restored), Lexicon)
        assert steady.learn(take) == restored.learn(take)
    same_state(steady, restored)


def test_names_keep_alike_takes_apart():
    tutor, lexicon = Tutor(), Lexicon()
    assert [lexicon.learn(tutor.take(0), name=name).symbol for name in "ababa"] == [0, 1, 0, 1, 0]
    assert [entry.name for entry in lexicon.entries()] == ["a", "b"]


def test_merging_and_forgetting_by_hand_last():
    tutor, lexicon = Tutor(), Lexicon()
    tutor.teach(lexicon, [0, 1, 2] * 3)
    lexicon.merge(1, into=0)
    lexicon.forget(2)
    assert tutor.teach(lexicon, [0, 1] * 6) == [0] * 12
    assert lexicon.recognise(tutor.take(2)).symbol is None
    with pytest.raises(ValueError, match="no entry 1"):
        lexicon.forget(1)


def test_an_entry_has_a_typical_take_and_an_hmm():
    tutor, lexicon = Tutor(), Lexicon()
    for number, spread in enumerate([0.5, 0.45, 0.05, 0.5]):
        lexicon.learn(Tutor(spread, number).take(0), raw=np.array([number]))
    entry = lexicon.entry(0)
    assert entry.typical.raw == [2]
    hmm = entry.hmm()
    assert hmm.score(as_frames(tutor.take(0))) > hmm.score(as_frames(tutor.take(0)[::-1])) + 10
    assert lexicon.recognise(hmm.emission.means).symbol == 0


@pytest.mark.parametrize("features", [np.zeros((1, 3)), np.ones((50, 3)), np.full((5, 3), 1e6)])
def test_featureless_takes_give_finite_answers(features):
    lexicon = Lexicon()
    assert [lexicon.learn(features).symbol for _ in range(4)] == [0] * 4
    assert np.isfinite(lexicon.entry(0).hmm().score(as_frames(features)))


@pytest.mark.parametrize("features", [np.zeros((0, 24)), np.zeros(5), np.full((5, 24), np.nan), np.ones((5, 23))])
def test_bad_features_are_refused_and_change_nothing(features):
    lexicon = Lexicon()
    Tutor().teach(lexicon, [0])
    before = to_plain(lexicon)
    with pytest.raises(ValueError, match="features"):
        lexicon.learn(features, name="new")
    same_state(lexicon, before)


def test_a_take_that_shows_more_is_kept_even_by_a_group_of_copies():
    take, lexicon = Tutor().take(0), Lexicon()
    for columns in (3, 3, 3, 10, 10):
        lexicon.learn(take, np.zeros((5, columns)))
    assert sorted(each.raw.shape[1] for each in lexicon.entry(0).takes) == [3, 3, 10]


def test_waiting_retires_nothing_that_was_paired_or_repeated():
    tutor, lexicon = Tutor(), Lexicon(patience=1)
    tutor.teach(lexicon, [10, 10, 11])
    lexicon.keep(lexicon.learn(tutor.take(12)).take)
    tutor.teach(lexicon, [0, 1] * 100)
    assert ([entry.heard for entry in lexicon.entries()], lexicon.retired) == ([2, 1, 100, 100], 1)

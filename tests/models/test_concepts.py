import numpy as np

from wordbind.models.concepts import LESSONS, Concepts
from wordbind.models.lexicon import Change


def taught(pairs):
    """The takes of both sides are numbered as the lessons are."""
    concepts = Concepts()
    for number, pair in enumerate(pairs):
        concepts.learn(*pair, (number, number))
    return concepts


def groups(concepts):
    return sorted(concepts.members().values())


def test_there_is_no_fixed_number():
    assert groups(taught([(n, 500 + n) for n in range(100)])) == [([n], [500 + n]) for n in range(100)]


def test_synonyms_and_a_gesture_split_in_two_join():
    concepts = taught([(0, 0), (1, 1)] * 4 + [(0, 1), (1, 0)] * 3 + [(2, 2)] * 4)
    assert groups(concepts) == [([0, 1], [0, 1]), ([2], [2])]


def test_slips_do_no_lasting_harm_even_at_the_start():
    concepts = Concepts()
    changes = [change for pair in [(0, 1), (0, 0), *[(1, 1), (0, 0)] * 3, (1, 0)] for change in concepts.learn(*pair)]
    assert groups(concepts) == [([0], [0]), ([1], [1])]
    assert [change.change for change in changes] == ["split"]
    assert [concepts.recall(0, 1)[0], concepts.recall(1, 0)[0], concepts.recall(0, 9)[0]] == [1, 0, None]


def test_a_word_can_change_its_meaning_and_memory_is_bounded():
    concepts = taught([(0, 0), (1, 0)] * 50 + [(1, 1)] * LESSONS)
    assert concepts.members() == {0: ([0], [0]), 1: ([1], [1])}
    assert len(concepts.lessons) == 2 * LESSONS


def test_a_split_takes_its_lessons_along():
    concepts = taught([(0, 0), (0, 1), (0, 0)] * 3)
    assert concepts.revise(0, Change("split", 0, 1, takes=(1, 4, 7))) == [Change("split", 0, 1)]
    assert concepts.members() == {0: ([0], [0]), 1: ([1], [1])}


def test_a_merge_and_a_retirement_carry_through():
    concepts = taught([(0, 0), (1, 1), (1, 1), (2, 2)])
    assert concepts.revise(1, Change("merge", 0, 1)) == [Change("merge", 0, 1)]
    assert concepts.revise(0, Change("retire", 2)) == [Change("retire", 2)]
    assert concepts.members() == {1: ([0, 1], [1])}
    concepts.learn(3, 3)
    assert concepts.concept(0, 3)[0] == 3


def test_the_concepts_are_always_those_that_the_remembered_lessons_give():
    rng, concepts = np.random.default_rng(0), Concepts()
    for word in rng.integers(0, 6, 600).tolist():
        concepts.learn(word, word // 2 + int(rng.choice([0, 1, 10], p=[0.94, 0.02, 0.04])))
        afresh = Concepts(list(concepts.lessons))
        afresh.revise(0, Change("retire", -1))
        assert groups(concepts) == groups(afresh)

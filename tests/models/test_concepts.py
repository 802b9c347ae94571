import numpy as np
import pytest

from wordbind.models.concepts.concepts import LESSONS, Concepts
from wordbind.models.lexicon import Change


def taught(pairs):
    """The takes of both sides are numbered as the lessons are."""
    concepts = Concepts()
    for number, pair in enumerate(pairs):
        concepts.learn(*pair, takes=[number] * len(pair))
    return concepts


def groups(concepts):
    return sorted(concepts.members().values())


def test_there_is_no_fixed_number():
    assert groups(taught([(n, 500 + n) for n in range(100)])) == [([n], [500 + n]) for n in range(100)]


def test_synonyms_and_a_gesture_split_in_two_join():
    concepts = taught([(0, 0), (1, 1), (0, 1), (1, 0)] * 3 + [(2, 2), (0, 0), (1, 1)])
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


def shuffled(lessons, seed):
    return [lessons[place] for place in np.random.default_rng(seed).permutation(len(lessons))]


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize(("actions", "covered"), [(2, 2), (4, 4), (12, 12), (12, 3)])
def test_a_filler_word_fuses_nothing_and_means_nothing(actions, covered, seed):
    concepts, order = Concepts(), sorted(list(range(actions)) * 6)
    for take, action in enumerate(shuffled(order, seed) if seed else order):
        for word in [99] * (action < covered) + [action]:
            concepts.learn(word, action, takes=(2 * take + (word == 99), take))
    assert groups(concepts) == [([n], [n]) for n in range(actions)]
    assert concepts.recall(0, 99)[0] is None
    assert all(
        concepts.recall(side, n)[0] == n and concepts.recall(side, n)[1] > 0.9 for side in (0, 1) for n in (0, 1)
    )


def test_a_word_that_is_the_only_one_and_comes_with_everything_means_nothing():
    assert groups(taught([(0, n) for n in range(4)] * 3)) == []


@pytest.mark.parametrize("seed", range(10))
def test_a_correction_wins_and_while_lessons_conflict_there_is_no_confidence(seed):
    concepts, corrections = taught(shuffled([(0, 1), (1, 0), (2, 2)] * 5, seed)), [0, 0, 0]
    for word in shuffled([0, 1, 2] * 4, seed):
        concepts.learn(word, word)
        corrections[word] += 1
        for each in (0, 1):
            action, confidence = concepts.recall(0, each)
            assert confidence < 0.5 or action == (each if corrections[each] else 1 - each)
    assert groups(concepts) == [([n], [n]) for n in range(3)]
    assert all(
        concepts.recall(side, n)[0] == n and concepts.recall(side, n)[1] > 0.8 for side in (0, 1) for n in (0, 1)
    )


def test_a_correction_with_a_new_gesture_wins_too():
    recalled = [taught([(0, 0)] * 5 + [(0, 1)] * times).recall(0, 0) for times in range(4)]
    assert [action if confidence > 0.5 else None for action, confidence in recalled] == [0, None, None, 1]


def test_a_synonym_that_is_taught_later_takes_nothing_away():
    concepts = taught([(0, 0), (1, 1)] * 6 + [(2, 0), (3, 1)] * 6)
    assert groups(concepts) == [([0, 2], [0]), ([1, 3], [1])]
    assert concepts.recall(0, 0) == (0, 0.923)


def test_any_two_of_three_sides_teach_and_sides_that_meet_by_chance_stay_apart():
    assert taught([(0, 5, None), (None, 5, 8), (1, 6, None), (None, 6, 9)] * 3).recall(0, 1, other=2)[0] == 9
    lessons = [
        [(shape, shape, None), (10 + colour, shape, colour), (shape, None, colour)]
        for shape in range(5)
        for colour in range(4)
    ]
    concepts = taught([each for lesson in shuffled(lessons * 2, 0) for each in lesson])
    assert groups(concepts) == [*(([n], [n], []) for n in range(5)), *(([10 + n], [], [n]) for n in range(4))]


def test_a_correction_is_heeded_whichever_side_names_and_whatever_a_third_says():
    concepts = Concepts(naming=1)
    for action, confident in [(5, False), (5, True), (5, True), (5, True), (6, False), (6, False), (6, True)]:
        concepts.learn(action, 0, 9)
        recalled, confidence = concepts.recall(1, 0)
        assert (confidence > 0.7) == confident
        assert recalled == action or not confident

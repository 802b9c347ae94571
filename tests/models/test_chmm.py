import msgspec
import numpy as np
import pytest

from wordbind.models.chmm import CHMM
from wordbind.models.growing_chmm import GrowingCHMM

ACTIONS = [2, 0, 3, 1]


def taught(seed=0, **options):
    memory = CHMM.untrained(seed=seed, **options)
    for word in np.random.default_rng(seed).permutation(np.repeat(range(4), 6)):
        memory.learn(word, ACTIONS[word])
    return memory


def plain(value):
    return msgspec.to_builtins(value, enc_hook=np.ndarray.tolist)


def test_six_showings_nearly_always_bind_each_word_to_its_action():
    def bound(memory):
        heard = [memory.estimate(first=word).concept for word in range(4)]
        return len(set(heard)) == 4 and heard == [memory.estimate(second=action).concept for action in ACTIONS]

    assert sum(bound(taught(seed)) for seed in range(40)) >= 37


def test_each_side_recalls_the_other():
    memory = taught()
    assert [memory.recall(first=word) for word in range(4)] == ACTIONS
    assert [memory.recall(second=action) for action in ACTIONS] == [0, 1, 2, 3]
    with pytest.raises(ValueError, match="one side"):
        memory.recall(0, 2)


def test_two_symbols_for_one_action_share_a_concept():
    memory = CHMM.untrained()
    for word, action in [(0, 0), (1, 1), (2, 2), (3, 3), (0, 0), (1, 1), (2, 2), (3, 4)] * 3:
        memory.learn(word, action)
    assert memory.recall(second=3) == memory.recall(second=4) == 3


@pytest.mark.parametrize("markov", [False, True])
def test_only_pairs_teach(markov):
    memory = taught(markov=markov)
    saved = plain(memory)
    assert memory.estimate(1, 2).posterior.sum() == pytest.approx(1)
    assert memory.estimate(None, 10).concept is None and memory.recall(first=10) is None
    assert plain(memory) == saved
    for pair in [(1, None), (None, 2), (None, None), (1, 10)]:
        memory.learn(*pair)
    memory.follow(1, 2)
    assert plain(memory.model) == saved["model"]
    assert plain(msgspec.convert(saved, CHMM, dec_hook=lambda _, values: np.array(values))) == saved


def test_only_the_markov_link_learns_what_comes_next():
    linked, unlinked = (CHMM.untrained(step=0.02, markov=markov) for markov in (True, False))
    for word in [0, 1, 2, 3] * 30:
        for memory in (linked, unlinked):
            memory.learn(word, ACTIONS[word])
    assert linked.estimate().posterior[linked.estimate(first=0).concept] > 0.7
    assert unlinked.estimate().posterior == pytest.approx([0.25] * 4)


@pytest.mark.parametrize("markov", [False, True])
def test_it_grows_to_thirty_concepts_though_one_word_in_ten_is_wrong(markov):
    rng, memory = np.random.default_rng(0), GrowingCHMM.empty(markov=markov)
    for kind in rng.permutation(np.repeat(range(30), 8)):
        memory.learn(rng.integers(30) if rng.random() < 0.1 else kind, 100 - kind)
    assert sum(memory.recall(first=kind) == 100 - kind for kind in range(30)) >= 29
    assert sum(memory.estimate(first=k).concept == memory.estimate(second=100 - k).concept for k in range(30)) >= 29
    for side in memory.model.emission.streams:
        assert side.probabilities.sum(axis=1) == pytest.approx(1)


def test_a_first_lesson_with_the_wrong_word_does_not_join_two_concepts_for_good():
    memory = GrowingCHMM.empty()
    for pair in [(0, 0), (0, 1), *[(1, 1), (0, 0)] * 4]:
        memory.learn(*pair)
    assert [memory.recall(first=word) for word in (0, 1)] == [memory.recall(second=act) for act in (0, 1)] == [0, 1]


def test_a_growing_chmm_learns_what_comes_next_and_follows_a_merge():
    memory = GrowingCHMM.empty(markov=True)
    for word in [0, 1, 2, 3] * 30:
        memory.learn(word, ACTIONS[word])
    assert memory.estimate().posterior[0] > 0.5
    assert memory.merge(0, 1, into=50)
    assert memory.recall(second=ACTIONS[1]) == 50

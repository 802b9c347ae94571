from copy import deepcopy

import msgspec
import numpy as np
import pytest
from hmmlearn.hmm import CategoricalHMM, GaussianHMM
from numpy.testing import assert_allclose, assert_array_equal

from wordbind.models.hmm import (
    HMM,
    MISSING,
    Categorical,
    Gaussian,
    MultiCategorical,
    baum_welch,
    from_clusters,
    from_histograms,
    from_path,
    score_bank,
)


def in_hmmlearn(model, observations):
    """The same model and data. Two streams become one, whose symbols are their pairs."""
    emission, options = model.emission, {"n_components": model.states, "init_params": "", "n_iter": 1}
    if isinstance(emission, Gaussian):
        peer = GaussianHMM(covariance_type="diag" if emission.diagonal else "full", covars_prior=0, **options)
        peer.means_ = emission.means
        peer.covars_ = emission.covariances.diagonal(axis1=1, axis2=2) if emission.diagonal else emission.covariances
    else:
        peer = CategoricalHMM(**options)
        tables = [stream.probabilities for stream in getattr(emission, "streams", [emission])]
        peer.emissionprob_ = tables[0] if len(tables) == 1 else np.einsum("si,sj->sij", *tables).reshape(-1, 12)
        observations = (observations if len(tables) == 1 else observations @ [4, 1])[:, None]
    peer.startprob_, peer.transmat_ = model.start, model.transitions
    return peer, observations


def test_scores_and_paths_match_hmmlearn(make_model, rng):
    model = make_model()
    observations, _ = make_model().sample(300, rng)
    peer, data = in_hmmlearn(model, observations)
    assert model.log_likelihood(observations) == pytest.approx(peer.score(data), rel=1e-12)
    assert model.score(observations) == pytest.approx(peer.score(data) / 300, rel=1e-12)
    path, log_probability = model.viterbi(observations)
    assert log_probability == pytest.approx(peer.decode(data)[0], rel=1e-12)
    # Symbols allow ties between paths, so check the path by its probability.
    steps = np.append(model.start[path[0]], model.transitions[path[:-1], path[1:]])
    emitted = model.emission.log_densities(observations)[range(300), path]
    assert np.log(steps).sum() + emitted.sum() == pytest.approx(log_probability, rel=1e-12)


def test_labels_use_no_later_frames(make_model, rng):
    model = make_model()
    observations, _ = model.sample(20, rng)
    peer, data = in_hmmlearn(model, observations)
    expected = np.array([peer.predict_proba(data[: t + 1])[-1] for t in range(20)])
    assert_allclose(np.exp(model.filter(observations).log_posteriors), expected, atol=1e-12)
    assert_array_equal(model.label(observations), expected.argmax(axis=1))


def test_a_path_far_behind_can_still_win():
    model = HMM([1, 0], [[0.9, 0.1], [0, 1]], Gaussian.from_covariances([[0], [100]], [[1], [1]]))
    observations = np.array([[0.0], [100], [0], [0], [0]])
    peer, data = in_hmmlearn(model, observations)
    assert model.log_likelihood(observations) == pytest.approx(peer.score(data), rel=1e-12)


def test_baum_welch_matches_hmmlearn(make_model, kind, rng):
    model, teacher = make_model(), make_model()
    sequences = [teacher.sample(frames, rng)[0] for frames in (120, 1, 80, 60)]
    peer, data = in_hmmlearn(deepcopy(model), np.concatenate(sequences))
    history = baum_welch(model, sequences, iterations=1)
    peer.fit(data, [120, 1, 80, 60])
    assert history == pytest.approx(list(peer.monitor_.history))
    assert_allclose(model.start, peer.startprob_, atol=1e-8)
    assert_allclose(model.transitions, peer.transmat_, atol=1e-8)
    if kind == "categorical":
        assert_allclose(model.emission.probabilities, peer.emissionprob_, atol=1e-8)
    elif kind == "multi":
        for stream, other in zip(model.emission.streams, (2, 1), strict=True):
            assert_allclose(stream.probabilities, peer.emissionprob_.reshape(3, 3, 4).sum(axis=other), atol=1e-8)
    else:
        assert_allclose(model.emission.means, peer.means_, atol=1e-8)
        assert_allclose(model.emission.covariances, peer.covars_, atol=1e-8)
    assert (np.diff(baum_welch(model, sequences, iterations=5)) > 0).all()


def test_filtering_in_pieces_changes_no_bit(make_model, rng):
    model = make_model()
    observations, _ = model.sample(200, rng)
    state = model.filter_state()
    pieces = [model.filter(piece, state) for piece in np.split(observations, [0, 1, 2, 9, 9, 140])]
    for whole, *parts in zip(model.filter(observations), *pieces, strict=True):
        assert_array_equal(np.concatenate(parts), whole)


@pytest.mark.parametrize("sizes", [[], [4], [4] * 19, [2, 3]])
@pytest.mark.parametrize("frames", [0, 1, 8, 101])
def test_a_bank_scores_as_its_models_do(make_model, rng, sizes, frames):
    models = [make_model(states) for states in sizes]
    observations, _ = make_model().sample(frames, rng)
    observations[3:6] = MISSING if observations.dtype == np.int64 else np.nan
    assert_allclose(score_bank(models, observations), [model.score(observations) for model in models], rtol=1e-12)


@pytest.mark.parametrize("sizes", [[4] * 3, [2, 3]])
def test_a_bank_can_count_only_the_paths_that_reach_the_last_state(make_model, rng, sizes):
    models, (observations, _) = [make_model(states) for states in sizes], make_model().sample(11, rng)
    peers = [in_hmmlearn(model, observations) for model in models]
    expected = [peer.score(data) + max(np.log(peer.predict_proba(data)[-1, -1]), -20) for peer, data in peers]
    assert_allclose(11 * score_bank(models, observations, to_the_end=True), expected, rtol=1e-9)


def test_evidence_is_a_weighted_sum_over_all_spellings(rng):
    model = HMM([0.3, 0.7], [[0.8, 0.2], [0.4, 0.6]], Categorical(rng.dirichlet(np.ones(3), 2)))
    evidence = rng.dirichlet(np.ones(3), 4)
    total = sum(evidence[range(4), each].prod() * np.exp(model.log_likelihood(each)) for each in np.ndindex(3, 3, 3, 3))
    assert model.log_likelihood(evidence) == pytest.approx(np.log(total))
    assert 4 * score_bank([model], evidence) == pytest.approx(np.log(total))
    for wrong in (evidence[:, :2], -evidence, 0 * evidence, np.nan * evidence):
        with pytest.raises(ValueError, match="3 weights"):
            model.score(wrong)


def test_a_missing_symbol_is_summed_over(rng):
    sides = [Categorical(rng.dirichlet(np.ones(3), 2)) for _ in range(2)]
    model = HMM([0.3, 0.7], [[0.8, 0.2], [0.4, 0.6]], MultiCategorical(sides))
    total = np.logaddexp.reduce([model.log_likelihood([[0, 1], [symbol, 2]]) for symbol in range(3)])
    assert model.log_likelihood([[0, 1], [MISSING, 2]]) == pytest.approx(total)


def test_a_model_survives_msgspec(make_model, rng):
    def read_only(_, values):
        array = np.array(values)
        array.flags.writeable = False
        return array

    model = make_model()
    plain = msgspec.to_builtins(model, enc_hook=np.ndarray.tolist)
    copy = msgspec.convert(plain, HMM[type(model.emission)], dec_hook=read_only)
    observations, _ = model.sample(30, rng)
    for each in (model, copy):
        each.learn(observations, 0.01)
    assert copy.score(observations) == model.score(observations)


def test_first_guesses_follow_the_example(rng):
    word = from_histograms([2, 0], states=4, symbols=3)
    assert_array_equal(word.emission.probabilities.argmax(axis=1), [2, 2, 0, 0])
    corners = np.array([[0.0, 0], [5, 0], [5, 5]])
    frames = np.repeat(corners, [30, 25, 35], axis=0) + rng.normal(0, 0.1, (90, 2))
    path = from_path(frames, states=3)
    assert_allclose(path.emission.means, corners, atol=0.1)
    assert_allclose(path.transitions, [[0.9, 0.1, 0], [0, 0.9, 0.1], [0, 0, 1]])
    centres = from_clusters(rng.permutation(frames), states=3).emission.means
    assert_allclose(centres[centres.sum(axis=1).argsort()], corners, atol=0.1)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda model: model.score([0, 3]), r"0\.\.2"),
        (lambda model: model.learn([-2], 0.1), r"0\.\.2"),
        (lambda model: model.score([0.5]), "integer"),
        (lambda model: model.learn([0], np.nan), "steps"),
        (lambda model: model.filter([0], from_histograms([0], 5, 3).filter_state()), "another model"),
        (lambda model: model.learn([0], 0.1, state=from_histograms([0], 2, 4).learning_state()), "another model"),
        (lambda model: HMM([1], [[1]], model.emission), "2 states"),
        (lambda model: HMM([1, 1], model.transitions, model.emission), "sum to 1"),
        (lambda model: baum_welch(model, [[]]), "at least one frame"),
        (lambda _: from_path(np.zeros((4, 3)), 2).score(np.zeros((4, 2))), r"\(frames, 3\)"),
        (lambda _: from_path(np.full((4, 3), np.nan), 2), "finite frame"),
        (lambda _: Gaussian([[0, 0]], [[[1, 1], [0, 1]]]), "lower triangular"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake(from_histograms([0, 1, 2], states=2, symbols=3))

from copy import deepcopy

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import brentq

from wordbind.models.hmm import HMM, MISSING, Categorical, Gaussian, baum_welch, from_path, score_bank
from wordbind.models.hmm.covariance import HEADROOM, keep_above
from wordbind.models.hmm.simplex import project


def parameter_groups(model):
    """Yield an array, the indices of some parameters in it, and whether they sum to 1; in the sensitivity's order."""
    emission = model.emission
    for state in range(model.states):
        if isinstance(emission, Gaussian):
            free = np.eye(3) if emission.diagonal else np.tri(3)
            yield emission.means[state], list(range(3)), False
            yield emission.factors[state], list(zip(*np.nonzero(free), strict=True)), False
        else:
            for stream in getattr(emission, "streams", [emission]):
                yield stream.probabilities[state], list(range(stream.parameters)), True
    for row in model.transitions:
        yield row, np.flatnonzero(row), True


def parameters(model):
    return np.array([array[index] for array, indices, _ in parameter_groups(model) for index in indices])


def finite_differences(model, function, h=1e-6):
    """Yield the derivatives for each group of parameters, and whether they sum to 1."""
    for array, indices, constrained in parameter_groups(model):
        slopes = []
        for index in indices:
            value = array[index]
            array[index] = value + h
            above = function()
            array[index] = value - h
            slopes.append((above - function()) / (2 * h))
            array[index] = value
        yield np.array(slopes), constrained


def gappy_sample(model, frames, rng):
    observations, _ = model.sample(frames, rng)
    observations.flat[[4, 10]] = MISSING if observations.dtype == np.int64 else np.nan
    return observations


def test_small_steps_add_up_to_the_gradient_of_the_likelihood(make_model, rng):
    model = make_model()
    observations = gappy_sample(make_model(), 25, rng)
    groups = finite_differences(model, lambda: model.log_likelihood(observations))
    expected = np.concatenate([slopes - slopes.mean() * constrained for slopes, constrained in groups])
    before = parameters(model)
    model.learn(observations, step=1e-9)
    assert_allclose((parameters(model) - before) / 1e-9, expected, rtol=1e-4, atol=1e-4)


def test_evidence_is_learned_along_the_gradient_too(rng):
    model = HMM([0.3, 0.7], [[0.8, 0.2], [0.4, 0.6]], Categorical(rng.dirichlet(np.full(5, 4), 2), floor=1e-9))
    evidence = rng.dirichlet(np.ones(5), 25)
    groups = finite_differences(model, lambda: model.log_likelihood(evidence))
    expected, before = np.concatenate([slopes - slopes.mean() for slopes, _ in groups]), parameters(model)
    model.learn(evidence, step=1e-9)
    assert_allclose((parameters(model) - before) / 1e-9, expected, rtol=1e-4, atol=1e-4)


def test_the_sensitivity_is_the_derivative_of_the_filter(make_model, rng):
    model = make_model()
    observations = gappy_sample(model, 12, rng)

    def prediction():
        state = model.filter_state()
        model.filter(observations, state)
        return np.exp(state.log_prediction)

    state = model.learning_state()
    model.learn(observations, step=0, state=state)
    assert_allclose(state.prediction, prediction(), atol=1e-12)
    expected = np.vstack([slopes for slopes, _ in finite_differences(model, prediction)])
    assert_allclose(state.sensitivity, expected.T, atol=1e-7)


def test_learning_in_pieces_changes_no_bit(make_model, rng):
    whole = make_model()
    observations, pieces, state = gappy_sample(make_model(), 100, rng), deepcopy(whole), whole.learning_state()
    whole.learn(observations, step=0.02, passes=2)
    for piece in np.split(observations, [0, 1, 2, 9, 9, 70]):
        pieces.learn(piece, step=0.02, state=state)
    pieces.learn(observations, step=0.02)
    assert_array_equal(parameters(pieces), parameters(whole))


@pytest.mark.parametrize(
    ("truth", "guess"),
    [
        (Categorical([[0.8, 0.15, 0.05], [0.1, 0.2, 0.7]]), Categorical([[0.4, 0.3, 0.3], [0.3, 0.3, 0.4]], 0.01)),
        (
            Gaussian.from_covariances([[-1, 0, 0], [1, 1, 0]], [0.3 + 0.3 * np.eye(3), np.diag([0.5, 1, 0.3])]),
            Gaussian.from_covariances([[-0.3, 0, 0], [0.3, 0, 0]], [np.eye(3)] * 2),
        ),
        (
            Gaussian.from_covariances([[-1, 0, 0], [1, 1, 0]], [[0.3, 1, 0.6], [0.5, 1, 0.3]]),
            Gaussian.from_covariances([[-0.3, 0, 0], [0.3, 0, 0]], np.ones((2, 3))),
        ),
    ],
    ids=["categorical", "full", "diagonal"],
)
def test_one_pass_recovers_a_model_from_its_samples(truth, guess, rng):
    teacher = HMM([0.5, 0.5], [[0.9, 0.1], [0.2, 0.8]], truth)
    pupil = HMM([0.5, 0.5], [[0.6, 0.4], [0.4, 0.6]], deepcopy(guess), floor=0.01)
    state = pupil.learning_state()
    for piece, step in zip(np.split(teacher.sample(60_000, rng)[0], 3), (1e-3, 3e-4, 5e-5), strict=True):
        pupil.learn(piece, step, state=state)
    assert_allclose(parameters(pupil), parameters(teacher), atol=0.04)


def test_projection_finds_the_nearest_point(rng):
    for size in rng.integers(1, 12, 100):
        values, floor = rng.normal(0, 10.0 ** rng.integers(-2, 3), size), rng.uniform(0, 1 / size)
        shift = brentq(lambda shift, x, least: np.maximum(x - shift, least).sum() - 1, -1e4, 1e4, (values, floor))
        expected = np.maximum(values - shift, floor)
        project(values, 0, size, floor)
        assert_allclose(values, expected, atol=1e-9)


@pytest.mark.parametrize("size", [1, 3, 15])
def test_the_compiled_eigenvalue_floor_matches_numpy(size, rng):
    factors = np.tril(rng.normal(0, 0.3, (20, size, size)))
    factors[:, 0, 0] = 0.1
    expected = Gaussian.from_covariances(np.zeros((20, size)), factors @ factors.mT, HEADROOM * 0.2).factors
    for state in range(20):
        keep_above(factors, state, 0.2, np.empty((2, size, size)))
    assert_allclose(factors, expected, atol=1e-9)


@pytest.mark.parametrize("diagonal", [False, True])
def test_a_straight_line_settles_on_the_eigenvalue_floor(diagonal):
    line = np.linspace([0, 0, 0], [0.4, 0.2, 0], 100)
    model = from_path(line, states=3, floor=1e-4, diagonal=diagonal)
    model.learn(line, step=1e-6, passes=10)
    least = np.linalg.eigvalsh(model.emission.covariances)[:, 0] / 1e-4
    assert ((least > 1 - 1e-9) & (least < 1.1)).all()


def test_no_input_gives_nan_or_infinity(make_model, kind, rng):
    for _ in range(25):
        model = make_model(int(rng.integers(1, 5)))
        allowed = model.transitions > 0
        observations, _ = model.sample(int(rng.integers(1, 200)), rng)
        odd = rng.random(observations.shape) < rng.choice([0, 0.1, 1])
        if kind in ("full", "diagonal"):
            observations *= rng.choice([0, 1e-300, 1, 1e3, 1e5, 1e50])
            observations[odd] = rng.choice([np.nan, np.inf, -np.inf, 1e308, 1e99, 0], odd.sum())
        else:
            observations[odd] = rng.integers(-1, 3)
            for stream in getattr(model.emission, "streams", [model.emission]):
                stream.probabilities = np.eye(stream.parameters)[rng.integers(0, 2, model.states)]
        for train in rng.permutation(["rmle", "baum-welch", "rmle"]):
            results = [*model.filter(observations), model.viterbi(observations)[1], score_bank([model], observations)]
            if train == "rmle":
                model.learn(observations, step=10.0 ** rng.integers(-6, 4), passes=2)
            else:
                results.append(baum_welch(model, [observations], iterations=2))
            assert all(np.isfinite(result).all() for result in [*results, parameters(model)])
            assert_allclose(model.transitions.sum(axis=1), 1)
            assert_array_equal(model.transitions > 0, allowed)

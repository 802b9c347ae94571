"""Scoring one sequence against many models at once (eq. 3.13)."""

import math
from collections.abc import Sequence

import numpy as np

from wordbind.models.arrays import Floats, Ints
from wordbind.models.compiled import fast_kernel, kernel
from wordbind.models.hmm.categorical import IMPOSSIBLE, Categorical
from wordbind.models.hmm.emission import E, Observations
from wordbind.models.hmm.gaussian import Gaussian, log_densities
from wordbind.models.hmm.model import HMM
from wordbind.models.hmm.recursions import forward, safe_log

UNFINISHED = 20.0  # nats: the most that it costs to stop short of the last state


def score_bank(models: Sequence[HMM[E]], observations: Observations, to_the_end: bool = False) -> Floats:
    """Return ``model.score(observations)`` for every model, ``(models,)``.

    With ``to_the_end`` only the paths that finish in the last state count, so that a left-to-right model does not take
    its own beginning for the whole.

    Categorical or Gaussian models of one shape are scored together in compiled code. The bank is a plain list whose
    parameters are gathered on each call, so there is nothing to refresh when a model learns.

    The categorical kernel works on probabilities instead of their logarithms, and so drops a path that falls 700 nats
    behind the best. If that path would have gone on to win, the score comes out too low.
    """
    totals, ends, frames = np.zeros(len(models)), np.zeros(len(models)), len(np.asarray(observations))
    emissions = [model.emission for model in models]
    tables = [emission for emission in emissions if isinstance(emission, Categorical)]
    normals = [emission for emission in emissions if isinstance(emission, Gaussian)]
    shapes = {table.probabilities.shape for table in tables} | {normal.means.shape for normal in normals}
    if not frames:
        return totals
    if len(shapes) != 1 or len(models) not in (len(tables), len(normals)):
        for m, filtered in enumerate(model.filter(observations) for model in models):
            totals[m], ends[m] = filtered.log_likelihoods.sum(), filtered.log_posteriors[-1, -1]
    else:
        starts = np.array([model.start for model in models])
        transitions = np.array([model.transitions for model in models])
        if tables:
            densities, rows = _densities(tables, observations)
            edges = np.argwhere(transitions.any(axis=0))
            _score_symbols(starts.T.copy(), edges.copy(), transitions.T.copy(), densities, rows, totals, ends)
        else:
            means, factors = np.array([each.means for each in normals]), np.array([each.factors for each in normals])
            diagonal, vectors = all(each.diagonal for each in normals), normals[0].frames(observations)
            _score_frames(safe_log(starts), transitions, means, factors, diagonal, vectors, totals, ends)
    return np.asarray((totals + to_the_end * np.maximum(ends, -UNFINISHED)) / frames)


def _densities(tables: Sequence[Categorical], observations: Observations) -> tuple[Floats, Ints]:
    """Densities ``(rows, states, models)``, and each frame's row."""
    by_symbol = np.maximum(np.array([table.probabilities for table in tables]), IMPOSSIBLE).T
    if (evidence := tables[0].evidence(observations)) is not None:
        return np.ascontiguousarray(np.tensordot(evidence, by_symbol, 1)), np.arange(len(evidence))
    densities = np.ones((len(by_symbol) + 1, *by_symbol.shape[1:]))  # MISSING indexes the extra row
    densities[:-1] = by_symbol
    return densities, tables[0].symbols(observations)


@fast_kernel
def _score_symbols(
    prediction: Floats, edges: Ints, transitions: Floats, densities: Floats, rows: Ints, totals: Floats, ends: Floats
) -> None:
    """Run eq. 3.10 with the models on the last axis, one to a SIMD lane.

    ``prediction`` is ``(states, models)``, ``transitions`` is ``(to, from, models)``, and ``edges`` lists those that
    any model has, as (from, to).
    """
    states, models = prediction.shape
    joint, evidence = np.empty((states, models)), np.empty(models)
    for t in range(len(rows)):
        density = densities[rows[t]]
        for i in range(states):
            for m in range(models):
                joint[i, m] = prediction[i, m] * density[i, m]
                prediction[i, m] = 0.0
        for edge in range(len(edges)):
            i, j = edges[edge, 0], edges[edge, 1]
            for m in range(models):
                prediction[j, m] += transitions[j, i, m] * joint[i, m]
        if t % 8 == 7 or t == len(rows) - 1:  # eight factors of at least IMPOSSIBLE cannot underflow
            for m in range(models):
                evidence[m] = 0.0
                for i in range(states):
                    evidence[m] += prediction[i, m]
                totals[m] += math.log(evidence[m])
            for i in range(states):
                for m in range(models):
                    prediction[i, m] /= evidence[m]
    for m in range(models):
        ends[m] = math.log(max(joint[states - 1, m] / evidence[m], 1e-300))


@kernel
def _score_frames(
    log_starts: Floats,
    transitions: Floats,
    means: Floats,
    factors: Floats,
    diagonal: bool,
    frames: Floats,
    totals: Floats,
    ends: Floats,
) -> None:
    logs, log_likelihoods = np.empty((len(frames), log_starts.shape[1])), np.empty(len(frames))
    for m in range(len(totals)):
        log_densities(means[m], factors[m], diagonal, frames, logs)
        forward(log_starts[m], transitions[m], logs, log_likelihoods)
        for t in range(len(frames)):
            totals[m] += log_likelihoods[t]
        ends[m] = logs[-1, -1]

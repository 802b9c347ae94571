"""Emissions of symbols: one stream, or several that are independent given the state."""

from dataclasses import dataclass

import numpy as np

from wordbind.models.arrays import Floats, Ints
from wordbind.models.compiled import fast_kernel
from wordbind.models.hmm.emission import Observations
from wordbind.models.hmm.evidence import learn_evidence
from wordbind.models.hmm.rmle import Chain, advance, restart
from wordbind.models.hmm.simplex import check_distributions, draw, normalise, project

MISSING = -1
"""In place of a symbol: nothing was observed, which is equally likely in every state."""

IMPOSSIBLE = 1e-30  # a probability of zero is scored as this, so that every score is finite


@dataclass
class Categorical:
    """A table of symbol probabilities (eq. 3.24).

    Observations are integers ``(frames,)``, or where the symbols are uncertain, floats ``(frames, symbols)``: a weight
    for each.
    """

    probabilities: Floats
    """``P(symbol | state)``, ``(states, symbols)``."""
    floor: float = 1e-4
    """Learning keeps every probability at or above this."""

    def __post_init__(self) -> None:
        self.probabilities = np.array(self.probabilities, np.float64, order="C")
        if self.probabilities.ndim != 2:
            raise ValueError(f"probabilities must be (states, symbols), not {self.probabilities.shape}")
        check_distributions("probabilities", self.probabilities, self.floor)

    @property
    def states(self) -> int:
        return len(self.probabilities)

    @property
    def parameters(self) -> int:
        return int(self.probabilities.shape[1])

    def symbols(self, observations: Observations) -> Ints:
        """Return the observations as checked symbols."""
        symbols = np.asarray(observations)
        if symbols.ndim != 1 or (symbols.size and symbols.dtype.kind not in "iu"):
            raise ValueError(f"expected a row of integer symbols, got {symbols.dtype} of shape {symbols.shape}")
        if symbols.size and not MISSING <= symbols.min() <= symbols.max() < self.parameters:
            raise ValueError(
                f"symbols must lie in 0..{self.parameters - 1}, or be -1 if missing; "
                f"got {symbols.min()}..{symbols.max()}"
            )
        return symbols.astype(np.int64)

    def evidence(self, observations: Observations) -> Floats | None:
        """Return the observations as checked weights, or None if they are no such thing."""
        weights = np.asarray(observations)
        if weights.ndim != 2 or weights.dtype.kind != "f":
            return None
        if weights.shape[1] != self.parameters or not ((weights >= 0).all() and (weights.sum(axis=1) > 0).all()):
            raise ValueError(f"each frame needs {self.parameters} weights, none negative and not all zero")
        return np.array(weights, np.float64, order="C")

    def log_densities(self, observations: Observations) -> Floats:
        if (evidence := self.evidence(observations)) is not None:
            return np.asarray(np.log(np.einsum("tk,ik->ti", evidence, np.maximum(self.probabilities, IMPOSSIBLE))))
        table = np.zeros((self.parameters + 1, self.states))  # MISSING indexes the extra row
        table[:-1] = np.log(np.maximum(self.probabilities.T, IMPOSSIBLE))
        return table[self.symbols(observations)]

    def sample(self, path: Ints, rng: np.random.Generator) -> Ints:
        return draw(self.probabilities[path], rng)

    def refit(self, observations: Observations, weights: Floats) -> None:
        counts = np.zeros((self.parameters + 1, self.states))
        if (evidence := self.evidence(observations)) is not None:
            counts[:-1] = np.einsum("tk,ti->ki", evidence, weights)
        else:
            np.add.at(counts, self.symbols(observations), weights)
        self.probabilities = normalise(counts[:-1].T, self.probabilities, self.floor)

    def learn(self, observations: Observations, chain: Chain, step: float, passes: int) -> None:
        if (evidence := self.evidence(observations)) is not None:
            learn_evidence(self.probabilities.reshape(-1), float(self.floor), evidence, chain, step, passes)
        else:
            MultiCategorical([self]).learn(self.symbols(observations)[:, None], chain, step, passes)


@dataclass
class MultiCategorical:
    """Several symbols a frame, whose probabilities multiply. Observations are integers, ``(frames, streams)``."""

    streams: list[Categorical]

    def __post_init__(self) -> None:
        if len({stream.states for stream in self.streams}) != 1:
            raise ValueError(f"streams must share one number of states, not {[s.states for s in self.streams]}")

    @property
    def states(self) -> int:
        return self.streams[0].states

    @property
    def parameters(self) -> int:
        return sum(stream.parameters for stream in self.streams)

    def log_densities(self, observations: Observations) -> Floats:
        first, *others = (stream.log_densities(column) for stream, column in self._columns(observations))
        return sum(others, first)

    def sample(self, path: Ints, rng: np.random.Generator) -> Ints:
        return np.column_stack([stream.sample(path, rng) for stream in self.streams])

    def refit(self, observations: Observations, weights: Floats) -> None:
        for stream, column in self._columns(observations):
            stream.refit(column, weights)

    def learn(self, observations: Observations, chain: Chain, step: float, passes: int) -> None:
        symbols = np.column_stack([stream.symbols(column) for stream, column in self._columns(observations)])
        table = np.hstack([stream.probabilities for stream in self.streams])
        edges = np.cumsum([0] + [stream.parameters for stream in self.streams])
        floors = np.array([stream.floor for stream in self.streams])
        _learn(table.reshape(-1), edges, floors, symbols, chain, step, passes)
        for k, stream in enumerate(self.streams):
            stream.probabilities = table[:, edges[k] : edges[k + 1]].copy()

    def _columns(self, observations: Observations) -> list[tuple[Categorical, Ints]]:
        symbols = np.asarray(observations)
        if symbols.ndim != 2 or symbols.shape[1] != len(self.streams):
            raise ValueError(f"expected symbols of shape (frames, {len(self.streams)}), got {symbols.shape}")
        return list(zip(self.streams, symbols.T, strict=True))


@fast_kernel
def _learn(table: Floats, edges: Ints, floors: Floats, symbols: Ints, chain: Chain, step: float, passes: int) -> None:
    """Run RMLE on a flat table, in which stream s owns ``edges[s]:edges[s + 1]`` of each state's row."""
    densities, slopes, score = chain.densities, chain.slopes, chain.score
    states, width = slopes.shape
    frames, streams = symbols.shape
    for lap in range(passes):
        if lap:
            restart(chain)
        for t in range(frames):
            for i in range(states):
                densities[i] = 1.0
                for s in range(streams):
                    if t or lap:  # the only slope that the frame before can have set
                        slopes[i, edges[s] + max(symbols[t - 1, s], 0)] = 0.0
                    if symbols[t, s] != MISSING:
                        column = edges[s] + symbols[t, s]
                        probability = max(table[i * width + column], floors[s])
                        densities[i] *= probability
                        slopes[i, column] = 1 / probability
            advance(chain)
            if step > 0:
                for k in range(len(table)):
                    table[k] += step * score[k]
                for i in range(states):
                    for s in range(streams):
                        project(table, i * width + edges[s], i * width + edges[s + 1], floors[s])

"""The phone classifier: one HMM that finds a speaker's sounds by itself, and then spells words in them."""

from collections.abc import Sequence

import numpy as np

from wordbind.models.arrays import Floats, Ints
from wordbind.models.hmm import HMM, Gaussian, Observations, from_clusters
from wordbind.models.hmm.gaussian import present

TEMPERATURE = 3.0  # a Gaussian of many coefficients is far surer of each frame than two takes of a word bear out
CENTRING = 0.5  # all of a word's mean spectrum would take its vowel along with the microphone's colour


def prime_phones(
    sequences: Sequence[Observations],
    states: int = 14,
    step: float = 0.001,
    passes: int = 2,
    floor: float = 0.05,
    diagonal: bool = True,
    seed: int = 0,
) -> HMM[Gaussian]:
    """Learn a fully connected HMM by RMLE from stretches of speech, each ``(frames, coefficients)``.

    A plain gradient depends on the units, so learning is done with each coefficient at zero mean and unit variance,
    and ``step`` and the variance ``floor`` are on that scale. The model returned takes the features as they come.
    """
    arrays = [np.asarray(sequence, np.float64) for sequence in sequences]
    if not any(present(array).any() for array in arrays):
        raise ValueError("priming the phone classifier needs at least one frame of speech")
    frames = np.concatenate([array[present(array)] for array in arrays])
    centre, scale = frames.mean(axis=0), frames.std(axis=0)
    scale[scale < 1e-9] = 1
    model = from_clusters((frames - centre) / scale, states, floor, diagonal, seed=seed)
    for _ in range(passes):
        for array in arrays:
            model.learn((array - centre) / scale, step)
    means, factors = centre + scale * model.emission.means, scale[:, None] * model.emission.factors
    model.emission = Gaussian(means, factors, diagonal, floor * float(scale.min()) ** 2)
    return model


def weigh_phones(model: HMM[Gaussian], cepstra: Floats) -> Floats:
    """How well each phone fits each frame of one stretch of speech: ``(frames, phones)``, in rows that sum to 1.

    The stretch is first moved to the phones' own level, and part of the way to their mean spectrum.
    """
    if (heard := present(cepstra)).any():
        shift = cepstra[heard].mean(axis=0) - model.emission.means.mean(axis=0)
        shift[1:] *= CENTRING
        cepstra = cepstra - shift
    logs = model.emission.log_densities(cepstra) / TEMPERATURE
    weights = np.exp(logs - logs.max(axis=1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def label_phones(model: HMM[Gaussian], sequence: Observations) -> Ints:
    """Spell one stretch of speech ``(frames, coefficients)`` as a phone a frame (eq. 3.26)."""
    return model.label(sequence)

"""Hidden Markov models that learn online, by recursive maximum likelihood estimation (RMLE), or in batches.

Equation numbers are those of Niehaus, *Autonomous Learning of Action-Word Semantics in a Humanoid Robot* (2011).
Every model and every carried state is a plain dataclass of arrays and numbers.
"""

from wordbind.models.hmm.bank import score_bank
from wordbind.models.hmm.baum_welch import baum_welch
from wordbind.models.hmm.categorical import MISSING, Categorical, MultiCategorical
from wordbind.models.hmm.emission import Emission, Observations
from wordbind.models.hmm.gaussian import Gaussian
from wordbind.models.hmm.initial import from_clusters, from_histograms, from_path, from_slices
from wordbind.models.hmm.model import HMM, Filtered, FilterState
from wordbind.models.hmm.rmle import LearningState

__all__ = [
    "HMM",
    "MISSING",
    "Categorical",
    "Emission",
    "FilterState",
    "Filtered",
    "Gaussian",
    "LearningState",
    "MultiCategorical",
    "Observations",
    "baum_welch",
    "from_clusters",
    "from_histograms",
    "from_path",
    "from_slices",
    "score_bank",
]

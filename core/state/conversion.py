"""Carrying what was learned from plain features over to those of a pretrained encoder."""

import logging
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordbind.data.events import Utterance
from wordbind.data.facts import Facts
from wordbind.dsl.learner import Learner
from wordbind.dsl.operator import Operator
from wordbind.errors import WordbindError
from wordbind.state.model import Learned


def needs_conversion(saved: Learned, operator: Operator[Any, Any]) -> bool:
    """Whether a learner is about to meet an encoder's features for the first time. Another encoder is refused."""
    then, now = _features(saved.facts).encoder, _features(operator.facts).encoder
    if then and then != now:
        name = next((value for key, value in saved.features.items() if key.endswith(".encoder") and value), "")
        found = f"not with weights {now[:12]}" if now else "and cannot do without"
        raise WordbindError(
            f"the model's '{operator.name}' was learned with encoder {name} (weights {then[:12]}), {found}"
        )
    return then != now


def convert(operator: Operator[Any, Any], steps: Iterable[Operator[Any, Any]]) -> None:
    """Make a learner's features afresh from the sound that it kept, through the steps that make its input's."""
    steps = list(steps)

    def features(sound: NDArray[np.int16]) -> NDArray[Any]:
        raw = sound / np.float32(32768)
        utterance: Any = Utterance(start=0.0, end=0.0, decided=0.0, features=raw, raw=raw)
        for step in steps:
            (utterance,) = step.process(utterance)
        return np.asarray(utterance.features)

    try:
        if not isinstance(operator, Learner):
            raise WordbindError(f"a {type(operator).__name__} is no Learner")
        operator.convert(features)
    except (ValueError, WordbindError) as error:
        raise WordbindError(f"the model's '{operator.name}' cannot be converted to the encoder: {error}") from error
    logging.getLogger("wordbind").info("converted the model's '%s' to the encoder, from its sound", operator.name)


def _features(facts: Facts) -> Facts:
    """A learner that is taught takes pairs, whose first stream holds the features."""
    return facts.parts[0] if facts.parts else facts

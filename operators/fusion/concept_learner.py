"""What the learners of concepts share."""

from typing import Any

from wordbind.data.events import Concept, Pair, Symbol
from wordbind.dsl.learner import Learner
from wordbind.dsl.operator import Operator
from wordbind.errors import WordbindError


class ConceptLearner(Operator[Pair, Concept], Learner):
    """Its entries follow from those of the streams that it joins."""

    def merge(self, symbol: Any, into: Any = None) -> None:
        raise WordbindError(f"'{self.name}' follows from the entries that it joins; merge or forget those")

    forget = merge

    def lines(self, members: dict[Any, dict[str, list[Symbol]]]) -> list[str]:
        """For a summary."""
        return [
            f"{self.name} {concept}: " + " + ".join(f"{stream} {each}" for stream in found for each in found[stream])
            for concept, found in members.items()
        ]

    def require_two_streams(self) -> None:
        if len(self.facts.parts) != 2:
            raise WordbindError(f"it joins two streams, not {len(self.facts.parts)}; Concepts joins any number")

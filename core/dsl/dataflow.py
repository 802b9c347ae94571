"""A pipeline as a description: its graph, and its operators with their parameters."""

import json
from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import Any, Self

from wordbind.dsl.graph import Graph
from wordbind.dsl.streams import Stream
from wordbind.errors import WordbindError, unknown


class Dataflow:
    """Everything that leads to some output streams.

    Attributes:
        operators: Each step's operator, by name. A run works on copies.
        reference: What finds it again on the command line, if it came from a file.
        adjusted: The parameters that `set` was given.
    """

    def __init__(self, *outputs: Stream[Any], name: str = "pipeline") -> None:
        if not outputs or not all(isinstance(output, Stream) for output in outputs):
            raise WordbindError('a pipeline takes one or more streams, such as Input("audio") | ...')
        self.name = name
        self.reference: str | None = None
        self.adjusted: frozenset[str] = frozenset()
        self.graph = Graph(outputs)
        self.operators = {name: replace(step.operator, name=name) for name, step in self.graph.steps.items()}

    def parameters(self) -> dict[str, Any]:
        """Every value that `set` can change, as STEP.PARAMETER."""
        return {f"{step}.{key}": value for step, op in self.operators.items() for key, value in op.settings().items()}

    def set(self, values: Mapping[str, Any]) -> Self:
        """A copy with some parameters changed: `set({"word.threshold": -2})`. Text is read as the parameter's type."""
        changes: dict[str, dict[str, Any]] = {}
        for key, value in values.items():
            step, _, parameter = key.partition(".")
            if step not in self.operators:
                raise unknown("step", step, self.operators)
            if parameter not in self.operators[step].settings():
                raise unknown("parameter", key, (known for known in self.parameters() if known.startswith(f"{step}.")))
            changes.setdefault(step, {})[parameter] = _parsed(value) if isinstance(value, str) else value
        changed = copy(self)
        changed.adjusted = self.adjusted | set(values)
        changed.operators = {name: replace(op, **changes.get(name, {})) for name, op in self.operators.items()}
        return changed


def _parsed(text: str) -> Any:
    """Read "none" and lists. Anything else is left for the parameter's annotation to read."""
    if text.startswith("["):
        with suppress(ValueError):
            return json.loads(text)
    return None if text.lower() in ("none", "null") else text

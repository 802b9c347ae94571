"""A pipeline's streams as a graph of named steps."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import count
from typing import Any

from wordbind.data.kinds import INPUTS
from wordbind.data.notices import Remark, Revision, Underway
from wordbind.dsl.streams import Either, Feedback, IfPresent, Input, Step, Stream
from wordbind.errors import WordbindError

RESERVED = {*INPUTS, "labels", Revision.stream, Remark.stream, Underway.stream}


@dataclass(frozen=True)
class Edge:
    """Where one input of a step comes from."""

    source: str
    feedback: bool = False
    position: int = 0


class Graph:
    """Every input and step behind some outputs, each after its sources, under a unique name.

    An input goes by its stream's name, or if a step has taken that, by NAME_input.
    """

    def __init__(self, outputs: Sequence[Stream[Any]]) -> None:
        self.outputs = tuple(outputs)
        streams = _in_order(outputs)
        self.steps = _named([stream for stream in streams if isinstance(stream, Step)])
        inputs = {each: each.name + "_input" * (each.name in self.steps) for each in streams if isinstance(each, Input)}
        self.inputs = {name: stream for stream, name in inputs.items()}
        self.names: dict[Stream[Any], str] = {step: name for name, step in self.steps.items()}
        self.names.update(inputs.items())

    def edges(self, stream: Stream[Any]) -> list[Edge]:
        """Each step or input that this stream may stand for."""
        if isinstance(stream, Either | IfPresent):
            return [edge for source in stream.sources for edge in self.edges(source)]
        if isinstance(stream, Feedback) and stream.target:
            return [Edge(edge.source, feedback=True) for edge in self.edges(stream.target)]
        return [Edge(self.names[stream])]

    def upstream(self, name: str) -> list[str]:
        """The steps that lead to a step, not counting feedback."""
        return [self.names[s] for s in _in_order(self.steps[name].sources, feedback=False) if isinstance(s, Step)]

    def up_to(self, names: Collection[str]) -> Graph:
        """The same graph, with these steps as its outputs."""
        part = copy(self)
        part.outputs = tuple(self.steps[name] for name in names)
        return part

    def root(self, stream: Stream[Any]) -> Stream[Any]:
        """The input from which a stream comes by first inputs."""
        return self.root(stream.sources[0]) if stream.sources else stream


def _in_order(outputs: Sequence[Stream[Any]], feedback: bool = True) -> list[Stream[Any]]:
    seen: dict[Stream[Any], None] = {}
    pending = list(outputs)

    def visit(stream: Stream[Any]) -> None:
        if stream in seen:
            return
        if isinstance(stream, Feedback) and feedback:
            if stream.target is None:
                raise WordbindError("a Feedback was never connected: call its connect() with the stream to send back")
            pending.append(stream.target)
        for position, source in enumerate(stream.sources):
            if isinstance(source, Feedback) and not (position and isinstance(stream, Step)):
                raise WordbindError(f"{stream.label} can take feedback only as its second input")
            visit(source)
        seen[stream] = None

    while pending:
        visit(pending.pop(0))
    return list(seen)


def _named(steps: list[Step[Any]]) -> dict[str, Step[Any]]:
    taken = set(RESERVED)
    for name in filter(None, (step.operator.name for step in steps)):
        if not re.fullmatch(r"\w[\w-]*", name):
            raise WordbindError(f"a step's name holds only letters, digits, _ and -, not '{name}'")
        if name in taken:
            raise WordbindError(f"the name '{name}' is {'reserved' if name in RESERVED else 'given to two steps'}")
        taken.add(name)
    named = {}
    for step in steps:
        name = step.operator.name or next(name for name in _default_names(step) if name not in taken)
        taken.add(name)
        named[name] = step
    return named


def _default_names(step: Step[Any]) -> Iterator[str]:
    """energy_gate, energy_gate_2, ..."""
    stem = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z])", "_", type(step.operator).__name__).lower()
    yield stem
    yield from (f"{stem}_{number}" for number in count(2))

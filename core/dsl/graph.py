"""A pipeline's streams as a graph of named steps, and the part of it that given inputs can drive."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import count
from typing import Any

from wordbind.data.events import Remark, Revision, Underway
from wordbind.data.kinds import INPUTS
from wordbind.dsl.streams import Either, Feedback, Input, Step, Stream
from wordbind.errors import WordbindError

RESERVED = {*INPUTS, "labels", Revision.stream, Remark.stream, Underway.stream}


@dataclass(frozen=True)
class Edge:
    """Where one input of a step comes from."""

    source: str
    feedback: bool = False


class Graph:
    """Every input and step behind some outputs, each after its sources, under a unique name."""

    def __init__(self, outputs: Sequence[Stream[Any]]) -> None:
        self.outputs = tuple(outputs)
        streams = _in_order(outputs)
        self.inputs = {stream.name: stream for stream in streams if isinstance(stream, Input)}
        self.steps = _named([stream for stream in streams if isinstance(stream, Step)])
        self._names: dict[Stream[Any], str] = {step: name for name, step in self.steps.items()}
        self._names |= {stream: stream.name for stream in streams if isinstance(stream, Input)}

    def edges(self, stream: Stream[Any]) -> list[Edge]:
        """Each step or input that this stream may stand for."""
        if isinstance(stream, Either):
            return [edge for source in stream.sources for edge in self.edges(source)]
        if isinstance(stream, Feedback) and stream.target:
            return [Edge(edge.source, feedback=True) for edge in self.edges(stream.target)]
        return [Edge(self._names[stream])]

    def upstream(self, name: str) -> list[str]:
        """The steps that lead to a step, not counting feedback."""
        return [self._names[s] for s in _in_order(self.steps[name].sources, feedback=False) if isinstance(s, Step)]

    def up_to(self, names: Collection[str]) -> Graph:
        """The same graph, with these steps as its outputs."""
        part = copy(self)
        part.outputs = tuple(self.steps[name] for name in names)
        return part

    def essential(self) -> set[str]:
        """The steps that need no optional input."""
        required = [name for name, stream in self.inputs.items() if not stream.optional]
        return {name for name, step in self.steps.items() if _chosen(step, required)}

    def resolve(self, available: Collection[str]) -> dict[str, list[Edge]]:
        """The inputs and steps that run on the available streams, in order, each with its incoming edges."""
        if missing := [lack for output in self.outputs for lack in _missing(output, available)]:
            raise WordbindError(
                f"the pipeline needs {' and '.join(dict.fromkeys(missing))}, "
                f"but the input has {'only ' + ', '.join(available) if available else 'no stream'}"
            )
        active: dict[str, list[Edge]] = {}
        pending = list(self.outputs)

        def visit(stream: Stream[Any]) -> Edge | None:
            if (chosen := _chosen(stream, available)) is None:
                return None
            if isinstance(stream, Feedback):
                pending.append(chosen)
            elif (name := self._names[chosen]) not in active:
                active[name] = [edge for source in chosen.sources if (edge := visit(source))]
            return Edge(self._names[chosen], isinstance(stream, Feedback))

        while pending:
            visit(pending.pop(0))
        if not active:
            raise WordbindError(f"the input has none of the pipeline's streams: {', '.join(self.inputs)}")
        return active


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


def _missing(stream: Stream[Any], available: Collection[str]) -> list[str]:
    if isinstance(stream, Input):
        return [] if stream.optional or stream.name in available else [stream.name]
    lacks = [_missing(source, available) for source in stream.sources]
    if isinstance(stream, Either):
        return [" or ".join(" with ".join(lack) for lack in lacks)] if all(lacks) else []
    return [name for lack in lacks for name in lack]


def _chosen(stream: Stream[Any], available: Collection[str]) -> Stream[Any] | None:
    """The step or input that a stream stands for, or None if it cannot run."""
    if _missing(stream, available):
        return None
    if isinstance(stream, Input):
        return stream if stream.name in available else None
    if isinstance(stream, Either):
        return next(filter(None, (_chosen(source, available) for source in stream.sources)), None)
    if isinstance(stream, Feedback):
        return stream.target and _chosen(stream.target, available)
    return stream if _chosen(stream.sources[0], available) else None

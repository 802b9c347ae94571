"""One run of a pipeline: fresh operators, wired up, fed tick by tick."""

from __future__ import annotations

import logging
import math
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import Any, Self

from wordbind.data.blocks import Block
from wordbind.data.events import Pair, Token
from wordbind.data.facts import Facts
from wordbind.data.item import Item
from wordbind.data.notices import Notice, Remark, Revision, Underway
from wordbind.data.port import Port
from wordbind.dsl.dataflow import Dataflow
from wordbind.dsl.learner import Learner
from wordbind.dsl.operator import Operator
from wordbind.dsl.resolution import Resolution
from wordbind.errors import WordbindError, unknown
from wordbind.runtime.receiver import Receiver
from wordbind.runtime.source import Tick
from wordbind.runtime.wiring import DIGITS, Agenda, Node, StepNode, describe
from wordbind.state.compatibility import load, remember
from wordbind.state.model import Model

# Rounding may date an event of the next tick a hair before this tick's end.
_MARGIN = 2 * 10.0**-DIGITS


class Run:
    """Use it as a context manager, which opens and closes the sinks; `feed` it ticks, then `finish`.

    Attributes:
        inputs: The inputs that run, by their names in the pipeline.
        wanted: The same, by their names in the source.
        operators: The steps that run, by name.
        steps, edges: The node of each, and where its inputs come from.
        audience: The sinks of each stream, once the run is open.
        names: For each step, what the user has called its symbols.
        finished: Whether the input was worked through to its end.
    """

    finished = False

    def __init__(
        self,
        pipeline: Dataflow,
        facts: Mapping[str, Facts],
        *,
        start: float = 0.0,
        sinks: Sequence[Receiver] = (),
        tap: Collection[str] = (),
        model: Model | None = None,
        frozen: bool = False,
    ) -> None:
        self.pipeline, self.sinks, self.tap = pipeline, sinks, tap
        self.frozen, self.loaded = frozen, model is not None
        self._starting_model = model
        self.agenda = Agenda(start)
        self.ports = {kind.stream: Port(kind, Facts()) for kind in (Revision, Remark, Underway)}
        self._resolution = Resolution(pipeline, facts, model.steps if model else ())
        self.edges = self._resolution.edges()
        self.inputs = [name for name in self.edges if name in pipeline.graph.inputs]
        self.wanted = [pipeline.graph.inputs[name].name for name in self.inputs]
        self.names: dict[str, dict[str, str]] = {}
        self._nodes: dict[str, Node] = {}
        self.steps: dict[str, StepNode] = {}
        self.audience: dict[str, list[Receiver]] = {}
        self._open_sinks = ExitStack()
        self._failures: list[Exception] = []
        for name in self.edges:
            if name in self.inputs:
                self._add(
                    Node(name, pipeline.graph.inputs[name].kind, self.agenda), facts[pipeline.graph.inputs[name].name]
                )
            else:
                self._add_step(name, model, frozen)
        for name in sorted(self.steps):
            for edge in self.edges[name]:
                self.steps[name].connect(edge.position, self._nodes[edge.source], edge.feedback)
                if edge.feedback:
                    self.steps[name].operator.input_facts[edge.position] = self.ports[edge.source].facts
                waits = len(self.edges[name]) > 1 or self.steps[name].sleeps
                if waits and not edge.feedback:
                    self.steps[name].watch(
                        edge.position, map(self._nodes.__getitem__, sorted(self._behind(edge.source)))
                    )
        self._protect_pairs()
        self._note_unused(facts)
        self._default_streams = [*self._reported(), *tap]

    @property
    def operators(self) -> dict[str, Operator[Any, Any]]:
        return {name: node.operator for name, node in self.steps.items()}

    def __enter__(self) -> Self:
        wanted = [self._ports_of(sink) for sink in self.sinks]
        with ExitStack() as opened:
            for sink, ports in zip(self.sinks, wanted, strict=True):
                sink.open(ports)
                opened.callback(self._close, sink)
                for stream in ports:
                    self.audience.setdefault(stream, []).append(sink)
            self._open_sinks = opened.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._open_sinks.close()
        if len(self._failures) > 1:  # a full disk stops several sinks, and each has lost something else
            raise WordbindError("; and ".join(map(str, self._failures))) from self._failures[0]
        if self._failures:
            raise self._failures[0]

    def _close(self, sink: Receiver) -> None:
        try:
            sink.close()
        except (WordbindError, OSError) as error:
            self._failures.append(error)

    def feed(self, tick: Tick) -> None:
        for name, stream in zip(self.inputs, self.wanted, strict=True):
            for item in tick.items.get(stream, ()):
                self._nodes[name].send(item)
        self.agenda.run(tick.until - _MARGIN)
        self.agenda.reached = tick.until
        for sink in self.sinks:
            sink.advance(tick.until)

    def finish(self) -> None:
        """Flush every step, each after those that feed it."""
        end = round(self.agenda.reached, DIGITS)
        self.agenda.run(end)
        self.agenda.now = max(self.agenda.now, end)
        for node in self.steps.values():
            self.agenda.drain()
            node.flush()
        self.agenda.drain()
        self.finished = True

    def model(self) -> Model:
        """What has been learned so far."""
        return remember(self.pipeline, self.operators, self.names, self._starting_model)

    def raw_facts(self, stream: str) -> Facts:
        """Those of the signal that a stream's segments hold: the latest stated on the way here by first inputs."""
        facts = self.ports[stream].facts
        return self.raw_facts(self.edges[stream][0].source) if not facts.raw and self.edges[stream] else facts.source

    def swap(self, operator: Operator[Any, Any]) -> None:
        """Put an operator in the place of the one with its name."""
        self.steps[operator.name].operator = operator

    def _behind(self, stream: str) -> set[str]:
        """A stream and all that lead to it, not counting feedback."""
        return {stream}.union(*(self._behind(edge.source) for edge in self.edges[stream] if not edge.feedback))

    def _add(self, node: Node, facts: Facts) -> None:
        self._nodes[node.label], self.ports[node.label] = node, Port(node.kind, facts)
        node.report = partial(self._report, node.label)

    def _add_step(self, name: str, model: Model | None, frozen: bool) -> None:
        operator = replace(self.pipeline.operators[name])
        operator.frozen = frozen
        operator.input_facts = self._input_facts(name)
        operator.facts, *others = operator.input_facts
        operator.second_facts = others[0] if others and not others[0].missing else None
        operator.underway = [math.inf] * max(2, len(operator.input_facts))
        names = self.names[name] = {}
        if model and name in model.steps:
            names |= model.steps[name].names
            load(model.steps[name], operator, self.pipeline, self.operators)
        try:
            facts = operator.open() or operator.facts
            if not model:
                operator.check_learned()
        except Exception as error:
            raise WordbindError(f"step '{name}' cannot start: {describe(error)}") from error
        self.steps[name] = StepNode(operator, self.pipeline.graph.steps[name].kind, self.agenda, names)
        self._add(self.steps[name], facts)

    def _input_facts(self, name: str) -> list[Facts]:
        graph, edges = self.pipeline.graph, {edge.position: edge for edge in self.edges[name]}
        found = []
        for position, source in enumerate(graph.steps[name].sources):
            if (edge := edges.get(position)) is None:
                facts = Facts(origin=graph.edges(source)[0].source, missing=self._resolution.needs(source))
            else:  # what comes back along a feedback edge is not built yet, so nothing is known of it
                facts = Facts() if edge.feedback else self.ports[edge.source].facts
            many = graph.steps[name].operator.takes_many
            found.append(facts.but(kind=graph.root(source).kind.__name__.lower()) if many else facts)
        return found

    def _note_unused(self, available: Collection[str]) -> None:
        """Such as a hand's path, where `Either` chose the joints."""
        named = {stream.name for stream in self.pipeline.graph.inputs.values() if issubclass(stream.kind, Block)}
        for stream in sorted(named.intersection(available).difference(self.wanted)):
            logging.getLogger("wordbind").info(
                "%s is not used; the pipeline goes by %s", stream, ", ".join(self.wanted)
            )

    def _protect_pairs(self) -> None:
        """Tell each learner which of its tokens were paired, whether or not the pipeline feeds that back."""

        def protect(origins: list[str], pair: Item) -> None:
            if isinstance(pair, Pair) and sum(symbol is not None for symbol in pair.symbols) > 1:
                for origin, token in zip(origins, pair.tokens, strict=False):
                    if token and origin in self.steps and isinstance(step := self.steps[origin].operator, Learner):
                        step.keep(token)

        for name, node in self.steps.items():
            if issubclass(node.kind, Pair) and len(self.edges[name]) > 1 and not self.frozen:
                node.listen(partial(protect, [part.origin for part in self.ports[name].facts.parts]))

    def _reported(self) -> list[str]:
        """The pipeline's outputs, every step that gives out symbols, and the notices."""
        graph = self.pipeline.graph
        outputs = {edge.source for output in graph.outputs for edge in graph.edges(output)}
        symbolic = {name for name in self.steps if issubclass(self.ports[name].kind, Token)}
        symbolic = {name for name in symbolic if self.ports[name].facts.origin in ("", name)}
        return [*(name for name in self.edges if name in outputs | symbolic), Revision.stream, Remark.stream]

    def _ports_of(self, sink: Receiver) -> dict[str, Port]:
        streams = self._default_streams if sink.streams is None else sink.streams
        for stream in streams:
            if stream not in self.ports:
                raise unknown("stream", stream, self.ports)
        return {stream: self.ports[stream] for stream in streams}

    def _report(self, stream: str, item: Item) -> None:
        if isinstance(item, Notice):
            if item.step != stream:
                return
            stream = item.stream
        for sink in self.audience.get(stream, ()):
            sink.write(stream, item)

"""The part of a pipeline that some inputs can drive."""

from collections.abc import Collection, Mapping
from typing import Any

from wordbind.data.facts import Facts
from wordbind.data.kinds import kind_of
from wordbind.dsl.dataflow import Dataflow
from wordbind.dsl.graph import Edge
from wordbind.dsl.streams import Either, Feedback, IfPresent, Input, Step, Stream
from wordbind.errors import WordbindError


class Resolution:
    """
    Args:
        available: The facts of each stream that there is. None where they are not known yet.
        learned: The steps that a loaded model holds.
    """

    def __init__(
        self, pipeline: Dataflow, available: Mapping[str, Facts | None], learned: Collection[str] = ()
    ) -> None:
        self.graph, self.operators = pipeline.graph, pipeline.operators
        self.available, self.learned = available, learned
        self._objections: dict[str, None] = {}

    def edges(self) -> dict[str, list[Edge]]:
        """The inputs and steps that run, in order, each with its incoming edges."""
        if missing := [lack for output in self.graph.outputs for lack in self.missing(output)]:
            raise self.lacking(" and ".join(dict.fromkeys(missing)))
        active: dict[str, list[Edge]] = {}
        pending = list(self.graph.outputs)

        def visit(stream: Stream[Any], position: int = 0) -> Edge | None:
            if (chosen := self.chosen(stream)) is None:
                return None
            name = self.graph.names[chosen]
            if isinstance(stream, Feedback):
                pending.append(chosen)
            elif name not in active:
                active[name] = [edge for place, each in enumerate(chosen.sources) if (edge := visit(each, place))]
            return Edge(name, isinstance(stream, Feedback), position)

        while pending:
            visit(pending.pop(0))
        if not active:
            raise self.lacking(" or ".join(stream.name for stream in self.graph.inputs.values()))
        for name in active.keys() & self.graph.inputs.keys():
            self._check_kind(self.graph.inputs[name])
        return active

    def lacking(self, needed: str) -> WordbindError:
        """The error for input that is not there."""
        has = "only " + ", ".join(self.available) if self.available else "no stream"
        return WordbindError("; ".join([f"the pipeline needs {needed}, but the input has {has}", *self._objections]))

    def missing(self, stream: Stream[Any]) -> list[str]:
        """The inputs that a stream cannot do without, and that are not there."""
        if isinstance(stream, Input):
            return [] if stream.optional or stream.name in self.available else [stream.name]
        if isinstance(stream, IfPresent):
            known = any(edge.source in self.learned for edge in self.graph.edges(stream))
            return self.missing(stream.sources[0]) if stream.once_learned and not known else []
        if isinstance(stream, Step) and (objection := self._objection(stream)):
            self._objections[objection] = None
            return [f"other {self.graph.names[stream.sources[0]]}"]
        lacks = [self.missing(source) for source in stream.sources]
        if isinstance(stream, Either):
            least = (" with ".join(lack) for lack in lacks if not any(set(other) < set(lack) for other in lacks))
            return [" or ".join(dict.fromkeys(least))] if all(lacks) else []
        return list(dict.fromkeys(name for lack in lacks for name in lack))

    def needs(self, stream: Stream[Any]) -> str:
        """What would make an absent stream run."""
        inner = stream.sources[0] if isinstance(stream, IfPresent) else stream
        return " and ".join(self.missing(inner)) or self.graph.names[self.graph.root(stream)]

    def chosen(self, stream: Stream[Any]) -> Stream[Any] | None:
        """The step or input that a stream stands for, or None if it cannot run."""
        if isinstance(stream, Input):
            return stream if stream.name in self.available else None
        if isinstance(stream, Feedback):
            return stream.target and self.chosen(stream.target)
        if self.missing(stream):
            return None
        if not isinstance(stream, Step):
            return next(filter(None, map(self.chosen, stream.sources)), None)
        driving = stream.sources if stream.operator.takes_many else stream.sources[:1]
        return stream if any(map(self.chosen, driving)) else None

    def _objection(self, step: Step[Any]) -> str | None:
        facts = self.available.get(first.name) if isinstance(first := step.sources[0], Input) else None
        return self.operators[self.graph.names[step]].objection(facts) if facts else None

    def _check_kind(self, stream: Input[Any]) -> None:
        if (facts := self.available[stream.name]) and not issubclass(found := kind_of(stream.name, facts), stream.kind):
            raise WordbindError(f"the pipeline takes '{stream.name}' for {stream.kind.__name__}, not {found.__name__}")

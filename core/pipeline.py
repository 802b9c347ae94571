"""A pipeline: a description that can be printed, adjusted, and run any number of times."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from copy import copy
from itertools import repeat

from wordbind.display.notebook import folded, preformatted
from wordbind.dsl.dataflow import Dataflow
from wordbind.dsl.drawing import as_mermaid, as_svg, as_text
from wordbind.errors import WordbindError
from wordbind.files import StrPath
from wordbind.live.feed import Feed
from wordbind.live.session import Live
from wordbind.live.warm_up import warm_up
from wordbind.runtime import second_core
from wordbind.runtime.result import Collector, Result
from wordbind.runtime.run import Run
from wordbind.runtime.sink import Sink
from wordbind.runtime.source import Source
from wordbind.state.compatibility import check_pipeline, with_parameters_of
from wordbind.state.model import Model


class Pipeline(Dataflow):
    """Everything that leads to some output streams, ready to run."""

    def run(
        self,
        source: Source | None = None,
        *,
        sinks: Sequence[Sink] = (),
        tap: Collection[str] = (),
        load: Model | StrPath | None = None,
        prime: Source | Model | None = None,
        frozen: bool = False,
        chunk: float | None = None,
        collect: bool = True,
        fork: bool = False,
        **devices: Feed,
    ) -> Result:
        """Work through a source to its end.

        Args:
            source: Such as a `Recording`.
            sinks: Each gets the reported and tapped streams, unless it names its own.
            tap: Inputs and steps to report besides the outputs and the steps that give out symbols.
            load: What an earlier run learned. It brings its learners' and features' parameters, but for any set here.
            prime: Speech, or a model, from which to take only the steps that need priming.
            frozen: Turn all learning off.
            chunk: Seconds of input to a block. It changes the speed, never the result.
            collect: Keep the reported streams for the result. Turn it off to run for ever in bounded memory.
            fork: On Linux, work through a long recording's sound in a second process. It never changes the result.
            devices: In place of a source, a device for each stream, as `Live` takes them. Ctrl-C ends the run.
        """
        if (source is None) == (not devices) or not isinstance(source, Source | None):
            raise WordbindError(
                "run takes either a source, such as a Recording, or devices, such as audio=Microphone()"
            )
        source = source or Live(devices)
        if chunk is not None and not chunk > 0:
            raise WordbindError(f"a chunk must be longer than 0 s, not {chunk}")
        collector = Collector()
        collector.streams = None if collect else ()
        with self.start(source, sinks=[*sinks, collector], tap=tap, load=load, prime=prime, frozen=frozen) as run:
            size = chunk or source.chunk
            ticks = second_core.ticks(run, source, size) if fork else source.ticks(run.wanted, repeat(size))
            with closing(ticks):
                for tick in ticks:
                    run.feed(tick)
            run.finish()
        return Result(collector.tables, run.model(), run.operators)

    @contextmanager
    def start(
        self,
        source: Source,
        *,
        sinks: Sequence[Sink],
        tap: Collection[str],
        load: Model | StrPath | None,
        frozen: bool,
        prime: Source | Model | None = None,
    ) -> Iterator[Run]:
        """A run with its source and sinks open, for the caller to feed and finish."""
        model = self._starting_model(load, prime)
        pipeline, tap = with_parameters_of(model, self) if model else self, [tap] if isinstance(tap, str) else tap
        if isinstance(source, Live):
            warm_up(pipeline, source.streams)
        with source.opened():
            run = Run(pipeline, source.facts, start=source.start, sinks=sinks, tap=tap, model=model, frozen=frozen)
            for sink in sinks:
                sink.attach(run, source)
            with run:
                yield run

    def mermaid(self) -> str:
        """The graph as a Mermaid flowchart."""
        return as_mermaid(self)

    def __repr__(self) -> str:
        return as_text(self)

    def _repr_html_(self) -> str:
        return as_svg(self) + folded(f"{self.name}: steps and parameters", preformatted(self))

    def _starting_model(self, load: Model | StrPath | None, prime: Source | Model | None) -> Model | None:
        model = load if isinstance(load, Model | None) else Model.load(load)
        if model:
            check_pipeline(model, self)
        if prime is None:
            return model
        if model:
            raise WordbindError("a loaded model is primed already; give either it or something to prime from")
        return self._primed(prime)

    def _primed(self, primer: Source | Model) -> Model:
        names = [name for name, operator in self.operators.items() if operator.primed]
        if not names:
            raise WordbindError(f"no step of '{self.name}' needs priming")
        if isinstance(primer, Source):
            front = copy(self)
            front.graph = self.graph.up_to(names)
            primer = front.run(primer, collect=False).model
        if lacking := [name for name in names if name not in primer.steps]:
            raise WordbindError(f"the model of '{primer.pipeline}' has no step '{lacking[0]}' to prime from")
        return Model(self.name, {name: primer.steps[name] for name in names})

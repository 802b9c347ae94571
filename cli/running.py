"""Running a pipeline for a person: progress while it works, and a summary at the end."""

import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout

import click

from wordbind import Model, Pipeline, Sink
from wordbind.cli.options import RunOptions
from wordbind.cli.terminal import Outlasting, progress_bar
from wordbind.data.blocks import Block
from wordbind.data.events import Token
from wordbind.data.item import Item
from wordbind.data.notices import Notice
from wordbind.data.port import Port
from wordbind.display.text import counted, duration
from wordbind.errors import WordbindError
from wordbind.runtime.source import Source


class EventCounter(Sink):
    """Counts events, and passes on how far the run has got."""

    def __init__(self, logged: bool, progress: Callable[[float], object] | None = None) -> None:
        self.logged, self.progress = logged, progress
        self.counts: dict[str, Counter[bool]] = defaultdict(Counter)

    def open(self, ports: Mapping[str, Port]) -> None:
        for stream, port in ports.items():
            if issubclass(port.kind, Block) and not self.logged:
                raise WordbindError(f"'{stream}' is a stream of samples, not of events; add --log FOLDER to keep it")
            if not issubclass(port.kind, Block | Notice):
                self.counts[stream] = Counter()

    def write(self, stream: str, item: Item) -> None:
        if stream in self.counts:
            self.counts[stream][isinstance(item, Token) and item.symbol is None] += 1

    def advance(self, until: float) -> None:
        if self.progress:
            self.progress(until)

    def __str__(self) -> str:
        return ", ".join(
            counted(counts.total(), f"{stream} event") + (f" ({counts[True]} unknown)" if counts[True] else "")
            for stream, counts in self.counts.items()
        )


def run_and_report(
    pipeline: Pipeline, source: Source, options: RunOptions, events: bool, chunk: float | None = None, *sinks: Sink
) -> Model:
    arguments = options.arguments()
    length, began = source.end - source.start, time.perf_counter()
    printing = (events or options.as_json) and sys.stdout.isatty()
    output = Outlasting(sys.stdout) if options.save or options.log or options.rrd else sys.stdout
    with redirect_stdout(output):
        with progress_bar("Replaying", wanted=not printing) as report:
            counter = EventCounter(bool(options.log), lambda until: length and report((until - source.start) / length))
            all_sinks = [counter, *options.sinks(click.echo if events else None), *sinks]
            model = pipeline.run(source, sinks=all_sinks, chunk=chunk, **arguments).model
        if not options.as_json:
            summary = f"Replayed {duration(length)} in {duration(time.perf_counter() - began)}: {counter}."
            click.echo("\n" * events + summary + f"\n\n{model}" * bool(model.steps))
    options.keep(model)
    return model

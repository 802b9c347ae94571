"""The checks that every operator must pass. Run them on yours: `check(Input("audio") | ... | Yours(), source)`."""

from __future__ import annotations

import hashlib
import io
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import repeat
from typing import Any

import numpy as np

from wordbind.data.blocks import Block, Regular, Series
from wordbind.data.events import Event
from wordbind.data.item import Item
from wordbind.data.plain import to_plain
from wordbind.dsl.operator import Lifetime, Operator
from wordbind.dsl.resolution import Resolution
from wordbind.dsl.streams import Stream
from wordbind.pipeline import Pipeline
from wordbind.runtime.run import Run
from wordbind.runtime.sink import Sink
from wordbind.runtime.source import Stored, Tick
from wordbind.state.archive import read_archive, write_archive

RESUMPTIONS = 12
GROWTH = 1.3  # by how much state may grow in the second half of a long run
SLACK = 4096  # bytes of growth that mean nothing


def check(subject: Pipeline | Stream[Any], source: Stored, *, seed: int = 0, laps: int = 6) -> None:
    """Raise an AssertionError that names the step if any step of a pipeline breaks the rules.

    Args:
        source: Some seconds of input that make the steps work.
        seed: For the block sizes and the moments of interruption.
        laps: How often to repeat the source for the memory check. State must stop growing within half of them.
    """
    pipeline = subject if isinstance(subject, Pipeline) else Pipeline(subject)
    rng = np.random.default_rng(seed)
    length = source.end - source.start
    whole = _trace(pipeline, source, [length])
    if silent := [name for name in whole.run.operators if not whole.seen(name)]:
        raise AssertionError(f"step '{silent[0]}' gave nothing on this source, so it cannot be checked")
    _compare(whole, _trace(pipeline, source, [length]), "gave another result on a second run")
    _compare(whole, _trace(pipeline, source, _random_sizes(rng)), "depends on the size of the blocks")
    sizes = rng.uniform(0.5, 1.5, 2 * RESUMPTIONS + 1) * length / RESUMPTIONS
    _compare(whole, _trace(pipeline, source, sizes, _resume), "keeps state that its snapshot leaves out")
    _check_frozen(pipeline, source, whole.run)
    _check_memory(pipeline, source, laps)


class _Trace(Sink):
    """Everything that every step gives, in a form that does not show how it was cut into blocks."""

    run: Run

    def __init__(self) -> None:
        self.blocks: dict[str, Any] = defaultdict(lambda: (hashlib.sha256(), hashlib.sha256()))
        self.events: list[tuple[str, bytes]] = []

    def write(self, stream: str, item: Item) -> None:
        if isinstance(item, Event):
            self.events.append((stream, _as_bytes(to_plain(item))))
        elif isinstance(item, Block) and len(item.values):
            for digest, array in zip(self.blocks[stream], (item.timeline(), item.values), strict=True):
                digest.update(array.tobytes())

    def seen(self, stream: str) -> list[bytes]:
        digests = [digest.digest() for digest in self.blocks.get(stream, ())]
        return digests + [event for name, event in self.events if name == stream]


def _trace(
    pipeline: Pipeline, source: Stored, sizes: Iterable[float], between: Callable[[Run], None] | None = None
) -> _Trace:
    trace = _Trace()
    steps = [name for name in Resolution(pipeline, source.facts).edges() if name in pipeline.operators]
    with Run(pipeline, source.facts, start=source.start, sinks=[trace], tap=steps) as trace.run:
        for tick in source.ticks(trace.run.wanted, sizes):
            trace.run.feed(tick)
            if between:
                between(trace.run)
        trace.run.finish()
    return trace


def _compare(expected: _Trace, found: _Trace, fault: str) -> None:
    for name, operator in expected.run.operators.items():
        learned = [_state(each, "learned") for each in (operator, found.run.operators[name])]
        if expected.seen(name) != found.seen(name) or learned[0] != learned[1]:
            raise AssertionError(f"step '{name}' {fault}")
    if expected.events != found.events:
        raise AssertionError(f"the order of events, or a notice, {fault}")


def _random_sizes(rng: np.random.Generator) -> Iterator[float]:
    """From less than a sample to a second."""
    while True:
        yield 10 ** rng.uniform(-4.5, 0)


def _resume(run: Run) -> None:
    """Replace each operator by a new one that knows only what the old one wrote down."""
    for old in run.operators.values():
        new = replace(old)
        new.facts, new.second_facts, new.now, new.underway = old.facts, old.second_facts, old.now, old.underway
        new.input_facts = old.input_facts
        new.restore(read_archive(io.BytesIO(_state(old, "learned"))))
        new.open()
        new.restore(read_archive(io.BytesIO(_state(old, "running"))))
        run.swap(new)


def _check_frozen(pipeline: Pipeline, source: Stored, taught: Run) -> None:
    frozen = pipeline.run(source, load=taught.model(), frozen=True, collect=False)
    for name, operator in frozen.operators.items():
        if _state(operator, "learned") != _state(taught.operators[name], "learned"):
            raise AssertionError(f"step '{name}' learns while it is frozen")


def _check_memory(pipeline: Pipeline, source: Stored, laps: int) -> None:
    length = int(source.end - source.start)  # whole seconds, so that each lap starts on a sample
    peaks: dict[str, list[int]] = defaultdict(lambda: [0, 0])
    with Run(pipeline, source.facts, start=source.start) as run:
        ticks = list(source.ticks(run.wanted, repeat(1.0, length)))
        for lap in range(laps):
            for tick in ticks:
                run.feed(_later(tick, lap * length))
            for name, operator in run.operators.items():
                half = int(lap >= laps // 2)
                peaks[name][half] = max(peaks[name][half], len(_state(operator, "learned", "running")))
    for name, (early, late) in peaks.items():
        if late > GROWTH * early + SLACK:
            raise AssertionError(f"the state of step '{name}' keeps growing: from {early:,} to {late:,} bytes")


def _later(tick: Tick, seconds: int) -> Tick:
    def shifted(item: Any) -> Any:
        if isinstance(item, Regular):
            return item.but(index=item.index + round(seconds * item.rate), until=item.until + seconds)
        if isinstance(item, Series):
            return item.but(times=item.times + seconds, until=item.until + seconds)
        return item.but(start=item.start + seconds, end=item.end + seconds, decided=item.decided + seconds)

    return Tick(tick.until + seconds, {name: list(map(shifted, items)) for name, items in tick.items.items()})


def _state(operator: Operator[Any, Any], *lifetimes: Lifetime) -> bytes:
    return _as_bytes(operator.snapshot(*lifetimes))


def _as_bytes(plain: Mapping[str, Any]) -> bytes:
    write_archive(file := io.BytesIO(), plain)
    return file.getvalue()

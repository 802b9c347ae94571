"""Working through the sound on a second core, in a forked process, with the very same result.

The steps from the sound to its features learn nothing and take no feedback, so they can run ahead of the rest. Their
events join this process's agenda in the order that they would have had here.
"""

import logging
import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Generator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from copy import copy
from functools import partial
from itertools import repeat
from typing import IO, Any

from wordbind.data.blocks import Block
from wordbind.data.events import Event
from wordbind.data.item import Item
from wordbind.data.notices import Notice
from wordbind.dsl.operator import Operator
from wordbind.errors import WordbindError
from wordbind.runtime.run import Run
from wordbind.runtime.source import Source, Stored, Tick

SHORTEST = 120.0  # seconds of input that make it worth a process
PIPE = 1 << 20  # bytes
BACKLOG = 32  # ticks by which the second process may get ahead
HEAD_START = 8  # ticks of the other inputs that are worked through while it gets going


def ticks(run: Run, source: Source, chunk: float) -> Generator[Tick, None, None]:
    """The source's ticks for a run that is open, without the sound if a second core can take that."""
    idle_core = sys.platform == "linux" and len(os.sched_getaffinity(0)) > 1 and threading.active_count() == 1
    worthwhile = isinstance(source, Stored) and source.end - source.start >= SHORTEST
    steps = _sound_steps(run) if idle_core and worthwhile else []
    return _shared(run, source, chunk, steps) if steps else source.ticks(run.wanted, repeat(chunk))


def _sound_steps(run: Run) -> list[str]:
    """None, if anything else looks at their blocks. A user's steps stay here, since they may act on what they see."""
    steps: list[str] = []
    for name, operator in run.operators.items():
        first, *others = (edge.source for edge in run.edges[name])
        kind = type(operator)
        simple = kind.due is Operator.due and kind.held is Operator.held and not kind.state_names("learned")
        ours = kind.__module__.startswith("wordbind.operators.") and not operator.onlookers
        if first in ("audio", *steps) and set(others) <= {"marks"} and simple and ours:
            steps.append(name)
    blocks = {name for name in ("audio", *steps) if steps and issubclass(run.ports[name].kind, Block)}
    return [] if blocks & _needed(run, steps) else steps


def _needed(run: Run, steps: list[str]) -> set[str]:
    """The streams that a sink takes, or a step other than these."""
    return {
        edge.source for name, edges in run.edges.items() if name not in steps for edge in edges
    } | run.audience.keys()


def _shared(run: Run, source: Source, chunk: float, steps: list[str]) -> Generator[Tick, None, None]:
    import fcntl

    reading, writing = os.pipe()
    with suppress(OSError):
        fcntl.fcntl(writing, fcntl.F_SETPIPE_SZ, PIPE)
    if not (child := os.fork()):
        try:
            os.close(reading)
            with os.fdopen(writing, "wb") as pipe:
                _work(run, source, chunk, steps, pipe)
        finally:
            os._exit(0)
    os.close(writing)
    try:
        rest = [stream for stream in run.wanted if stream != "audio"]
        with os.fdopen(reading, "rb") as pipe, closing(source.ticks(rest, repeat(chunk))) as ours:
            for name in steps:
                run.steps[name].elsewhere = True
            fed, reached = deque[float](), source.start
            for tick in ours:
                fed.append(tick.until)
                if len(fed) > HEAD_START:
                    _receive(run, pipe)
                    reached = fed.popleft()
                yield Tick(reached, tick.items)
            for reached in fed:
                _receive(run, pipe)
                yield Tick(reached, {})
            for name, state in _receive(run, pipe).items():  # to be flushed here
                run.steps[name].operator.restore(state)
                run.steps[name].elsewhere = False
    finally:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)


def _receive(run: Run, pipe: IO[bytes]) -> dict[str, Any]:
    try:
        events, states, error = pickle.load(pipe)
    except (EOFError, pickle.UnpicklingError):
        raise WordbindError("the process that works through the sound has died") from None
    if error:
        raise error
    for name, rank, event in events:
        run.agenda.add(run.steps[name], event, rank)
    return dict(states)


def _work(run: Run, source: Source, chunk: float, steps: list[str], pipe: IO[bytes]) -> None:
    """Send the events of each tick, and at last those still waiting, with the steps' state."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    logging.disable(logging.INFO)
    needed, events, latest = _needed(run, steps), list[tuple[str, str, Event]](), (-1.0, "")
    writer, writes = ThreadPoolExecutor(1), deque[Future[None]]()

    def note(name: str, item: Item) -> None:
        nonlocal latest
        if isinstance(item, Event):
            latest = max(latest, (item.decided, name))  # an event ranks behind all that were delivered before it
            if name in needed or isinstance(item, Notice):
                events.append((name, latest[1], item))

    def write(message: bytes) -> None:
        pipe.write(message)
        pipe.flush()

    def send(states: dict[str, Any], error: Exception | None = None) -> None:
        writes.append(writer.submit(write, pickle.dumps((events, states, error), pickle.HIGHEST_PROTOCOL)))
        events.clear()
        while len(writes) > (0 if states or error else BACKLOG):
            writes.popleft().result()

    try:
        pipeline = copy(run.pipeline)
        pipeline.graph = pipeline.graph.up_to(steps)
        part = Run(pipeline, source.facts, start=source.start, frozen=run.frozen)
        for name, node in part.steps.items():
            node.report = partial(note, name)
        for tick in source.ticks(part.wanted, repeat(chunk)):
            part.feed(tick)
            send({})
        events += [(name, name, event) for name, event in part.agenda.waiting() if name in steps]
        send({name: operator.snapshot("running") for name, operator in part.operators.items()})
    except Exception as error:
        send({}, error)

"""Operators as streamz nodes: synchronous, on one thread.

Blocks flow straight through. An event waits on the agenda until the input has passed the time at which it was decided,
so that events meet their next steps in one order, however the input was cut into blocks.
"""

from __future__ import annotations

import heapq
import math
import traceback
from collections.abc import Callable, Iterable
from functools import partial
from itertools import count
from operator import attrgetter
from typing import Any

from wordbind.data.blocks import Block
from wordbind.data.events import Event, Token
from wordbind.data.item import Item
from wordbind.data.notices import Notice, Revision, Underway
from wordbind.dsl.join import Join, ManyJoin
from wordbind.dsl.operator import Operator
from wordbind.errors import StepError, WordbindError
from wordbind.runtime.streamz_core import Stream
from wordbind.state.model import pass_on_name

DIGITS = 6  # event times are whole microseconds
_WAKING_ORDER = attrgetter("alarm", "label")


class Agenda:
    """Events in the order of their time of decision, then of the name of the step that made them."""

    def __init__(self, start: float) -> None:
        self.now = -math.inf
        self.reached = start
        self.sleepers: list[StepNode] = []
        self._earliest: StepNode | None = None
        self._heap: list[tuple[float, str, int, Node, Event]] = []
        self._serial = count()

    def add(self, node: Node, event: Event, rank: str = "") -> None:
        heapq.heappush(self._heap, (event.decided, rank or node.label, next(self._serial), node, event))

    def waiting(self) -> list[tuple[str, Event]]:
        return [(node.label, event) for *_, node, event in sorted(self._heap)]

    def set_alarm(self, node: StepNode, time: float) -> None:
        node.alarm = time
        self._earliest = min(self.sleepers, key=_WAKING_ORDER)

    def run(self, before: float) -> None:
        """Deliver events and wake steps, in order, up to a time."""
        while True:
            decided, sleeper = self._heap[0][0] if self._heap else math.inf, self._earliest
            # A step wakes only after every event of the same moment has gone as far as it goes.
            if sleeper and sleeper.alarm < math.inf and (alarm := max(self.now, sleeper.alarm)) < min(decided, before):
                self.now = alarm
                sleeper.wake()
            elif decided < before:
                _, _, _, node, event = heapq.heappop(self._heap)
                self.now = max(self.now, decided)
                node.emit(event)
            else:
                return

    def drain(self) -> None:
        """Deliver every event that is waiting, and wake no step for a time that the input never reached."""
        while self._heap:
            self.run(math.nextafter(self._heap[0][0], math.inf))


class _Listeners(list[Stream]):
    """In place of streamz's weak set, which would let them go, and is slow to step through."""

    add = list.append


class _Listener(Stream):  # type: ignore[misc]
    """Like streamz's own sink, which would enter a global set and keep its whole pipeline alive."""

    def __init__(self, upstream: Stream, receive: Callable[[Any], None]) -> None:
        super().__init__(upstream)
        self.receive = receive

    def update(self, x: Item, who: object = None, metadata: object = None) -> list[None]:
        self.receive(x)
        return []


class Node:
    """The output of an input or a step.

    Attributes:
        report: Is shown every item, before the next steps are.
        watchers: Are told what is under way here. That goes straight to the steps that join or wait.
    """

    report: Callable[[Item], None]

    def __init__(self, label: str, kind: type[Item], agenda: Agenda) -> None:
        self.label, self.kind, self.agenda = label, kind, agenda
        self.watchers: list[Callable[[Underway], None]] = []
        self._stream = Stream()
        self._stream.downstreams = _Listeners()

    def listen(self, receive: Callable[[Any], None]) -> None:
        _Listener(self._stream, receive)

    def emit(self, item: Item) -> None:
        self.report(item)
        if isinstance(item, Underway):
            for watcher in self.watchers:
                watcher(item)
        elif self._stream.downstreams:
            self._stream.emit(item)

    def send(self, item: Item) -> None:
        if isinstance(item, Event):
            self.agenda.add(self, item)
        else:
            self.emit(item)


class StepNode(Node):
    """Calls an operator, checks what it yields, and blames it for what goes wrong.

    Attributes:
        elsewhere: Whether another process does its work for now.
    """

    elsewhere = False

    def __init__(self, operator: Operator[Any, Any], kind: type[Item], agenda: Agenda, names: dict[str, str]) -> None:
        super().__init__(operator.name, kind, agenda)
        self.operator, self.names = operator, names
        self.alarm = math.inf
        self._announced = math.inf
        self.sleeps = type(operator).due is not Operator.due
        if self.sleeps:
            agenda.sleepers.append(self)

    def connect(self, position: int, source: Node, feedback: bool) -> None:
        source.listen(partial(self._receive, position, feedback))

    def watch(self, position: int, earlier: Iterable[Node]) -> None:
        """Keep the operator's `underway` up to date with the steps that lead to one of its inputs."""
        begun: dict[str, float] = {}

        def heed(notice: Underway) -> None:
            begun[notice.step] = notice.since
            self.operator.underway[position] = min(begun.values())
            if self.sleeps:
                self._act(tuple)

        for node in earlier:
            node.watchers.append(heed)

    def wake(self) -> None:
        self._act(self.operator.wake)
        if self.alarm <= self.agenda.now:
            raise StepError(self.label, self.agenda.now, "it is still due after waking")

    def flush(self) -> None:
        self._act(self.operator.flush)

    def _receive(self, position: int, feedback: bool, item: Item) -> None:
        if self.elsewhere:
            return
        operator = self.operator
        if not isinstance(item, Notice):
            if isinstance(operator, ManyJoin):
                take = partial(operator.process_from, position, item)
            else:
                take = partial(
                    operator.process_second if position and isinstance(operator, Join) else operator.process, item
                )
            self._act(take, timed=isinstance(item, Event))
        elif not feedback:  # or a notice would go round for ever
            self._act(lambda: [*_listed(operator.notice(item)), item])
        elif type(operator).notice_back is not Operator.notice_back:
            self._act(partial(operator.notice_back, item))

    def _act(self, action: Callable[[], Iterable[Item]], timed: bool = True) -> None:
        operator, now = self.operator, self.agenda.now
        if timed:
            operator.now = now
        try:
            items = [self._stamped(item, timed) for item in _listed(action())]
            if timed and self.sleeps:
                self.agenda.set_alarm(self, round(operator.due(), DIGITS))
            if timed and self.watchers and (since := operator.held()) != self._announced:
                self._announced = since
                items.append(Underway(start=now, end=now, decided=now, step=self.label, since=since))
        except Exception as error:
            raise StepError(self.label, now if timed else self.agenda.reached, describe(error)) from error
        for item in items:
            self.send(item)

    def _stamped(self, item: Item, timed: bool) -> Item:
        if not isinstance(item, (self.kind, Notice)):
            given = type(item).__name__
            advice = f"; write -> {given} on a function, or Operator[..., {given}]" * isinstance(item, Item)
            raise WordbindError(f"it gave {given} where it declares {self.kind.__name__}{advice}")
        if isinstance(item, Block):
            return item
        assert isinstance(item, Event)
        now, decided = self.agenda.now, _rounded(item.decided)
        if decided < now and not timed:
            raise WordbindError(f"it gave an event decided at {decided} s, a time that the run has already passed")
        decided = max(decided, now)
        if isinstance(item, Notice) and not item.step:
            item = item.but(step=self.label, start=_rounded(decided), end=_rounded(decided), decided=decided)
        else:
            item = item.but(start=_rounded(item.start), end=_rounded(item.end), decided=decided)
        return self._named(item) if self.names else item

    def _named(self, event: Event) -> Event:
        if isinstance(event, Revision) and event.step == self.label and event.change in ("merge", "retire"):
            pass_on_name(self.names, event.symbol, event.into)
        return event.but(name=self.names.get(str(event.symbol))) if isinstance(event, Token) else event


def _listed(given: Iterable[Item] | Item | None) -> Iterable[Item]:
    """What a method yielded or returned."""
    return () if given is None else [given] if isinstance(given, Item) else given


def _rounded(time: float) -> float:
    return round(time * 1e6) / 1e6  # several times as quick as round(time, DIGITS)


def describe(error: Exception) -> str:
    """An exception on one line. Unless it is one of ours, say where it was raised."""
    if isinstance(error, WordbindError):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {' '.join(str(error).split())} ({frame.filename}, line {frame.lineno})"

"""A run's hold on an arm: no other wordbind uses it, and no signal ends the process before it is put back."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from types import FrameType
from typing import Any
from weakref import WeakKeyDictionary

from wordbind.backends.arm import ArmBackend
from wordbind.backends.yarp.arm import YarpArm
from wordbind.live.session import ENDINGS
from wordbind.runtime.run import Run

PATIENCE = 10.0  # seconds for which a signal waits for the arm to be put back


class Lease:
    """The sinks of one run share it. They change the arm only on threads of their own, which no signal interrupts.

    Attributes:
        turn: Held by whoever is using the arm.
        ending: Set when the run is ending, and everyone must let go of the arm.
        on_suspend: Called in place of suspending the process, which would leave the arm unwatched.
    """

    def __init__(self, arm: ArmBackend) -> None:
        self.arm, self.turn, self.ending = arm, threading.Lock(), threading.Event()
        self.on_suspend: list[Callable[[], object]] = []
        self._holders, self._changes, self._suspended = 0, list[object](), False

    @contextmanager
    def held(self) -> Iterator[None]:
        if not self._holders:
            with ExitStack() as stack:
                if threading.current_thread() is threading.main_thread():
                    self._catch_signals(stack)
                stack.enter_context(self.arm.claimed())
                self._claim = stack.pop_all()
        self._holders += 1
        try:
            yield
        finally:
            self._holders -= 1
            if not self._holders:
                self._claim.close()

    @contextmanager
    def changing(self) -> Iterator[None]:
        """While the arm is not as it was found. Whoever is inside must leave soon after `ending` is set."""
        self._changes.append(change := object())
        try:
            yield
        finally:
            self._changes.remove(change)

    def explain(self, tell: Callable[[str], object]) -> None:
        """Say what a signal handler cannot safely say itself."""
        if self._suspended:
            self._suspended = False
            tell("not suspending while the arm is in use; Ctrl-C ends the session")

    def _catch_signals(self, stack: ExitStack) -> None:
        handlers: dict[int, Any] = {
            number: partial(self._end, earlier)
            for number in ENDINGS
            if (earlier := signal.getsignal(number)) not in (signal.SIG_IGN, None)
        }
        if hasattr(signal, "SIGTSTP"):
            handlers |= {signal.SIGTSTP: self._suspend, signal.SIGTTIN: signal.SIG_IGN, signal.SIGTTOU: signal.SIG_IGN}
        for number, handler in handlers.items():
            stack.callback(signal.signal, number, signal.signal(number, handler))

    def _end(self, earlier: Any, number: int, frame: FrameType | None) -> None:
        self.ending.set()
        deadline = time.monotonic() + PATIENCE
        while self._changes and time.monotonic() < deadline:
            time.sleep(0.01)
        if callable(earlier):
            earlier(number, frame)
        else:
            signal.signal(number, earlier)
            signal.raise_signal(number)

    def _suspend(self, *_: object) -> None:
        self._suspended = True
        for call in self.on_suspend:
            call()


_leases: WeakKeyDictionary[Run, dict[str, Lease]] = WeakKeyDictionary()


def lease(run: Run, arm: str | ArmBackend) -> Lease:
    """A name is an iCub's port prefix, and its version is that of the run's joints."""
    joints = run.ports.get("joints")
    backend = YarpArm(arm, joints.facts.hardware if joints else None) if isinstance(arm, str) else arm
    return _leases.setdefault(run, {}).setdefault(backend.name, Lease(backend))

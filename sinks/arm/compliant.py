"""Letting a tutor guide the arm by hand."""

import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack

import numpy as np

from wordbind.backends.arm import ArmBackend
from wordbind.data.port import Port
from wordbind.errors import WordbindError
from wordbind.live.session import LOG, Live
from wordbind.models.arrays import Floats
from wordbind.models.motion.generation import UnsafeError
from wordbind.runtime.run import Run
from wordbind.runtime.sink import Sink
from wordbind.runtime.source import Source
from wordbind.sinks.arm.guard import Encoders
from wordbind.sinks.arm.lease import lease

TRIAL = 1.5  # seconds for which the arm must carry itself before the session starts
SAG = 3.0  # degrees that it may give meanwhile
PATIENCE = 1.0  # seconds without a new reading; nothing is being commanded, so a hiccup need not end the session
PERIOD = 0.02  # seconds between looks


class Compliant(Sink):
    """Let an arm be moved by hand for as long as a run lasts, then put it back as it was. Its motors stay on.

    If it sags at the start, or has a fault later, it is made stiff again and the run ends with an error.

    Args:
        arm: An iCub arm's port prefix, or another arm's backend.
        tell: Is told when to keep off the arm.
    """

    streams = ()

    def __init__(self, arm: str | ArmBackend, tell: Callable[[str], object] = LOG.warning) -> None:
        self.arm, self.tell = arm, tell

    def attach(self, run: Run, source: Source) -> None:
        self.lease, self.live = lease(run, self.arm), source if isinstance(source, Live) else None

    def open(self, ports: Mapping[str, Port]) -> None:
        self._tried = threading.Event()
        with ExitStack() as stack:
            stack.enter_context(self.lease.held())
            self.tell(f"Let go of the arm for {TRIAL:g} s, to see that it carries its own weight.")
            worker = stack.enter_context(ThreadPoolExecutor(1, "Compliant"))
            stack.callback(self.lease.ending.set)
            self._job = worker.submit(self._keep_compliant)
            self._job.add_done_callback(self._on_end)
            self._tried.wait()
            if self._job.done():
                self._job.result()
            self._held = stack.pop_all()

    def advance(self, until: float) -> None:
        self.lease.explain(self.tell)
        if self._job.done() and not self.live:
            self._job.result()

    def close(self) -> None:
        self._held.close()
        self._job.result()

    def _keep_compliant(self) -> None:
        arm = self.lease.arm
        try:
            with self.lease.changing(), self.lease.turn:
                arm.connect()
                with arm.guided():
                    self._require_carried(encoders := Encoders(arm, PATIENCE))
                    self._tried.set()
                    while self._pause():
                        self._watch(encoders)
        except UnsafeError as error:
            raise WordbindError(f"{error}. The arm is stiff again") from error

    def _pause(self) -> bool:
        """Let a movement have the arm meanwhile. Gives whether the run goes on."""
        self.lease.turn.release()
        try:
            return not self.lease.ending.wait(PERIOD)
        finally:
            self.lease.turn.acquire()

    def _on_end(self, job: Future[None]) -> None:
        if self.live and job.exception():
            self.live.stop()
        self._tried.set()

    def _require_carried(self, encoders: Encoders) -> None:
        first, began = self._watch(encoders), time.monotonic()
        while time.monotonic() - began < TRIAL and not self.lease.ending.wait(PERIOD):
            if np.abs(self._watch(encoders) - first).max() > SAG:
                raise UnsafeError(
                    "the arm sagged: if nobody touched it, gravity compensation is not running "
                    "(on an iCub, start wholeBodyDynamics and gravityCompensator)"
                )

    def _watch(self, encoders: Encoders) -> Floats:
        self.lease.arm.connect()
        if fault := self.lease.arm.fault():
            raise UnsafeError(fault)
        return encoders.positions()

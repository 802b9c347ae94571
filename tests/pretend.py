"""An arm backend with no device behind it, and a clock that only sleeping moves."""

import time
from contextlib import contextmanager, nullcontext

import numpy as np

from wordbind.backends.arm import Reading


class Clock:
    now = 0.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


class PretendArm:
    """It jumps to each command, except that no joint passes its `wall`. `meanwhile` is called after each."""

    name, side, hardware = "the pretend arm", None, None

    def __init__(self, positions, clock=time):
        self.positions, self.clock = np.array(positions, float), clock
        self.wall = np.full(len(positions), np.inf)
        self.sent, self.states = [], ["stiff"]
        self.trouble = self.frozen_at = None
        self.meanwhile = lambda: None

    def claimed(self):
        return nullcontext()

    def connect(self, joints=()):
        self.count = len(joints) or len(self.positions)

    def reading(self):
        return Reading(self.positions[: self.count].copy(), self.frozen_at or self.clock.monotonic())

    def limits(self):
        return np.tile([-170.0, 170.0], (self.count, 1))

    def fault(self):
        return self.trouble

    def driven(self):
        return self._in("driven")

    def guided(self):
        return self._in("guided")

    def command(self, ahead):
        assert self.states[-1] == "driven"
        self.sent.append(ahead)
        self.positions[: self.count] = np.minimum(ahead[0], self.wall[: self.count])
        self.meanwhile()

    @contextmanager
    def _in(self, state):
        before = self.states[-1]
        self.states.append(state)
        try:
            yield
        finally:
            self.states.append(before)

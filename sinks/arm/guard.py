"""Taking any arm through a movement while watching it. Every reason to stop is an UnsafeError.

Positions are degrees, or millimetres for a slider.
"""

import math
import time
from collections.abc import Callable

import numpy as np

from wordbind.backends.arm import ArmBackend
from wordbind.models.arrays import Floats
from wordbind.models.motion.generation import RATE, UnsafeError
from wordbind.models.planning import Caps, check
from wordbind.models.robots.kinematics import Kinematics

STILL = 0.5  # by which a joint may stir and be still: a few steps of its encoder
STALE = 0.2  # seconds without a new reading, or between two commands
TRACKING = 10.0  # by which a joint may trail its command; at the speed cap that is a sixth of a second
AHEAD = 15  # commands that a backend is shown at once, and that the arm may finish if this process dies
ARRIVAL = 0.08  # seconds for the last command to arrive before the arm is let go
YIELDS = 7  # commands at most with which a stop gives way
SPRUNG = 0.02  # by which an arm that has stopped must be off its command to be still pressing


class Encoders:
    """Tells fresh readings from stale ones, by how long their stamp has been seen not to change."""

    def __init__(self, arm: ArmBackend, patience: float = STALE) -> None:
        self.arm, self.patience = arm, patience
        self._stamp, self._age, self._looked_at = math.nan, 0.0, time.monotonic()

    def positions(self) -> Floats:
        """The newest, waiting for one only if there is none."""
        while True:
            reading, before, self._looked_at = self.arm.reading(), self._looked_at, time.monotonic()
            # If this process was held up, so perhaps was its thread that takes the readings in.
            self._age += min(self._looked_at - before, STALE / 2)
            if reading and reading.stamp != self._stamp:
                self._stamp, self._age = reading.stamp, 0.0
            if self._age > self.patience:
                raise UnsafeError("the encoders have gone stale")
            if reading and not np.isfinite(reading.positions).all():
                raise UnsafeError("the arm gives no valid encoder reading")
            if reading:
                return reading.positions
            time.sleep(1 / RATE)

    def next_positions(self) -> Floats:
        """Measured after this call began."""
        positions, stamp = self.positions(), self._stamp
        while self._stamp == stamp:
            time.sleep(0.2 / RATE)
            positions = self.positions()
        return positions


class Guard:
    """For one movement of a claimed arm. Before each command it asks `objection`, which gives a reason to stop."""

    def __init__(
        self, arm: ArmBackend, kinematics: Kinematics, caps: Caps, objection: Callable[[], str | None]
    ) -> None:
        self.arm, self.kinematics, self.caps, self.objection = arm, kinematics, caps, objection
        self._links = len(kinematics.joints) - kinematics.fingers
        arm.connect(kinematics.joints)
        self.limits, self._encoders = arm.limits(), Encoders(arm)

    def wait_until_still(self, seconds: float) -> Floats:
        """Where the arm has been resting for this long."""
        self._use(self._links)
        first, began = self._watch(), time.monotonic()
        while time.monotonic() - began < seconds:
            time.sleep(1 / RATE)
            self._require_near(first, self._watch(), STILL, "the arm is being moved")
        self._use(len(self.kinematics.joints))
        return self._encoders.positions()

    def follow(self, commands: Floats) -> None:
        """Send `(rows, joints)` positions, `RATE` a second."""
        check(self.kinematics, commands, self.limits, self.caps)
        if not np.ptp(commands[:, self._links :], axis=0).any():  # an unused gripper may as well be off, or broken
            commands = commands[:, : self._links]
        self._use(commands.shape[1])
        self._require_near(commands[0], self._watch(), STILL, "the arm is being moved")
        with self.arm.driven():
            try:
                self._require_near(commands[0], self._watch(), 2 * STILL, "the arm moved as it changed mode")
                self._stream(commands)
            except BaseException:
                self._stay()
                raise

    def _use(self, joints: int) -> None:
        self.arm.connect(self.kinematics.joints[:joints])

    def _stream(self, commands: Floats) -> None:
        sent_at = time.monotonic()
        for row in range(len(commands) + round(STALE * RATE)):  # the last is repeated while the arm catches up
            # A late command is never made up for, or the arm would go faster than planned.
            time.sleep(max(0.0, sent_at + 1 / RATE - time.monotonic()))
            ahead, positions = commands[min(row, len(commands) - 1) :][:AHEAD].copy(), self._watch()
            self._require_near(ahead[0], positions, TRACKING, "something is holding the arm")
            if time.monotonic() - sent_at > STALE:
                raise UnsafeError("this computer cannot keep up")
            # Fingers may rightly be stopped by what they hold, but must not crush it.
            fingers = positions[self._links :]
            ahead[:, self._links :] = ahead[:, self._links :].clip(fingers - TRACKING, fingers + TRACKING)
            self.arm.command(ahead)
            sent_at = time.monotonic()
        self._require_near(commands[-1], self._watch(), 4 * STILL, "something kept the arm from the end of its path")

    def _stay(self) -> None:
        """Servos that are sent nothing more go on pressing on whatever they met. But a stale pose would be a jump.

        What they pressed on springs back a little. If that moves the arm off its command, the command gives way again,
        as long as that gets less: an arm that merely droops under its weight must not be let down step by step.
        """
        sent, off = np.array(math.inf), math.inf
        for _ in range(YIELDS):
            try:
                positions = self._encoders.next_positions()
            except UnsafeError:
                return
            before, off = off, np.abs(positions - sent).max()
            if off < SPRUNG or off > 0.9 * before:
                return
            self.arm.command((sent := positions)[None])
            time.sleep(ARRIVAL)

    def _watch(self) -> Floats:
        if reason := self.objection():
            raise UnsafeError(reason)
        positions = self._encoders.positions()
        if fault := self.arm.fault():
            raise UnsafeError(fault)
        return positions

    def _require_near(self, expected: Floats, found: Floats, tolerance: float, fault: str) -> None:
        apart = np.abs(found - expected)[: self._links]
        if not apart[joint := int(apart.argmax())] <= tolerance:
            units = "mm" if self.kinematics.sliders[joint] else "degrees"
            raise UnsafeError(f"{fault} ({self.kinematics.joints[joint]} is {apart[joint]:.1f} {units} off)")

"""Taking an arm through a movement while watching it. Every reason to stop is an UnsafeError."""

import time
from collections.abc import Callable

import numpy as np

from wordbind.backends.yarp.board import DIRECT, Board
from wordbind.errors import WordbindError
from wordbind.models.arrays import Floats
from wordbind.models.kinematics import Arm
from wordbind.models.motion.generation import RATE, UnsafeError
from wordbind.models.planning import Caps, check
from wordbind.models.robots.icub import JOINTS

STILL = 0.5  # degrees that a joint may stir and be still: a few steps of its encoder
STALE = 0.2  # seconds without a new reading, or between two commands
TRACKING = 10.0  # degrees by which a joint may trail its command; at the speed cap that is a sixth of a second


class Driver:
    """Asks `objection` before each command, which gives a reason to stop, or None."""

    def __init__(self, board: Board, caps: Caps, objection: Callable[[], str | None]) -> None:
        self.board, self.caps, self.objection = board, caps, objection
        self._stamp, self._stamped_at = 0.0, time.monotonic()

    def wait_until_still(self, seconds: float) -> Floats:
        """The angles at which the arm has been resting for this long."""
        self.board.require_power()
        first = angles = self.board.angles()
        self._stamped_at = began = time.monotonic()
        while time.monotonic() - began < seconds:
            time.sleep(1 / RATE)
            _require_near(first, angles := self._watch(), STILL, "the arm is being moved")
        return angles

    def follow(self, commands: Floats) -> None:
        """Stream `(n, 7)` angles in position-direct mode, and then put the modes back as they were.

        To stop is to send nothing more: the joints hold their last command.
        """
        check(Arm(version=3), commands, self.board.limits(), self.caps)
        before = dict(enumerate(self.board.require_power()))
        _require_near(commands[0], self._watch(), STILL, "the arm is being moved")
        try:
            self.board.set_modes(dict.fromkeys(before, DIRECT))
            _require_near(commands[0], self._watch(), 2 * STILL, "the arm moved as it changed mode")
            self._stream(commands)
        finally:
            try:
                self.board.restore_modes(before, DIRECT)
            except WordbindError as error:
                raise UnsafeError(f"the board stopped answering, so check its control modes ({error})") from error

    def _stream(self, commands: Floats) -> None:
        last, sent_at = commands[0], time.monotonic()
        for command in commands:
            # A late command is never made up for, or the arm would go faster than planned.
            time.sleep(max(0.0, sent_at + 1 / RATE - time.monotonic()))
            _require_near(last, self._watch(), TRACKING, "stopped, as something is holding the arm")
            if set(self.board.modes()) != {DIRECT}:
                raise UnsafeError("stopped, as a joint has left position-direct mode")
            if time.monotonic() - sent_at > STALE:
                raise UnsafeError("stopped, as this computer cannot keep up")
            self.board.command(last := command)
            sent_at = time.monotonic()
        time.sleep(STALE)  # for the last command to arrive before the mode changes

    def _watch(self) -> Floats:
        if reason := self.objection():
            raise UnsafeError(f"stopped, as {reason}")
        reading = self.board.reading()
        if reading and reading[1] != self._stamp:
            self._stamp, self._stamped_at = reading[1], time.monotonic()
        if reading is None or time.monotonic() - self._stamped_at > STALE:
            raise UnsafeError("stopped, as the encoders have gone stale")
        return reading[0]


def _require_near(expected: Floats, found: Floats, degrees: float, fault: str) -> None:
    apart = np.abs(found - expected)
    if not apart.max() <= degrees:
        raise UnsafeError(f"{fault} ({JOINTS[int(apart.argmax())]} is {apart.max():.1f} degrees off)")

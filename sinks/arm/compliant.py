"""Letting a tutor guide the arm by hand."""

from collections.abc import Mapping
from contextlib import closing

from wordbind.backends.yarp.board import TORQUE, Board
from wordbind.data.port import Port
from wordbind.errors import WordbindError
from wordbind.runtime.sink import Sink

GUIDED = range(5)  # the shoulder, the elbow and the forearm: the joints whose torque an iCub can sense


class Compliant(Sink):
    """Hold an iCub arm in torque mode with a reference of zero for as long as a run lasts, then put its modes back.

    The motors stay on. The arm carries its own weight only while the robot's gravity compensation is running.
    """

    streams = ()

    def __init__(self, arm: str) -> None:
        self.arm = arm

    def open(self, ports: Mapping[str, Port]) -> None:
        with closing(Board(self.arm)) as board:
            modes = board.require_power()
            self.before = {joint: modes[joint] for joint in GUIDED}
            try:
                board.set_modes(dict.fromkeys(GUIDED, TORQUE))
            except BaseException:
                board.set_modes(self.before)
                raise

    def close(self) -> None:
        # A connection to a board that has restarted does not recover, so none is kept.
        try:
            with closing(Board(self.arm)) as board:
                board.restore_modes(self.before, TORQUE)
        except WordbindError as error:
            raise WordbindError(f"the arm's control modes could not be put back, so check them: {error}") from error

"""An iCub's arm on YARP."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager

import msgspec

from wordbind.backends.arm import Reading
from wordbind.backends.yarp.board import ARM, DIRECT, POSITION, POWERED, Board, Setting, prefix
from wordbind.backends.yarp.network import network
from wordbind.data.facts import Side
from wordbind.errors import WordbindError
from wordbind.models.arrays import Floats
from wordbind.models.robots.icub import ARM_PORT, JOINTS

SOFT = (0.01, 0.001)  # Nm/deg and Nm s/deg: 60 degrees from where it began, the arm pulls back with about 2 N
NOTE = "wordbind"  # the name server keeps the settings to go back to under this key, until the board restarts


def icub_side(axes: Sequence[str]) -> Side | None:
    """Which of an iCub's arms has these axis names, if either.

    >>> icub_side([f"l_{joint}" for joint in JOINTS]), icub_side(["r_shoulder_pitch", "r_wrist_roll"])
    ('left', None)
    """
    sides: list[Side] = ["left", "right"]
    return next((side for side in sides if [*axes[: len(JOINTS)]] == [f"{side[0]}_{name}" for name in JOINTS]), None)


class YarpArm:
    """The backend for a port prefix such as /icub/right_arm.

    Args:
        hardware: The iCub's version, which a board does not tell.
    """

    side: Side | None = None

    def __init__(self, name: str, hardware: str | None = None) -> None:
        self.name, self.hardware = prefix(name), hardware
        self._joints: Sequence[int] = ARM
        self._original: dict[int, Setting] = {}  # of the joints that we have changed
        self._given: dict[int, Setting] = {}

    @contextmanager
    def claimed(self) -> Iterator[None]:
        self._yarp, self._board = network(), Board(self.name)
        try:
            self.side, axes = icub_side(self._board.axes), ", ".join(self._board.axes[: len(JOINTS)])
            if self.side is None:
                raise WordbindError(f"{self.name} is left alone, as its axes are not an iCub arm's: {axes}")
            # A port's name is held by one process on the whole network, and is free again however that one ends.
            with closing(self._yarp.BufferedPortBottle()) as claim:
                if not claim.open(f"/wordbind/driving{self.name}"):
                    raise WordbindError(f"another wordbind is using {self.name}; end it first")
                self._recover()
                yield
        finally:
            self._board.close()

    def connect(self, joints: Sequence[str] = ()) -> None:
        if lacking := [joint for joint in joints if joint not in ARM_PORT[: len(self._board.axes)]]:
            raise WordbindError(f"{self.name} has no joint '{lacking[0]}'")
        self._joints = [ARM_PORT.index(joint) for joint in joints] or ARM
        self._reconnect()

    def reading(self) -> Reading | None:
        return self._board.reading(self._joints)

    def limits(self) -> Floats:
        return self._board.limits(self._joints)

    def fault(self) -> str | None:
        for joint, mode in zip(self._joints, self._board.modes(self._joints), strict=True):
            name, given = f"{self.name}'s {ARM_PORT[joint]}", self._given.get(joint)
            if mode not in POWERED:
                return f"{name} is in mode '{mode}'; put it right in yarpmotorgui"
            if given and given.mode == DIRECT != mode:
                return f"{name} has left position-direct mode"
            if given and given.compliant and not (mode in (POSITION, DIRECT) and self._board.compliant(joint)):
                return f"{name} has left compliant position mode"
        return None

    def driven(self) -> AbstractContextManager[None]:
        settings = self._board.settings(self._joints) | self._original
        return self._changed({joint: setting._replace(mode=DIRECT) for joint, setting in settings.items()})

    def command(self, ahead: Floats) -> None:
        self._board.command(ahead[0], self._joints)

    def guided(self) -> AbstractContextManager[None]:
        """Not torque mode: firmware drops a joint that gets no new torque for 0.1 s."""
        joints = range(4 if str(self.hardware).startswith("3") else 5)  # those that sense their torque
        for joint, setting in self._board.settings(joints).items():
            if setting.impedance is None:
                raise WordbindError(f"{self.name}'s {JOINTS[joint]} cannot be made compliant: it has no impedance")
        return self._changed(dict.fromkeys(joints, Setting(POSITION, True, SOFT)))

    @contextmanager
    def _changed(self, wanted: dict[int, Setting]) -> Iterator[None]:
        if fault := self.fault():
            raise WordbindError(fault)
        before, original, given = self._board.settings([*wanted]), self._original, self._given
        self._note(before | original)
        try:
            self._original, self._given = before | original, given | wanted
            self._board.apply(wanted)
            yield
        finally:
            self._original, self._given = original, given
            self._put_back({joint: given.get(joint, setting) for joint, setting in before.items()})
            self._note(original)

    def _put_back(self, before: Mapping[int, Setting]) -> None:
        """A joint that someone else has given another kind of mode keeps it."""
        try:
            self._reconnect()
            modes = dict(zip(before, self._board.modes([*before]), strict=True))
            others = {joint: mode for joint, mode in modes.items() if mode not in (POSITION, DIRECT)}
            self._board.apply({j: setting._replace(mode=others.get(j, setting.mode)) for j, setting in before.items()})
        except WordbindError as error:
            raise WordbindError(f"the arm could not be put back, so check its control modes: {error}") from error

    def _reconnect(self) -> None:
        """A connection to a board that has restarted does not recover."""
        if self._board.reading() is None:
            lost, self._board = self._board, Board(self.name)
            lost.close()

    def _note(self, original: Mapping[int, Setting]) -> None:
        text = "x" + msgspec.json.encode(original).hex()  # one word, whatever the name server splits at
        self._yarp.Network.setProperty(f"{self.name}/rpc:i", NOTE, self._yarp.Value(text))

    def _recover(self) -> None:
        """What a killed run left must not be taken for the user's own settings."""
        text = self._yarp.Network.getProperty(f"{self.name}/rpc:i", NOTE).toString().strip('"')[1:]
        if text and (original := msgspec.json.decode(bytes.fromhex(text), type=dict[int, Setting])):
            self._put_back(original)
            self._note({})
            logging.getLogger("wordbind").info("%s is back in the modes from before a run that was killed", self.name)

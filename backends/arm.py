"""What the guard needs of an arm, whatever library reaches it.

A backend carries commands and judges none of them: every safety rule is in `wordbind.sinks.arm`. Positions are degrees
for hinges and millimetres for sliders. Whatever goes wrong is a WordbindError. One thread calls it at a time.
"""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from wordbind.data.facts import Side
from wordbind.models.arrays import Floats


class Reading(NamedTuple):
    """The joints' measured positions `(joints,)`, and a stamp on any clock, which changes with each measurement."""

    positions: Floats
    stamp: float


class ArmBackend(Protocol):
    """
    Attributes:
        name: For messages.
        side, hardware: Of an iCub's arm, once it is claimed. None for any other.
    """

    name: str
    side: Side | None
    hardware: str | None

    def claimed(self) -> AbstractContextManager[object]:
        """Have the arm for a whole run, or refuse because another wordbind has. All the rest happens within this."""

    def connect(self, joints: Sequence[str] = ()) -> None:
        """From now on mean these joints, in this order, or else the arm's own. It is called often."""

    def reading(self) -> Reading | None:
        """The newest measurement, if there is one. It does not wait."""

    def limits(self) -> Floats:
        """The least and greatest position of each joint, `(joints, 2)`."""

    def fault(self) -> str | None:
        """What is wrong, such as a joint without power, or one that has left the mode that it was given."""

    def driven(self) -> AbstractContextManager[object]:
        """Make the arm stiff and ready for commands, without a jump. Afterwards it is as before, guided or not."""

    def command(self, ahead: Floats) -> None:
        """Go to the first of these positions `(rows, joints)`.

        The rest, at 100 rows a second, are what will follow if all goes well, and never over 0.2 s of it. They are for
        a controller that takes trajectories. A single row means to stay there.
        """

    def guided(self) -> AbstractContextManager[object]:
        """Let a person move the arm, which still carries its own weight. Afterwards it is as before."""

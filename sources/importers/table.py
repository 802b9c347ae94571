"""What the readers of each format give."""

from collections.abc import Iterator, Sequence

from wordbind.data.blocks import Sound
from wordbind.data.facts import Facts
from wordbind.models.arrays import Floats


class Reader:
    """
    Attributes:
        remarks: What was left out, for the user.
        notes: What was chosen or assumed.
        clocked: Whether its times are on a clock, however small they are.
    """

    remarks: Sequence[str] = ()
    notes: Sequence[str] = ()
    clocked = False


class SoundFile(Reader):
    """Sound from `first` to `end`, in seconds on the file's own clock. Its blocks may leave holes."""

    facts: Facts
    first = 0.0
    end: float

    def blocks(self) -> Iterator[Sound]:
        raise NotImplementedError


class Table(Reader):
    """A file's rows: the time, and then the stream's columns, in the file's own units.

    Attributes:
        columns: Their names without the time's, or how many there are if the file names none.
        units: What the file says of the time and of each column, or None.
        standard: Whether its format settles what the units are, or that they are unknown, so that none is doubted.
        origin: Text that may tell which arm it is.
        icub: Whether the file says that it comes from an iCub's arm, other than by the names of its columns.
        urdf: The robot's description, if the file holds it.
        episodes, tasks: The (start, end) of each demonstration, and the (start, end, text) of what it was to show.
    """

    columns: Sequence[str] | int
    units: Sequence[str | None]
    standard = False
    origin = ""
    icub = False
    urdf: str | None = None
    episodes: Sequence[tuple[float, float]] = ()
    tasks: Sequence[tuple[float, float, str]] = ()

    def rows(self) -> Iterator[Floats]:
        raise NotImplementedError

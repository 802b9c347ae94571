"""What every reader of timed rows gives."""

from collections.abc import Iterator, Sequence

from wordbind.models.arrays import Floats


class Table:
    """A file's rows: the time, and then the stream's columns, in the file's own units.

    Attributes:
        columns: Their names without the time's, or how many there are if the file names none.
        units: What the file says of the time and of each column, or None.
        origin: Text that may tell which arm it is.
        icub: Whether the file says that it comes from an iCub's arm, other than by the names of its columns.
        remarks: What was left out or assumed, for the user.
    """

    columns: Sequence[str] | int
    units: Sequence[str | None]
    origin: str = ""
    icub: bool = False
    remarks: Sequence[str] = ()

    def rows(self) -> Iterator[Floats]:
        raise NotImplementedError

"""What a run asks of those who take its output."""

from collections.abc import Collection, Mapping

from wordbind.data.item import Item
from wordbind.data.port import Port


class Receiver:
    """Receives events in the order of `decided`, and blocks as they are made.

    Attributes:
        streams: The inputs and steps to receive. None means those that the run reports or was asked to tap.
    """

    streams: Collection[str] | None = None

    def open(self, ports: Mapping[str, Port]) -> None:
        """The run is about to start, and will write these streams."""

    def write(self, stream: str, item: Item) -> None:
        """Take one block or event."""

    def advance(self, until: float) -> None:
        """The input has been worked through up to this time."""

    def close(self) -> None:
        """The run is over, for whatever reason."""

"""Output handed to the user's own code."""

from collections.abc import Callable
from typing import Any

from wordbind.data.item import Item
from wordbind.runtime.sink import Sink


class Callback(Sink):
    """Call `function(item)` with each event or block of the named streams: `Callback(print, "word")`."""

    def __init__(self, function: Callable[[Any], object], *streams: str) -> None:
        self.function, self.streams = function, streams or None

    def write(self, stream: str, item: Item) -> None:
        self.function(item)

"""Commands for a robot to carry out."""

from collections.abc import Callable, Mapping

from wordbind.data.events import Command
from wordbind.data.item import Item
from wordbind.data.port import Port
from wordbind.errors import WordbindError
from wordbind.runtime.run import Run
from wordbind.runtime.sink import Sink
from wordbind.runtime.source import Source
from wordbind.sinks.callback import Callback


class Commands(Sink):
    """Pass on only the commands that were recognised, to a function or to another sink: `Commands(robot.obey)`.

    A word said during a push is held back too: it is a lesson, and the tutor's hand is on the robot.
    """

    def __init__(self, target: Callable[[Command], object] | Sink, stream: str = "command") -> None:
        self.target, self.streams = target if isinstance(target, Sink) else Callback(target), (stream,)

    def attach(self, run: Run, source: Source) -> None:
        self.target.attach(run, source)

    def open(self, ports: Mapping[str, Port]) -> None:
        for stream, port in ports.items():
            if not issubclass(port.kind, Command):
                raise WordbindError(f"'{stream}' is a stream of {port.kind.__name__}, not of commands")
        self.target.open(ports)

    def write(self, stream: str, item: Item) -> None:
        if isinstance(item, Command) and item.symbol is not None and item.taught is None:
            self.target.write(stream, item)

    def advance(self, until: float) -> None:
        self.target.advance(until)

    def close(self) -> None:
        self.target.close()

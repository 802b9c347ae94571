"""The demo's ending: the robot's replies, in the words of the labels."""

from wordbind import Sink
from wordbind.data.events import Event, Reply, Token
from wordbind.data.item import Item
from wordbind.runtime.run import Run
from wordbind.runtime.source import Source, Stored


class Recalls(Sink):
    """A symbol is called by the label under which it was last given out."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.names: dict[tuple[str, object], str] = {}

    def attach(self, run: Run, source: Source) -> None:
        labels = source.labels() if isinstance(source, Stored) else None
        self.labels = [] if labels is None else labels.to_pylist()

    def write(self, stream: str, item: Item) -> None:
        if isinstance(item, Reply):
            meant, name = self._label(item), self.names.get((item.lexicon, item.symbol), "?")
            heard, shown = f'Told "{meant}", it performs {name}', f'Shown {meant}, it says "{name}"'
            self.lines.append(f"  {heard if item.lexicon == 'action' else shown} ({item.lexicon} {item.symbol})")
        elif isinstance(item, Token):
            self.names[stream, item.symbol] = self._label(item)

    def _label(self, event: Event) -> str:
        return next((row["label"] for row in self.labels if row["start"] < event.end and event.start < row["end"]), "?")

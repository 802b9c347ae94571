"""Events for a person."""

import sys
from collections.abc import Callable, Collection, Mapping

from wordbind.data.events import Command, Concept, Event, Reply, Symbol, Token
from wordbind.data.facts import Facts
from wordbind.data.item import Item
from wordbind.data.notices import Remark, Revision
from wordbind.data.port import Port
from wordbind.display.text import called
from wordbind.runtime.sink import Sink


def printed(line: str) -> None:
    """With escapes for whatever the console cannot show."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    print(line.encode(encoding, "backslashreplace").decode(encoding))


class Console(Sink):
    """Print a line for each event. Blocks are passed over."""

    def __init__(self, streams: Collection[str] | None = None, show: Callable[[str], object] = printed) -> None:
        self.streams, self.show = streams, show

    def open(self, ports: Mapping[str, Port]) -> None:
        self.ports = ports

    def write(self, stream: str, item: Item) -> None:
        if isinstance(item, Event):
            self.show(f"{item.start:8.2f} s  {describe(stream, item, self.ports[stream].facts)}")


def describe(stream: str, event: Event, facts: Facts) -> str:
    if isinstance(event, Remark):
        return f"{event.step}: {event.text}"
    if isinstance(event, Revision):
        changes = {"merge": f"merged into {event.into}", "split": f"split, giving {event.into}", "retire": "retired"}
        changes["drop"] = "relieved of a take that was something else"
        changes["move"] = f"relieved of a take that fits {event.into} better"
        return f"{_name(event.step, event.symbol)} was {changes[event.change]}"
    if not isinstance(event, Token):
        fields = {k: v for k, v in event.record(facts).items() if k not in ("start", "end", "decided")}
        return "  ".join([stream, f"{event.end - event.start:.2f} s long", *(f"{k}={v}" for k, v in fields.items())])
    if isinstance(event, Reply):
        return f"{stream} with {_name(event.lexicon, event.symbol)}"
    if isinstance(event, Command) and event.taught is not None:
        return f"{_name(stream, event.guess)}, said during {event.taught}"
    text = _name(stream, event.symbol, event.name) + ("" if event.symbol is None else f" ({event.confidence:.0%})")
    return f"{text:<19} {_parts(event, facts)}".rstrip() if isinstance(event, Concept) else text


def _parts(concept: Concept, facts: Facts) -> str:
    tokens = zip(facts.parts, concept.tokens, strict=False)
    present = " + ".join(_name(part.origin, token.symbol, token.name) for part, token in tokens if token)
    partners = zip(facts.parts, concept.partners, strict=False)
    recalled = " + ".join(_name(part.origin, symbol) for part, symbol in partners if symbol is not None)
    return f"{present} recalls {recalled}" if recalled else present


def _name(stream: str, symbol: Symbol, name: str | None = None) -> str:
    return f"{stream} {called(symbol, name)}"

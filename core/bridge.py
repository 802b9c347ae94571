"""A pipeline as a node among the user's own streamz streams."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack
from typing import Any

import streamz

from wordbind.data.events import Mark
from wordbind.data.facts import Facts
from wordbind.data.item import Item
from wordbind.data.kinds import kind_of
from wordbind.errors import WordbindError
from wordbind.files import StrPath
from wordbind.live.multiplexer import Multiplexer
from wordbind.pipeline import Pipeline
from wordbind.runtime.sink import Sink
from wordbind.runtime.source import Source
from wordbind.sources.devices.pushed import Pushed
from wordbind.state.model import Model


class PipelineStream(streamz.Stream):  # type: ignore[misc]
    """Feeds a pipeline from streamz streams, and emits `(name of the stream, event)` as soon as each is decided.

    It works on the thread that emits, and goes by the data's own times, so its events are those of a replay.

    Args:
        sinks, tap, load, frozen: As for `Pipeline.run`.
        inputs: For each input, a streamz stream and a `Pushed` that describes it. That of `audio` emits samples, and
            any other `(times, rows)`.
    """

    def __init__(
        self,
        pipeline: Pipeline,
        *,
        sinks: Sequence[Sink] = (),
        tap: Collection[str] = (),
        load: Model | StrPath | None = None,
        frozen: bool = False,
        **inputs: tuple[streamz.Stream, Pushed],
    ) -> None:
        self._inputs, self._closed = inputs, False
        source = _Described(inputs)
        self._multiplexer = Multiplexer(source.facts, None)
        self._open = ExitStack()
        self._run = self._open.enter_context(
            pipeline.start(source, sinks=[*sinks, _Emitter(self)], tap=tap, load=load, frozen=frozen)
        )
        super().__init__(upstreams=list(dict.fromkeys(stream for stream, _ in inputs.values())))

    def update(self, x: Any, who: Any = None, metadata: Any = None) -> list[Any]:
        for name, (stream, feed) in self._inputs.items():
            if stream is who:
                feed.push_sound(x) if name == "audio" else feed.push(x[1], x[0])
                self._multiplexer.take(name, feed.drain())
        self._run.feed(self._multiplexer.tick(0.0))
        return []

    def close(self) -> Model:
        """End the input, emit whatever was still undecided, and give what was learned."""
        if not self._closed:
            self._closed = True
            self.destroy()
            with self._open:
                self._run.feed(self._multiplexer.tick(0.0, ended=self._inputs))
                self._run.finish()
        return self._run.model()


class _Described(Source):
    def __init__(self, inputs: Mapping[str, Any]) -> None:
        for name, given in inputs.items():
            if not (isinstance(given, tuple) and len(given) == 2 and isinstance(given[1], Pushed)):
                raise WordbindError(f"'{name}' takes a streamz stream and its description: (stream, Pushed(rate))")
            given[1].open(name)
        facts = {name: Facts() if kind_of(name) is Mark else feed.facts for name, (_, feed) in inputs.items()}
        self.facts = facts | {"marks": Facts()}


class _Emitter(Sink):
    def __init__(self, node: PipelineStream) -> None:
        self._node = node

    def write(self, stream: str, item: Item) -> None:
        self._node._emit((stream, item))

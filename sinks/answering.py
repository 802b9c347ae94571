"""What the sinks that answer share: finding an entry's takes, and doing one thing at a time on a thread."""

import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

from wordbind.data.events import Reply, Segment
from wordbind.data.item import Item
from wordbind.data.port import Port
from wordbind.dsl.learner import Learner
from wordbind.errors import WordbindError
from wordbind.live.session import Live
from wordbind.runtime.run import Run
from wordbind.runtime.sink import Sink
from wordbind.runtime.source import Source

STALE = 1.0  # seconds by which a live pipeline may lag before its answers come too late to give


class Answering(Sink):
    """Takes the replies that name an entry made of segments of type `kind`.

    Attributes:
        learner, step, signal: That learner, its name, and the facts of its takes' raw signal.
        halt: Set when the run is over.
    """

    kind: type[Segment]
    tell: Callable[[str], object]

    def answer(self, symbol: int | str) -> None:
        raise NotImplementedError

    def attach(self, run: Run, source: Source) -> None:
        self.live = source if isinstance(source, Live) else None
        self.streams = [name for name, port in run.ports.items() if issubclass(port.kind, Reply)]
        steps = run.pipeline.graph.steps
        found = [
            operator
            for name, operator in run.operators.items()
            if isinstance(operator, Learner) and issubclass(steps[name].sources[0].kind, self.kind)
        ]
        if not (self.streams and found):
            raise WordbindError(f"the pipeline '{run.pipeline.name}' gives no replies to carry out; `tutor` does")
        if self.live and "marks" not in run.inputs:
            raise WordbindError("the robot would answer itself: put NotOwn after the pipeline's gates, as `tutor` does")
        self.step, self.signal = found[0].name, found[0].facts.source
        self.learner: Learner = found[0]

    def open(self, ports: Mapping[str, Port]) -> None:
        self.halt = threading.Event()
        self._worker = ThreadPoolExecutor(1, type(self).__name__)
        self._job: Future[None] | None = None

    def write(self, stream: str, item: Item) -> None:
        if not (isinstance(item, Reply) and item.lexicon == self.step and item.symbol is not None):
            return
        if self.live and self.live.stopping.is_set():
            return
        if self.live and (late := self.live.reached - item.decided) > STALE:
            self.tell(f"not answering with {self.step} {item.symbol}: the pipeline is {late:.1f} s behind")
        elif item.symbol in self.learner.entries() and self.learner.exemplars(item.symbol):
            self.answer(item.symbol)

    def advance(self, until: float) -> None:
        if self._job and self._job.done():
            job, self._job = self._job, None
            job.result()

    def close(self) -> None:
        self.halt.set()
        self._worker.shutdown()
        self.advance(0)

    def halted(self) -> bool:
        return self.halt.is_set() or bool(self.live and self.live.stopping.is_set())

    def begin(self, job: Callable[[], None]) -> bool:
        """Start a job, unless one is under way."""
        self.advance(0)
        if self._job:
            return False
        self._job = self._worker.submit(job)
        return True

    def mark(self, kind: str, detail: str) -> None:
        if self.live:
            self.live.mark(kind, detail)

    @contextmanager
    def marked(self, doing: str) -> Iterator[None]:
        """Record that the robot is "moving" or "speaking", so that it does not learn from itself."""
        self.mark("began", doing)
        try:
            yield
        finally:
            self.mark("ended", doing)

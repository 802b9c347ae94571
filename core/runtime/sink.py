"""Where a run's output goes."""

from wordbind.runtime.receiver import Receiver
from wordbind.runtime.run import Run
from wordbind.runtime.source import Source


class Sink(Receiver):
    """The base of every sink. It is told of the run, then opened, written to, advanced and closed."""

    def attach(self, run: Run, source: Source) -> None:
        """Called before `open`, for a sink that needs more than the streams, such as the model."""

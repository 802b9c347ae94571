"""Messages and progress bars. They go to standard error, which leaves standard output to results."""

import io
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr
from typing import TextIO

import click

PATIENCE = 0.7  # seconds of work before a bar appears


def say(text: str) -> None:
    click.echo(text, file=sys.stderr)


class Outlasting(io.StringIO):
    """Writes to a pipe until its reader, such as `head`, has gone, and to nowhere after that."""

    def __init__(self, pipe: TextIO) -> None:
        super().__init__()
        self.pipe = pipe

    def write(self, text: str) -> int:
        try:
            self.pipe.write(text)
            self.pipe.flush()
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.pipe.fileno())
        return len(text)


@contextmanager
def own_stderr() -> Iterator[None]:
    """Keep standard error for our messages. PortAudio's threads write there whenever a sound device fails."""
    from wordbind.backends.silence import silence

    if sys.stderr is not sys.__stderr__ or os.environ.get("WORDBIND_TRACEBACK"):
        yield
        return
    with os.fdopen(os.dup(2), "w", buffering=1, errors="backslashreplace") as ours, redirect_stderr(ours), silence:
        yield


@contextmanager
def progress_bar(title: str, wanted: bool = True) -> Iterator[Callable[[float], None]]:
    """Give a function to call with the share that is done. Only long work on a terminal draws a bar."""
    began = time.monotonic()
    draw: Callable[[float], None] | None = None

    def report(share: float) -> None:
        nonlocal draw
        if draw is None and wanted and sys.stderr.isatty() and time.monotonic() - began > PATIENCE:
            draw = _start_bar(title, stack)
        if draw:
            draw(share)

    with ExitStack() as stack:
        yield report


def _start_bar(title: str, stack: ExitStack) -> Callable[[float], None]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    bar = stack.enter_context(Progress(console=Console(stderr=True), transient=True, redirect_stdout=False))
    task = bar.add_task(escape(title), total=1)
    return lambda share: bar.update(task, completed=share)

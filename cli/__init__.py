"""The command line. Each command imports what it needs when it runs, so that `--help` answers at once."""

import atexit
import gc
import io
import logging
import os
import sys
from functools import cache
from typing import NoReturn

import click

from wordbind.cli.demo import demo
from wordbind.cli.devices import devices
from wordbind.cli.exporting import cut, export
from wordbind.cli.importing import import_
from wordbind.cli.info import info
from wordbind.cli.live import live, record
from wordbind.cli.perform import perform
from wordbind.cli.repair import repair
from wordbind.cli.replay import replay
from wordbind.cli.report import report
from wordbind.cli.studying import assemble, evaluate
from wordbind.cli.sweep import sweep
from wordbind.cli.terminal import say
from wordbind.cli.verify import verify
from wordbind.errors import WordbindError

COMMANDS = [demo, devices, import_, info, live, perform, record, replay, verify]
COMMANDS += [assemble, cut, evaluate, export, repair, report, sweep]


def _version(context: click.Context, _: object, wanted: bool) -> None:
    if wanted:
        from wordbind.version import version

        click.echo(f"wordbind, version {version()}")
        context.exit()


@click.group(commands=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--version", is_flag=True, is_eager=True, expose_value=False, callback=_version, help="Show the version.")
def wordbind() -> None:
    """A robot learns words, movements and what joins them, online and without labels.

    Start with `wordbind demo`. Set WORDBIND_TRACEBACK=1 to see where an error came from.
    """


def main(arguments: list[str] | None = None) -> None:
    _set_up()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a name that the console cannot show is no reason to stop
            stream.reconfigure(errors="backslashreplace")
    try:
        sys.exit(wordbind.main(arguments, "wordbind", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except click.Abort:
        _fail("interrupted", 130)
    except (WordbindError, OSError, MemoryError) as error:
        if os.environ.get("WORDBIND_TRACEBACK"):
            raise
        _fail(_reason(error), 1)


@cache
def _set_up() -> None:
    # No matrix here is large enough to share out, and idle BLAS threads spin on the core that reads the recording.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Arrow's own allocator starts by asking for huge pages, which can take as long to come as minutes do to replay.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    log = logging.getLogger("wordbind")
    log.setLevel(logging.INFO)
    log.addHandler(_Notes())
    # Imports make a few hundred thousand lasting objects. Searching those for garbage is a tenth of a short run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(f"{'note' if record.levelno < logging.WARNING else 'warning'}: {record.getMessage()}")


def _reason(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return f"there is not enough memory. {error}".strip() if isinstance(error, MemoryError) else str(error)


def _fail(message: str, status: int) -> NoReturn:
    click.echo(f"wordbind: {' '.join(message.splitlines())}", err=True)
    sys.exit(status)

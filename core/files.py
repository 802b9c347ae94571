"""Writing files so that a failure leaves what was there before."""

import errno
import filecmp
import glob
import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

from wordbind.errors import WordbindError
from wordbind.locks import SUFFIX, InUseError, reserved

StrPath = str | os.PathLike[str]
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """Give a hidden path beside `path` at which to make a file or a folder, and move that into place on success.

    It is on the disk by then, so whatever it was made from may be deleted.
    """
    with writing(path):
        draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
        try:
            yield draft
            for written in [*draft.rglob("*"), draft]:
                _sync(written)
            draft.replace(path)
            _sync(path.parent)
        except OSError as error:
            if error.errno not in NO_ROOM:
                raise
            raise OSError(error.errno, os.strerror(error.errno), str(path)) from error
        finally:
            _remove(draft)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Keep other processes from writing `path`, and clear away the drafts that killed ones left in its folder."""
    for lock in path.parent.glob(f".*{SUFFIX}"):
        target = path.parent / lock.name[1 : -len(SUFFIX)]
        with suppress(InUseError, OSError), reserved(target, patience=0) as first:
            if first:
                _clear_drafts(target)
    with reserved(path) as first:
        if first:
            _clear_drafts(path)
        yield


def keep_earlier(path: Path, draft: Path) -> Path | None:
    """Copy a file that a different draft is about to replace to `path.1`, `path.2`, ..., and say where it is."""
    if not has_content(path) or filecmp.cmp(path, draft, shallow=False):
        return None
    names = (path.with_name(f"{path.name}.{number}") for number in count(1))
    backup = next(name for name in names if not name.exists())
    with atomically(backup) as copy:
        shutil.copy2(path, copy)
    return backup


def has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def require_writable(path: Path) -> None:
    """For output that comes at the end of long work."""
    nearest = next(parent for parent in path.absolute().parents if parent.exists())
    if not nearest.is_dir():
        raise WordbindError(f"cannot write {path}: {nearest} is a file")
    if not os.access(nearest, os.W_OK):
        raise WordbindError(f"cannot write {path}: {nearest} is read-only")


def require_suffix(path: StrPath, suffix: str) -> Path:
    """For output that replaces what is there, so that a slip of the hand costs no file of another kind."""
    if Path(path).suffix.lower() != suffix or Path(path).is_dir():
        raise WordbindError(f"{path} must be a file whose name ends in {suffix}")
    require_writable(Path(path))
    return Path(path)


def file_name(text: str) -> str:
    """
    >>> file_name("3-../up high")
    '3-___up_high'
    """
    return re.sub(r"[^\w-]", "_", text)[:60]


def occupied(folder: Path) -> bool:
    """Whether making a new folder here would destroy something."""
    return any(each.suffix != SUFFIX for each in folder.iterdir()) if folder.is_dir() else folder.exists()


def _sync(path: Path) -> None:
    if path.is_file():
        with path.open("r+b") as file:
            os.fsync(file)
    elif os.name == "posix":  # Windows cannot sync a folder, nor can every network file system
        with suppress(OSError), ExitStack() as opened:
            opened.callback(os.close, folder := os.open(path, os.O_RDONLY))
            os.fsync(folder)


def _clear_drafts(path: Path) -> None:
    for draft in path.parent.glob(f".{glob.escape(path.name)}.{'[0-9a-f]' * 8}"):
        _remove(draft)


def _remove(draft: Path) -> None:
    if draft.is_dir():
        shutil.rmtree(draft)
    draft.unlink(missing_ok=True)

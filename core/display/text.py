"""Numbers, symbols and tables as a person would write them."""

from collections.abc import Sequence


def abridged(names: Sequence[str], separator: str = ", ") -> str:
    """
    >>> abridged("abc"), abridged("abcdefghijklm")
    ('a, b, c', 'a, b, c, ..., m (13 in all)')
    """
    if len(names) <= 12:
        return separator.join(names)
    return f"{separator.join([*names[:3], '...', names[-1]])} ({len(names):,} in all)"


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "entry"), counted(2, "entry"), counted(1200, "take")
    ('1 entry', '2 entries', '1,200 takes')
    """
    plural = noun[:-1] + "ies" if noun.endswith("ry") else noun + "s"
    return f"{count:,} {noun if count == 1 else plural}"


def called(symbol: object, name: str | None = None) -> str:
    """
    >>> called(3), called(3, "wave"), called(None)
    ('3', '3 "wave"', 'unknown')
    """
    return "unknown" if symbol is None else f'{symbol} "{name}"' if name else str(symbol)


def duration(seconds: float) -> str:
    """
    >>> duration(4.25), duration(125), duration(7260)
    ('4.2 s', '2 min 5 s', '2 h 1 min')
    """
    minutes, rest = divmod(round(seconds), 60)
    if minutes < 60:
        return f"{minutes} min {rest} s" if minutes else f"{seconds:.1f} s"
    return f"{minutes // 60} h {minutes % 60} min"


def aligned(table: list[list[str]], left: int = 1) -> str:
    """Columns of text, the first few flush left. A wide table stays whole, for a pager or a file."""
    from rich.cells import cell_len

    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]

    def padded(place: int, cell: str) -> str:
        room = " " * (widths[place] - cell_len(cell))
        return cell + room if place < left else room + cell

    return "\n".join("  ".join(padded(*each) for each in enumerate(row)).rstrip() for row in table)


def clock(seconds: float) -> str:
    """
    >>> clock(4.9), clock(125), clock(7265)
    ('0:04', '2:05', '2:01:05')
    """
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes}:{rest:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{rest:02}"

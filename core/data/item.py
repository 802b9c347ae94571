"""The base of everything that flows along an edge."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Self

from numpy import ndarray


@dataclass(frozen=True, kw_only=True, eq=False)
class Item:
    """A block or an event. Branches share items, so their arrays are read-only: change one with `but`."""

    def __post_init__(self) -> None:
        _protect(vars(self))

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        # Every item is copied several times, and dataclasses.replace takes ten times as long.
        fields = self.__dict__ | _protect(changes)
        if len(fields) > len(self.__dict__):
            raise TypeError(f"{type(self).__name__} has no field '{list(fields)[-1]}'")
        copy = object.__new__(type(self))
        object.__setattr__(copy, "__dict__", fields)
        return copy


def _protect(fields: dict[str, Any]) -> dict[str, Any]:
    for name, value in fields.items():
        if isinstance(value, ndarray) and value.flags.writeable:
            fields[name] = value.view()
            fields[name].setflags(write=False)
    return fields

"""What is known about a stream before any of it arrives."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any, Literal

Side = Literal["left", "right"]


@dataclass(frozen=True)
class Group:
    """Neighbouring columns that measure one thing, such as "position", "orientation", "gripper" or "joints"."""

    name: str
    columns: tuple[str, ...]
    units: str = ""


@dataclass(frozen=True)
class Facts:
    """Facts travel down a pipeline with their stream. Each step reads its input's and states its output's.

    Attributes:
        rate: Rows a second. Nominal where the rows carry their own times.
        columns: The name of each channel, joint, sensor or feature.
        units: Of the values: "deg", "m", or "" for pure numbers.
        depth: For sound that came as integers, their bits.
        side: Which arm.
        hardware: The iCub's hardware version, such as "2.5".
        urdf, tip: For another arm, its description, and the link that is its hand.
        joint_units: Those in which such an arm's joints were given, where they have since been converted.
        lag: Seconds by which a row, or the start of a segment, may become known late.
        alphabet: Set where features are symbols: they lie in 0 .. alphabet - 1.
        raw: The facts of the signal that these rows or segments were made from.
        origin: The step that gave out this stream's symbols.
        named: Whether those symbols are text, not integers.
        parts: For pairs and concepts, the facts of the streams that were joined.
        missing: For an input of a join that is absent from this run, the streams that it lacks.
        groups: The columns again, in their order, by what they measure.
        encoder: Where features come from a pretrained encoder, the hash of its weights.
        dimensions: How many independent features the columns are worth. With groups, the most that the first is
            worth; a lexicon then weighs the groups.
        kind: For an input, what it carries, if its name does not say: "sound", "joints", "hand", "touch" or "signal".
    """

    rate: float = 0.0
    columns: tuple[str, ...] = ()
    units: str = ""
    depth: int | None = None
    side: Side | None = None
    hardware: str | None = None
    lag: float = 0.0
    alphabet: int | None = None
    raw: Facts | None = None
    origin: str = ""
    named: bool = False
    parts: tuple[Facts, ...] = ()
    missing: str = ""
    groups: tuple[Group, ...] = ()
    kind: str = ""
    urdf: str = field(default="", repr=False)
    tip: str = ""
    joint_units: str = ""
    encoder: str = ""
    dimensions: float | None = None

    @property
    def source(self) -> Facts:
        """The facts of the raw signal: these very facts, if the stream was not made from another."""
        return self.raw or self

    def group(self, name: str) -> slice | None:
        """Where a group's columns are, or None if there is no such group.

        >>> Facts().grouped(POSITION, Group("gripper", ("gripper",))).group("gripper")
        slice(3, 4, None)
        """
        start = 0
        for group in self.groups:
            if group.name == name:
                return slice(start, start + len(group.columns))
            start += len(group.columns)
        return None

    def grouped(self, *groups: Group) -> Facts:
        """A copy whose columns are those of these groups."""
        return self.but(groups=groups, columns=tuple(column for group in groups for column in group.columns))

    def but(self, **changes: Any) -> Facts:
        """A copy with some facts changed. Other columns are no longer in the old groups."""
        if changes.get("columns", self.columns) != self.columns:
            changes = {"groups": (), "dimensions": None} | changes
        return replace(self, **changes)


POSITION = Group("position", ("x", "y", "z"), "m")
ORIENTATION = Group("orientation", ("qx", "qy", "qz", "qw"))
GRIPPER = Group("gripper", ("gripper",))
POSES = [(POSITION,), (POSITION, GRIPPER), (POSITION, ORIENTATION), (POSITION, ORIENTATION, GRIPPER)]
"""The columns that a hand may have, without any joints."""


def numbered(stem: str, count: int) -> tuple[str, ...]:
    """Column names: `numbered("c", 2)` is `("c0", "c1")`."""
    return tuple(f"{stem}{index}" for index in range(count))

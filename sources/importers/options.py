"""What the user says about a file."""

from dataclasses import dataclass, field
from pathlib import Path

from wordbind.data.facts import Side
from wordbind.sources.units import Units


@dataclass(frozen=True)
class Options:
    """`Files` describes each. The topic is also a data set's feature."""

    units: Units = field(default_factory=Units)
    side: Side | None = None
    hardware: str | None = None
    urdf: Path | None = None
    tip: str | None = None
    topic: str | None = None
    audio_rate: int | None = None
    audio_channels: int | None = None

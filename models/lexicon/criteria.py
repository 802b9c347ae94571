"""The constants of the test that tells one thing from two."""

import math
from collections import namedtuple
from dataclasses import dataclass, fields
from typing import Annotated, cast

from msgspec import Meta

Margin = Annotated[float, Meta(ge=-2, le=2)]
Distance = Annotated[float, Meta(ge=-9, le=0)]
Size = Annotated[float, Meta(gt=0, le=1000)]

ACROSS_VOICES = (
    1.95  # `enough` for an encoder's features, at which about one of a stranger's untaught words in 14 passes
)


@dataclass(kw_only=True, eq=False, repr=False)
class Criteria:
    """Margins are in units of the contrast: by how much takes of one thing are closer than the background.

    Attributes:
        tolerance: How far apart two large groups of one thing may lie.
        doubt: The same again for a single take, which may just be a poor one.
        habit: More for each factor e in the takes to a group: the more a tutor repeats, the less is new.
        choice: Less for each factor e in the groups that there are to resemble by chance.
        trust: In place of those two, where "not known" is an answer.
        novice: More again for an entry of two takes, which hardly shows how its takes vary. It soon falls off.
        enough: A take that is closer to an entry than its background by this distance is recognised, however steady
            the tutor was. 0 is never, except with an encoder, whose features carry over to other voices.
        meaning: For takes that always, or never, came with the same symbol of another stream.
        popularity: Between two groups that both fit, for each factor e in size.
        reluctance: What a merge must clear, so that a close case does not go back and forth.
        rival: The nearest other group's share in the background: in a crowded place, a match must be closer.
        sibling: A group nearer than this distance may be the same thing, and counts as no nearer.
        background, contrast, scatter: First guesses. The scatter is that of the distances within groups.
        background_weight, contrast_weight, scatter_weight: The number of observations that each guess is worth.
    """

    tolerance: Margin = 0.23
    doubt: Margin = 0.18
    habit: Margin = 0.21
    choice: Margin = 0.05
    trust: Margin = 0.06
    novice: Margin = 0.05
    enough: Annotated[float, Meta(ge=0)] = 0.0
    meaning: Margin = 0.2
    popularity: Margin = 0.035
    reluctance: Annotated[float, Meta(ge=0, le=2)] = 0.04
    rival: Annotated[float, Meta(ge=0, le=1)] = 0.3
    sibling: Distance = -3.0
    background: Distance = -1.9
    contrast: Size = 4.4
    scatter: Size = 0.9
    background_weight: Size = 4.0
    contrast_weight: Size = 2.5
    scatter_weight: Size = 8.0

    def packed(self, across_voices: bool = False) -> "Criteria":
        """As a tuple with the same attributes, which a kernel can take."""
        values = {each.name: getattr(self, each.name) for each in fields(Criteria)}
        values["enough"] = self.enough or (ACROSS_VOICES if across_voices else math.inf)
        return cast(Criteria, Packed(*map(float, values.values())))


Packed = namedtuple("Packed", [each.name for each in fields(Criteria)])  # type: ignore[misc]

"""The shape of a movement, as a lexicon compares it best."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from wordbind.data.events import Movement
from wordbind.data.facts import POSITION, Facts, Group, numbered
from wordbind.dsl.operator import Operator
from wordbind.errors import WordbindError
from wordbind.models.arrays import Floats
from wordbind.models.motion.approach import approach
from wordbind.models.motion.pose import Part
from wordbind.models.motion.strokes import Style, standardised, strokes
from wordbind.models.signal.filters import centred, gaussian
from wordbind.operators.motion.parts import coordinates, parts_of

SMOOTHING = 0.04  # seconds
DIMENSIONS = 9.0  # the independent features that a frame is worth to a lexicon, however many its columns
STYLES = {1: Style(heading=1.5, creep=0.0, haste=0.25, outset=0.0), 2: Style()}


class PathFeatures(Operator[Movement, Movement]):
    """Replace a movement's features by 32 frames of the pose and its direction of change, without pauses or approach.

    What looks like an approach may be the gesture's own first stroke, so the less likely reading is the `alternative`.

    Args:
        any_position: The same shape counts as the same movement wherever it is made,
        any_scale: however large it is,
        any_rotation: and whichever way it is turned. That leaves the hand's orientation out.
        whole_pose: Use the orientation and the gripper, where there are any.
        version: 1 is the features of models in format 1, which are of the position alone and include the approach.
    """

    any_position: bool = False
    any_scale: bool = False
    any_rotation: bool = False
    whole_pose: bool = True
    version: Literal[1, 2] = 2

    shapes_features = True

    def open(self) -> Facts:
        source = self.facts.source
        self.taps = gaussian(max(0.5, SMOOTHING * source.rate), derivative=1)
        parts = parts_of(source, self.whole_pose and self.version > 1)
        self.parts = [part for part in parts if not (self.any_rotation and part.name == "orientation")]
        if self.any_rotation and parts[0].name == "joints":
            raise WordbindError("any_rotation needs the hand's position, and this arm has only joints")
        facts = self.facts.but(rate=0.0).grouped(*map(self._group, self.parts))
        self.widths = np.array([len(group.columns) // 2 for group in facts.groups])
        self.edges = np.append(0, self.widths.cumsum())
        return facts.but(dimensions=DIMENSIONS if self.version > 1 else None)

    def process(self, movement: Movement) -> Iterator[Movement]:
        paths, factors = zip(*(coordinates(movement.raw, part) for part in self.parts), strict=True)
        path, shares = np.concatenate(paths, axis=1), np.array(factors)
        velocity, first, likely = centred(path, self.taps), 0, False
        if self.version > 1:
            first, likely = approach(path, velocity, shares.repeat(self.widths), self.facts.source.rate)
        whole = self._frames(path, velocity, shares)
        trimmed = self._frames(path[first:], velocity[first:], shares) if first else None
        features, alternative = (trimmed, whole) if likely else (whole, trimmed)
        yield movement.but(features=features, alternative=alternative)

    def _frames(self, path: Floats, velocity: Floats, shares: Floats) -> Floats:
        frames = strokes(path, velocity, self.edges, shares, STYLES[self.version])
        if any(ignored := (self.any_position, self.any_scale, self.any_rotation)):
            frames[:, : 2 * self.edges[1]] = standardised(frames[:, : 2 * self.edges[1]], *ignored)
        return frames

    def _group(self, part: Part) -> Group:
        fixed = {"position": POSITION.columns, "orientation": numbered("axis", 6)}
        names = fixed.get(part.name) or self.facts.source.columns[part.columns]
        return Group(part.name, (*names, *(f"d{name}" for name in names)))

"""The shape of a movement, as a lexicon compares it best."""

from collections.abc import Iterator

from wordbind.data.events import Movement
from wordbind.data.facts import Facts
from wordbind.dsl.operator import Operator
from wordbind.errors import WordbindError
from wordbind.models.motion.strokes import standardised, strokes
from wordbind.models.signal.filters import gaussian
from wordbind.operators.motion.parts import parts_of

SMOOTHING = 0.04  # seconds


class PathFeatures(Operator[Movement, Movement]):
    """Replace a movement's features by 32 frames of the palm's position and direction of travel, without its pauses.

    Args:
        any_position: The same shape counts as the same movement wherever it is made,
        any_scale: however large it is,
        any_rotation: and whichever way it is turned.
    """

    any_position: bool = False
    any_scale: bool = False
    any_rotation: bool = False

    shapes_features = True

    def open(self) -> Facts:
        self.taps = gaussian(max(0.5, SMOOTHING * self.facts.source.rate), derivative=1)
        self.path = parts_of(self.facts.source)[0]
        if self.any_rotation and self.path.name == "joints":
            raise WordbindError("any_rotation needs the hand's position, and this arm has only joints")
        names = self.facts.source.columns[self.path.columns] if self.path.name == "joints" else ("x", "y", "z")
        return self.facts.but(rate=0.0, columns=(*names, *(f"d{name}" for name in names)))

    def process(self, movement: Movement) -> Iterator[Movement]:
        frames = strokes(movement.raw[:, self.path.columns], self.taps)
        ignored = (self.any_position, self.any_scale, self.any_rotation)
        yield movement.but(features=standardised(frames, *ignored) if any(ignored) else frames)

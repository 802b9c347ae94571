"""What is asked of an arm's geometry."""

from typing import Protocol

from numpy.typing import ArrayLike

from wordbind.models.arrays import Floats


class Kinematics(Protocol):
    def palm(self, joints: ArrayLike) -> Floats:
        """The palm's position `(n, 3)` in metres, for joints `(n, joints)`."""

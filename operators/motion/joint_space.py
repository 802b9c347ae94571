"""An arm with no kinematics."""

from collections.abc import Iterator

import numpy as np

from wordbind.data.blocks import Hand, Joints
from wordbind.data.facts import Facts, Group
from wordbind.dsl.operator import Operator, running
from wordbind.models.robots.wrapping import Unwrapper

DEGREES = {"deg": 1.0, "rad": 180 / np.pi}


class JointSpace(Operator[Joints, Hand]):
    """Let the joints stand for the hand's path, in any number and unit. The steps that follow then compare joints."""

    unwrapper: Unwrapper = running(Unwrapper)

    def open(self) -> Facts:
        return self.facts.grouped(*self.facts.groups or [Group("joints", self.facts.columns, self.facts.units)])

    def process(self, joints: Joints) -> Iterator[Hand]:
        values = joints.values
        if degrees := DEGREES.get(self.facts.units):
            limits = np.tile([-np.inf, np.inf], (values.shape[1], 1))
            values = self.unwrapper.unwrap(values * degrees, limits, True) / degrees
        yield Hand(times=joints.times, values=values, until=joints.until)

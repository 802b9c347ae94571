"""The iCub's joint angles as the position of its palm."""

from collections.abc import Iterator

import numpy as np

from wordbind.arms import scale
from wordbind.data.blocks import Hand, Joints
from wordbind.data.facts import POSITION, Facts, Group, Side
from wordbind.dsl.join import Join
from wordbind.dsl.operator import running
from wordbind.errors import WordbindError
from wordbind.models.arrays import Floats
from wordbind.models.kinematics import Arm
from wordbind.models.robots.icub import JOINTS, TORSO


class ICubKinematics(Join[Joints, Joints, Hand]):
    """Forward kinematics: `joints | ICubKinematics()`, or `(joints, torso) | ICubKinematics()`.

    Without a torso stream the torso is upright. The angles ride along, after x, y and z.

    Args:
        side, hardware: Which arm, of which version. None takes them from the stream, and a contradiction is an error.
    """

    side: Side | None = None
    hardware: str | None = None

    arm_rows: Joints | None = running(lambda: None)
    torso_rows: Joints | None = running(lambda: None)

    def objection(self, facts: Facts) -> str | None:
        if facts.hardware or self.hardware or self.side:
            return None
        return "nothing says that the joints are an iCub's; if they are, import them with --hardware and --side"

    def open(self) -> Facts:
        facts, torso = self.facts, self.second_facts
        for fact in ("side", "hardware"):
            wanted, found = getattr(self, fact), getattr(facts, fact)
            if wanted and found and wanted != found:
                raise WordbindError(f"its {fact} is set to {wanted}, but the joints' is {found}")
        if len(facts.columns) < len(JOINTS) or (torso and len(torso.columns) != len(TORSO)):
            raise WordbindError("it takes at least 7 arm joints, and 3 of the torso")
        side, hardware = self.side or facts.side or "right", self.hardware or facts.hardware or "2"
        try:
            self.arm = Arm(side, hardware)
        except ValueError as error:
            raise WordbindError(str(error)) from error
        self.scale, self.middle = scale(self.arm, facts.units), self.arm.limits.mean(axis=1)
        groups = [POSITION, Group("joints", JOINTS, "deg"), *([Group("torso", TORSO, "deg")] if torso else [])]
        return facts.but(units="m", side=side, hardware=hardware).grouped(*groups)

    def process(self, joints: Joints) -> Iterator[Hand]:
        if self.second_facts is None:
            yield self._hand(joints)
        else:
            self.arm_rows = Joints.join([self.arm_rows, joints]) if self.arm_rows else joints
            yield from self._with_torso()

    def process_second(self, torso: Joints) -> Iterator[Hand]:
        valid = np.isfinite(torso.values).all(axis=1)
        # Until its first reading the torso is missing, not upright: that reading would look like a jerk.
        earlier = self.torso_rows or Joints(times=np.array([-np.inf]), values=np.full((1, len(TORSO)), np.nan))
        self.torso_rows = Joints.join([earlier, torso.but(times=torso.times[valid], values=torso.values[valid])])
        return self._with_torso()

    def _with_torso(self) -> Iterator[Hand]:
        """Each reading of the arm takes the torso's latest, once both streams have got that far."""
        if self.arm_rows and (torso := self.torso_rows):
            ready, self.arm_rows = self.arm_rows.split(min(self.arm_rows.until, torso.until))
            latest = np.searchsorted(torso.times, ready.times, side="right") - 1
            needed = np.searchsorted(torso.times, ready.until) - 1
            self.torso_rows = torso.but(times=torso.times[needed:], values=torso.values[needed:])
            yield self._hand(ready, torso.values[latest])

    def _hand(self, joints: Joints, *torso: Floats) -> Hand:
        # An angle that wraps at 360 must be whole again before anything interpolates it.
        angles = joints.values[:, : len(JOINTS)] * self.scale
        angles -= 360 * np.round((angles - self.middle) / 360)
        return Hand(
            times=joints.times, values=np.hstack([self.arm.palm(angles, *torso), angles, *torso]), until=joints.until
        )

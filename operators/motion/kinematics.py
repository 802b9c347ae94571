"""An arm's joints as the pose of its hand."""

from collections.abc import Iterator

import numpy as np

from wordbind.arms import JOINT, described, kinematics_of, scale
from wordbind.data.blocks import Hand, Joints
from wordbind.data.facts import GRIPPER, ORIENTATION, POSITION, Facts, Group, Side
from wordbind.dsl.join import Join
from wordbind.dsl.operator import Operator, running
from wordbind.errors import WordbindError
from wordbind.models.arrays import Floats
from wordbind.models.kinematics import Arm
from wordbind.models.robots.chain import Chain
from wordbind.models.robots.icub import ARM_PORT, JOINTS, TORSO
from wordbind.models.robots.kinematics import Kinematics
from wordbind.models.robots.wrapping import Unwrapper


class _Posing:
    """Makes a hand's rows: its position, the joints, any torso, its orientation, and any gripper's closure."""

    def __init__(self, arm: Kinematics, chain: Chain, columns: list[int], units: str) -> None:
        self.arm, self.chain, self.columns = arm, chain, columns
        self.scale, self.limits, self.hinges = scale(arm, units), arm.limits, ~arm.sliders

    def facts(self, joints: Facts, *torso: Group) -> Facts:
        taken = POSITION.columns + ORIENTATION.columns + GRIPPER.columns
        names = tuple(name + JOINT * (name in taken) for name in self.arm.joints)
        groups = [POSITION, Group("joints", names, "deg"), *torso, ORIENTATION, *[GRIPPER] * bool(self.arm.fingers)]
        return joints.but(units="m", joint_units=joints.units, kind="").grouped(*groups)

    def hand(self, joints: Joints, unwrapper: Unwrapper, *torso: Floats) -> Hand:
        values = unwrapper.unwrap(joints.values.take(self.columns, axis=1) * self.scale, self.limits, self.hinges)
        position, orientation = np.split(self.chain.pose(np.hstack([values, *torso])), [len(POSITION.columns)], axis=1)
        rows = np.hstack([position, values, *torso, orientation, self.arm.closure(values)])
        return Hand(times=joints.times, values=rows, until=joints.until)


class URDFKinematics(Operator[Joints, Hand]):
    """Forward kinematics of joints that came with a URDF. They ride along after x, y and z, in degrees or mm."""

    unwrapper: Unwrapper = running(Unwrapper)

    def objection(self, facts: Facts) -> str | None:
        return None if facts.urdf else "the joints have no URDF; import them with --urdf"

    def open(self) -> Facts:
        facts = described(self.facts, self.facts.urdf, self.facts.tip)
        arm = kinematics_of(facts)
        assert arm and arm.chain
        self.posing = _Posing(arm, arm.chain, [facts.columns.index(name) for name in arm.joints], facts.units)
        return self.posing.facts(facts)

    def process(self, joints: Joints) -> Iterator[Hand]:
        yield self.posing.hand(joints, self.unwrapper)


class ICubKinematics(Join[Joints, Joints, Hand]):
    """Forward kinematics: `joints | ICubKinematics()`, or `(joints, torso) | ICubKinematics()`.

    Without a torso stream the torso is upright. The angles ride along, after x, y and z. Then come the palm's
    orientation and, if the fingers were measured, their closure.

    Args:
        side, hardware: Which arm, of which version. None takes them from the stream, and a contradiction is an error.
    """

    side: Side | None = None
    hardware: str | None = None

    unwrapper: Unwrapper = running(Unwrapper)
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
            arm = Arm(side, hardware, with_fingers=len(facts.columns) == len(ARM_PORT))
        except ValueError as error:
            raise WordbindError(str(error)) from error
        chain = arm.chain_with_torso if torso else arm.chain
        self.posing = _Posing(arm, chain, list(range(len(arm.joints))), facts.units)
        facts = facts.but(side=side, hardware=hardware, urdf="", tip="")
        return self.posing.facts(facts, *[Group("torso", TORSO, "deg")] * bool(torso))

    def process(self, joints: Joints) -> Iterator[Hand]:
        if self.second_facts is None:
            yield self.posing.hand(joints, self.unwrapper)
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
            yield self.posing.hand(ready, self.unwrapper, torso.values[latest])

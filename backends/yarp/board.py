"""A YARP control board. It checks nothing itself, and says yes to most things that it does not do.

Joints are asked about one by one: those calls are the same in YARP 3 and 4, and the ones for all joints are not.
"""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from wordbind.backends.arm import Reading
from wordbind.backends.yarp.network import local_name, network
from wordbind.errors import WordbindError
from wordbind.models.arrays import Floats

T = TypeVar("T")

POSITION, DIRECT = "pos", "posd"
POWERED = {POSITION, DIRECT, "torq", "vel", "mix"}
PATIENCE = 1.0  # seconds for the board to answer, or to enter a mode
ARM = range(7)  # the joints that move an iCub's palm


class Setting(NamedTuple):
    """How a joint is controlled. The impedance, if it has one, is a stiffness in Nm/deg and a damping in Nm s/deg."""

    mode: str
    compliant: bool
    impedance: tuple[float, float] | None


def prefix(port: str) -> str:
    return port.removesuffix("/state:o").removesuffix("/stateExt:o").rstrip("/")


class Board:
    """Joints are numbers, angles are degrees, and modes are YARP's four-letter words."""

    def __init__(self, name: str) -> None:
        self.name, self._yarp = prefix(name), network()
        options = self._yarp.Property()
        options.put("device", "remote_controlboard")
        options.put("remote", self.name)
        options.put("local", local_name("board"))
        options.put("carrier", "tcp")
        self._driver = driver = self._yarp.PolyDriver(options)
        if not driver.isValid():
            raise WordbindError(
                f"there is no control board at {self.name}, or YARP_DATA_DIRS does not lead to YARP's plugins"
            )
        self._encoders, self._direct = driver.viewIEncodersTimed(), driver.viewIPositionDirect()
        self._modes, self._interaction = driver.viewIControlMode(), driver.viewIInteractionMode()
        self._impedance = driver.viewIImpedanceControl()
        self.axes: list[str] = [driver.viewIAxisInfo().getAxisName(n) for n in range(driver.viewIEncoders().getAxes())]
        try:
            self._soon(lambda: self.reading(()), "gives no encoder reading")
        except WordbindError:
            self.close()
            raise

    def close(self) -> None:
        self._driver.close()

    def reading(self, joints: Sequence[int] = ARM) -> Reading | None:
        angles, stamps = self._yarp.DVector(len(self.axes)), self._yarp.DVector(len(self.axes))
        if not self._encoders.getEncodersTimed(angles, stamps):
            return None
        return Reading(np.array([angles[joint] for joint in joints]), stamps[0])

    def angles(self, joints: Sequence[int] = ARM) -> Floats:
        angles = self._soon(lambda: self.reading(joints), "gives no encoder reading").positions
        if not np.isfinite(angles).all():
            raise WordbindError(f"{self.name} gives no valid encoder reading")
        return angles

    def modes(self, joints: Sequence[int] = ARM) -> list[str]:
        self._soon(self.reading, "does not answer")  # the modes come with the readings
        return [self._mode(joint) for joint in joints]

    def compliant(self, joint: int) -> bool:
        return bool(self._interaction.getInteractionMode(joint) == _code("comp"))

    def settings(self, joints: Sequence[int]) -> dict[int, Setting]:
        return {
            joint: Setting(mode, self.compliant(joint), self._pair(self._impedance.getImpedance, joint))
            for joint, mode in zip(joints, self.modes(joints), strict=True)
        }

    def limits(self, joints: Sequence[int] = ARM) -> Floats:
        """The least and greatest angle of each joint, `(joints, 2)`."""
        view = self._driver.viewIControlLimits()
        ask = getattr(view, "getPosLimits", None) or view.getLimits  # YARP 4 renamed it
        limits = [self._pair(ask, joint) for joint in joints]
        for joint, pair in zip(joints, limits, strict=True):
            if not (pair and -360 <= pair[0] <= pair[1] <= 360):
                raise WordbindError(f"{self.name} gives no limits for {self.axes[joint]}")
        return np.array(limits)

    def command(self, angles: Floats, joints: Sequence[int] = ARM) -> None:
        """Set the targets of joints that are in position-direct mode."""
        self._direct.setPositions(len(joints), self._yarp.IVector(joints), self._yarp.DVector(angles.tolist()))

    def set_modes(self, wanted: Mapping[int, str]) -> None:
        """Change modes without a jump, and wait until the board confirms it. A joint without power is left alone."""
        powered = [joint for joint, mode in zip(wanted, self.modes([*wanted]), strict=True) if mode in POWERED]
        # In direct mode a joint goes straight to its last target, however old.
        self._aim_at_themselves([joint for joint in powered if wanted[joint] == DIRECT])
        for joint in powered:
            self._modes.setControlMode(joint, _code(wanted[joint]))
        self._soon(lambda: all(self._mode(j) == wanted[j] for j in powered), "did not change its control modes")

    def apply(self, wanted: Mapping[int, Setting]) -> None:
        """Change settings in an order in which nothing jumps or drops."""
        now = self.settings([*wanted])
        changing = [joint for joint in wanted if wanted[joint] != now[joint]]
        # A compliant joint may be far from its target, and would snap back to it as it stiffens.
        soft = [joint for joint in changing if now[joint].compliant]
        self.set_modes(dict.fromkeys(soft, DIRECT))
        self._set_interaction(soft, compliant=False)
        self.set_modes({joint: wanted[joint].mode for joint in changing})
        for joint in changing:
            impedance = wanted[joint].impedance
            if impedance and impedance != now[joint].impedance and not self._impedance.setImpedance(joint, *impedance):
                raise WordbindError(f"{self.name}'s {self.axes[joint]} does not take the stiffness that was asked for")
        self._set_interaction([joint for joint in changing if wanted[joint].compliant], compliant=True)

    def _set_interaction(self, joints: list[int], compliant: bool) -> None:
        for joint in joints:
            self._interaction.setInteractionMode(joint, _code("comp" if compliant else "stif"))
        self._soon(
            lambda: all(self.compliant(joint) == compliant or self._mode(joint) not in POWERED for joint in joints),
            f"did not become {'compliant' if compliant else 'stiff'}",
        )

    def _aim_at_themselves(self, joints: list[int]) -> None:
        if not joints:
            return
        angles, target = self.angles(joints), self._yarp.DVector(1)
        self.command(angles, joints)
        # Targets and modes travel separately, so wait for the targets. Firmware that takes none outside direct mode
        # never confirms them, and is not waited for long.
        deadline = time.monotonic() + 0.1
        for joint, angle in zip(joints, angles, strict=True):
            while time.monotonic() < deadline:
                if self._direct.getRefPosition(joint, target) and target[0] == angle:
                    break

    def _mode(self, joint: int) -> str:
        code: int = self._modes.getControlMode(joint)
        return code.to_bytes(4, "little").rstrip(b"\0").decode() if code > 0 else "unknown"

    def _pair(self, ask: Callable[..., object], joint: int) -> tuple[float, float] | None:
        first, second = self._yarp.DVector(1), self._yarp.DVector(1)
        return (first[0], second[0]) if ask(joint, first, second) else None

    def _soon(self, attempt: Callable[[], T | None], fault: str) -> T:
        deadline = time.monotonic() + PATIENCE
        while not (result := attempt()):
            if time.monotonic() > deadline:
                raise WordbindError(f"{self.name} {fault}")
            time.sleep(0.005)
        return result


def _code(word: str) -> int:
    return int.from_bytes(word.encode(), "little")

"""An iCub arm's control board. It checks nothing itself, and says yes to most things that it does not do."""

import time
from collections.abc import Callable, Mapping
from typing import TypeVar

import numpy as np

from wordbind.backends.yarp.network import local_name, network
from wordbind.errors import WordbindError
from wordbind.models.arrays import Floats
from wordbind.models.robots.icub import JOINTS

T = TypeVar("T")

POSITION, DIRECT, TORQUE = "pos", "posd", "torq"
POWERED = {POSITION, DIRECT, TORQUE, "vel", "mix"}
PATIENCE = 1.0  # seconds for the board to answer, or to enter a mode


class Board:
    """The seven joints that move the palm. Angles are degrees, and modes are YARP's four-letter words."""

    def __init__(self, name: str) -> None:
        self.name, self._yarp = name.removesuffix("/state:o").removesuffix("/stateExt:o").rstrip("/"), network()
        options = self._yarp.Property()
        settings = {
            "device": "remote_controlboard",
            "remote": self.name,
            "local": local_name("board"),
            "carrier": "tcp",
        }
        for key, value in settings.items():
            options.put(key, value)
        self._driver = self._yarp.PolyDriver(options)
        if not self._driver.isValid():
            raise WordbindError(
                f"there is no control board at {self.name}, or YARP_DATA_DIRS does not lead to YARP's plugins"
            )
        self._encoders, self._modes = self._driver.viewIEncodersTimed(), self._driver.viewIControlMode()
        self._direct, self._axes = self._driver.viewIPositionDirect(), self._driver.viewIEncoders().getAxes()

    def close(self) -> None:
        self._driver.close()

    def reading(self) -> tuple[Floats, float] | None:
        """The angles and their stamp, unless the board has none that are recent and finite."""
        angles, stamps = self._yarp.DVector(self._axes), self._yarp.DVector(self._axes)
        if self._encoders.getEncodersTimed(angles, stamps):
            found = np.array(angles[: len(JOINTS)])
            if len(found) == len(JOINTS) and np.isfinite(found).all():
                return found, stamps[0]
        return None

    def angles(self) -> Floats:
        return self._soon(self.reading, "gives no valid encoder reading")[0]

    def modes(self) -> list[str]:
        return self._soon(self._read_modes, "does not report its control modes")

    def limits(self) -> Floats:
        """The least and greatest angle of each joint, `(7, 2)`."""
        view, limits = self._driver.viewIControlLimits(), []
        ask = getattr(view, "getPosLimits", None) or view.getLimits  # YARP 4 renamed it
        for joint, name in enumerate(JOINTS):
            low, high = self._yarp.DVector(1), self._yarp.DVector(1)
            if not (ask(joint, low, high) and -360 <= low[0] <= high[0] <= 360):
                raise WordbindError(f"{self.name} gives no limits for {name}")
            limits.append((low[0], high[0]))
        return np.array(limits)

    def command(self, angles: Floats) -> None:
        """Set the targets of joints that are in position-direct mode."""
        joints = self._yarp.IVector(range(len(JOINTS)))
        self._direct.setPositions(len(JOINTS), joints, self._yarp.DVector(angles.tolist()))

    def require_power(self) -> list[str]:
        """The modes, provided that no joint is idle, faulted or being calibrated."""
        modes = self.modes()
        for joint, mode in zip(JOINTS, modes, strict=True):
            if mode not in POWERED:
                raise WordbindError(f"{self.name}'s {joint} is in mode '{mode}'; put it right in yarpmotorgui first")
        return modes

    def set_modes(self, wanted: Mapping[int, str]) -> None:
        """Change modes without a jump, and wait until the board confirms it. A joint without power is left alone."""
        modes = self.modes()
        wanted = {joint: mode for joint, mode in wanted.items() if modes[joint] in POWERED}
        # In direct mode a joint goes straight to its last target, however old.
        self._aim_at_themselves([joint for joint, mode in wanted.items() if mode == DIRECT])
        for joint, mode in wanted.items():
            if mode == TORQUE:
                self._driver.viewITorqueControl().setRefTorque(joint, 0.0)
            self._modes.setControlMode(joint, int.from_bytes(mode.encode(), "little"))
        self._soon(
            lambda: (found := self._read_modes()) and all(found[joint] == mode for joint, mode in wanted.items()),
            "did not enter the control mode that was asked for",
        )

    def restore_modes(self, before: Mapping[int, str], ours: str) -> None:
        """Put back the joints that are still in the mode that we gave them."""
        modes = self.modes()
        self.set_modes({joint: mode for joint, mode in before.items() if modes[joint] == ours != mode})

    def _aim_at_themselves(self, joints: list[int]) -> None:
        if not joints:
            return
        angles, target = self.angles(), self._yarp.DVector(1)
        self._direct.setPositions(len(joints), self._yarp.IVector(joints), self._yarp.DVector(angles[joints].tolist()))
        # Targets and modes travel separately, so wait for the targets. Firmware that takes none outside direct mode
        # never confirms them, and is not waited for long.
        deadline = time.monotonic() + 0.1
        for joint in joints:
            while time.monotonic() < deadline:
                if self._direct.getRefPosition(joint, target) and target[0] == angles[joint]:
                    break

    def _read_modes(self) -> list[str] | None:
        codes = self._yarp.IVector(self._axes)
        if not self._modes.getControlModes(codes):
            return None
        return [code.to_bytes(4, "little").rstrip(b"\0").decode() for code in codes[: len(JOINTS)]]

    def _soon(self, attempt: Callable[[], T | None], fault: str) -> T:
        deadline = time.monotonic() + PATIENCE
        while not (result := attempt()):
            if time.monotonic() > deadline:
                raise WordbindError(f"{self.name} {fault}")
            time.sleep(0.005)
        return result

"""The robot doing what it is told."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from functools import partial

from wordbind.arms import demonstrations
from wordbind.backends.yarp.board import Board
from wordbind.data.events import Movement
from wordbind.data.port import Port
from wordbind.errors import WordbindError
from wordbind.live.session import LOG
from wordbind.models.arrays import Floats
from wordbind.models.kinematics import Arm
from wordbind.models.motion.generation import RATE, UnsafeError, generate
from wordbind.models.motion.trajectory import Trajectory
from wordbind.models.planning import Caps, Plan, plan, warm_up
from wordbind.sinks.answering import Answering
from wordbind.sinks.arm.guard import Driver
from wordbind.sources.devices.keyboard import keys
from wordbind.sources.streams import side_of


class Perform(Answering):
    """Answer a word that was said alone with its action. Without `move`, only tell what would be done.

    Args:
        arm: The iCub arm's port prefix.
        move: Whether to command it.
        grace: Seconds for which the arm must be still first, since a tutor often speaks just before guiding it.
        caps: On every joint's speed and acceleration.
        tell: Is told what is done, refused or stopped.
    """

    kind = Movement

    def __init__(
        self,
        arm: str | None = None,
        move: bool = False,
        grace: float = 1.0,
        caps: Caps | None = None,
        tell: Callable[[str], object] = LOG.warning,
    ) -> None:
        if move and not arm:
            raise WordbindError("to move, name the arm: --arm /icub/right_arm")
        self.arm, self.move, self.grace, self.caps, self.tell = arm, move, grace, caps or Caps(), tell
        if arm:  # compile the planner now, not while the tutor waits
            warm_up()

    def open(self, ports: Mapping[str, Port]) -> None:
        self._held = ExitStack()
        self.geometry = Arm(self.signal.side or "right", self.signal.hardware) if self.signal.hardware else None
        if self.move and self.arm:
            if self.geometry is None:
                raise WordbindError("the arm moves only as its joints were shown to; the hand's path is not enough")
            if side_of(self.arm) not in (None, self.geometry.side):
                raise WordbindError(f"the actions are a {self.geometry.side} arm's, and {self.arm} is the other")
            with closing(Board(self.arm)) as board:
                board.limits()
            self._typed = self._held.enter_context(keys())
        super().open(ports)

    def answer(self, symbol: int | str) -> None:
        name, shown = f"{self.step} {symbol}", demonstrations(self.learner.signals(symbol), self.signal)
        if self.geometry is None:
            self.tell(f"would perform {name}, for {len(generate(shown, self.signal.rate)) / RATE:.1f} s")
            return
        signals = [signal for other in self.learner.entries() for signal in self.learner.signals(other)]
        others = demonstrations(signals, self.signal)
        planner = partial(self._plan, shown, others)
        if not self.move:
            self._attempt(name, lambda: self.tell(f"would perform {name}, for {planner().seconds:.1f} s (see --move)"))
        elif not self.begin(lambda: self._attempt(name, lambda: self._perform(name, planner))):
            self.tell(f"not performing {name}: one movement at a time")

    def close(self) -> None:
        with self._held:
            super().close()

    def _plan(
        self,
        shown: list[Trajectory],
        others: list[Trajectory],
        start: Floats | None = None,
        limits: Floats | None = None,
    ) -> Plan:
        assert self.geometry
        return plan(self.geometry, shown, self.signal.rate, others=others, start=start, limits=limits, caps=self.caps)

    def _attempt(self, name: str, action: Callable[[], object]) -> None:
        try:
            action()
        except (UnsafeError, WordbindError) as error:
            self.tell(f"not performing {name}: {error}")

    def _perform(self, name: str, planner: Callable[[Floats, Floats], Plan]) -> None:
        assert self.arm
        self._typed()  # whatever was typed earlier was not meant for this movement
        with closing(Board(self.arm)) as board:
            driver = Driver(board, self.caps, self._objection)
            planned = planner(driver.wait_until_still(self.grace), board.limits())
            self.tell(f"performing {name}, for {planned.seconds:.1f} s; any key stops it")
            with self.marked("moving"):
                driver.follow(planned.angles)

    def _objection(self) -> str | None:
        if self._typed():
            self.mark("key", "stop")
            return "a key was pressed"
        return "the session is ending" if self.halted() else None

"""The robot doing what it is told."""

import threading
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial

from wordbind.arms import demonstrations, kinematics_of
from wordbind.backends.arm import ArmBackend
from wordbind.data.events import Movement, Pair, Reply, Token
from wordbind.data.item import Item
from wordbind.data.port import Port
from wordbind.errors import WordbindError
from wordbind.live.session import LOG
from wordbind.models.motion.generation import RATE, UnsafeError, generate
from wordbind.models.planning import Caps, Plan, plan, warm_up
from wordbind.runtime.run import Run
from wordbind.runtime.source import Source
from wordbind.sinks.answering import Answering
from wordbind.sinks.arm.guard import Guard
from wordbind.sinks.arm.lease import lease
from wordbind.sinks.arm.stops import Stops


class Perform(Answering):
    """Answer a word that was said alone with its action. Without `move`, only tell what would be done.

    Args:
        arm: An iCub arm's port prefix, or another arm's backend.
        move: Whether to command it.
        grace: Seconds for which the arm must be still first, since a tutor often speaks just before guiding it.
        caps: On every joint's speed and acceleration.
        tell: Is told what is done, refused or stopped.
        stop: Where there is no terminal whose keys could stop the arm, an event that a button of your own sets.
    """

    kind = Movement

    def __init__(
        self,
        arm: str | ArmBackend | None = None,
        move: bool = False,
        grace: float = 1.0,
        caps: Caps | None = None,
        tell: Callable[[str], object] = LOG.warning,
        stop: threading.Event | None = None,
    ) -> None:
        if move and not arm:
            raise WordbindError("to move, name the arm: --arm /icub/right_arm")
        self.arm, self.move, self.grace, self.caps = arm, move, grace, caps or Caps()
        self.tell, self.stop = tell, stop
        if arm:
            warm_up()

    def attach(self, run: Run, source: Source) -> None:
        super().attach(run, source)
        self.kinematics, self._recent = kinematics_of(self.signal), deque[Token](maxlen=64)
        self.streams = [name for name, port in run.ports.items() if issubclass(port.kind, Pair | Reply)]
        if self.move and self.arm:
            self._lease, self._stops = lease(run, self.arm), Stops(self.live, self.stop)
            self._lease.on_suspend.append(self._stops.press)

    def open(self, ports: Mapping[str, Port]) -> None:
        with ExitStack() as stack:
            if self.move:
                stack.enter_context(self._stops.working())
                stack.enter_context(self._lease.held())
                self._require_same_arm(self._lease.arm)
            super().open(ports)
            self._held = stack.pop_all()

    def write(self, stream: str, item: Item) -> None:
        if isinstance(item, Pair):
            self._recent.extend(filter(None, item.tokens))
        elif isinstance(item, Reply):  # it spans its word, which may be a part of a sentence
            words = (token for token in self._recent if (token.start, token.end) == (item.start, item.end))
            self._asked = next(words, item).extent
        super().write(stream, item)

    def answer(self, symbol: int | str) -> None:
        name, shown = f"{self.step} {symbol}", demonstrations(self.learner.signals(symbol), self.signal)
        if self.kinematics is None:
            self.tell(f"would perform {name}, for {len(generate(shown, self.signal.rate)) / RATE:.1f} s")
            return
        signals = [signal for other in self.learner.entries() for signal in self.learner.signals(other)]
        others = demonstrations(signals, self.signal)
        planner = partial(plan, self.kinematics, shown, self.signal.rate, others=others, caps=self.caps)
        if self.move:
            if not self.begin(partial(self._perform, name, planner, self._stops.since(*self._asked))):
                self.tell(f"not performing {name}: one movement at a time")
            return
        try:
            self.tell(f"would perform {name}, for {planner().seconds:.1f} s (see --move)")
        except UnsafeError as error:
            self.tell(f"not performing {name}: {error}")

    def advance(self, until: float) -> None:
        if self.move:
            self._lease.explain(self.tell)
        super().advance(until)

    def close(self) -> None:
        with self._held:
            super().close()

    def _require_same_arm(self, arm: ArmBackend) -> None:
        side, hardware = self.signal.side, self.signal.hardware
        if self.kinematics is None:
            raise WordbindError("the arm moves only as its joints were shown to; the hand's path is not enough")
        if bool(hardware) != bool(arm.side):
            whose = "an iCub's" if hardware else "not an iCub's"
            raise WordbindError(f"the actions are {whose}, unlike {arm.name}")
        if hardware and side != arm.side:
            raise WordbindError(f"the actions are a {side} arm's, and {arm.name} is the other")
        if hardware and arm.hardware not in (None, hardware):
            raise WordbindError(f"the actions are a version {hardware} iCub's, not a version {arm.hardware}'s")
        self.kinematics.objection(self.kinematics.home[None])  # load what it needs now, not while the tutor waits
        with self._lease.turn:
            arm.connect(self.kinematics.joints)
            arm.limits()

    def _perform(self, name: str, planner: Callable[..., Plan], stopped: Callable[[], str | None]) -> None:
        def objection() -> str | None:
            return "the session is ending" if self.halted() or self._lease.ending.is_set() else stopped()

        assert self.kinematics
        outcome = "not performing"
        try:
            with self._lease.turn:
                guard = Guard(self._lease.arm, self.kinematics, self.caps, objection)
                planned = planner(start=guard.wait_until_still(self.grace), limits=guard.limits)
                speech = ", as does speech" if self.live else ""
                self.tell(f"performing {name}, for {planned.seconds:.1f} s; any key stops it{speech}")
                outcome = "stopped"
                with self._lease.changing(), self.marked("moving"):
                    guard.follow(planned.angles)
        except (UnsafeError, WordbindError) as error:
            self.tell(f"{outcome} {name}: {error}")

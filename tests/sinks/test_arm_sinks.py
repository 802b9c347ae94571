"""Perform, Compliant and the ways to stop, on a pretend arm."""

import os
import signal
import threading
import time

import numpy as np
import pytest
import synthetic
from pretend import PretendArm

from wordbind import Input, Live, Pipeline, Sink, WordbindError
from wordbind.data.blocks import Sound
from wordbind.pipelines import tutor
from wordbind.sinks import Compliant, Perform
from wordbind.sinks.arm.listener import Listener
from wordbind.sources import Arrays, Pushed, Recording

REST = synthetic.angles(synthetic.REST[None])[0]


@pytest.fixture(scope="module")
def taught(session):
    return tutor.run(Recording(session)).model


@pytest.fixture
def arm(monkeypatch):
    monkeypatch.setattr("wordbind.sinks.arm.compliant.TRIAL", 0.1)
    arm = PretendArm(REST)
    arm.side, arm.hardware = "right", "2"
    return arm


def say(taught, *sinks):
    """Say a word, and keep the run open until the first sink has done."""

    class Waiter(Sink):
        def advance(self, until):
            while sinks[0]._job and not sinks[0]._job.done():
                time.sleep(0.01)

    joints = (np.arange(400) / 100, np.tile(REST, (400, 1)))
    source = Arrays(
        audio=(synthetic.sound([(1, 0)], 4, seed=3), synthetic.RATE), joints=joints, side="right", hardware="2"
    )
    tutor.run(source, load=taught, frozen=True, sinks=[*sinks, Waiter()])


def test_a_button_stops_it_and_it_goes_back_to_being_guided(taught, arm):
    told, button = [], threading.Event()
    arm.meanwhile = lambda: len(arm.sent) == 5 and button.set()
    say(taught, Perform(arm, True, 0, tell=told.append, stop=button), Compliant(arm, print))
    assert told[-1] == "stopped action 0: a key was pressed"
    assert len(arm.sent) == 6
    assert arm.states.index("driven") and arm.states[-1] == "stiff"


def test_ctrl_c_waits_until_the_arm_is_put_back(taught, arm):
    found, earlier = [], signal.signal(signal.SIGINT, lambda *_: found.append(arm.states[-1]))
    arm.meanwhile = lambda: len(arm.sent) == 5 and signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
    try:
        say(taught, Perform(arm, True, 0, tell=print, stop=threading.Event()))
    finally:
        signal.signal(signal.SIGINT, earlier)
    assert found == ["stiff"]


@pytest.mark.parametrize(
    ("changes", "refusal"),
    [
        ({"side": "left"}, "a right arm's"),
        ({"hardware": "3"}, "not a version 3's"),
        ({"side": None}, "an iCub's, unlike"),
    ],
)
def test_another_arm_is_refused(taught, arm, changes, refusal):
    vars(arm).update(changes)
    with pytest.raises(WordbindError, match=refusal):
        say(taught, Perform(arm, True, stop=threading.Event()))


@pytest.mark.skipif(os.isatty(0), reason="there is a terminal")
def test_no_terminal_no_movement(taught, arm):
    with pytest.raises(WordbindError, match="no key could stop the arm"):
        say(taught, Perform(arm, True))


@pytest.mark.parametrize("trouble", ["gravity compensation is not running", "a fault"])
def test_a_sag_or_a_fault_stiffens_the_arm_and_ends_the_run(arm, trouble):
    class Saboteur(Sink):
        def advance(self, until):
            arm.trouble = trouble

    if trouble != "a fault":
        arm.fault = lambda: arm.positions.__isub__(2).any() and None
    with pytest.raises(WordbindError, match=trouble):
        Pipeline(Input("hand")).run(Live({"hand": Pushed(100)}), sinks=[Compliant(arm, print), Saboteur()])
    assert arm.states == ["stiff", "guided", "stiff"]


TIME = np.arange(2 * synthetic.RATE) / synthetic.RATE
WORD = 0.3 * synthetic.word(0, np.random.default_rng(0))


@pytest.mark.parametrize(
    ("at", "sound", "reason"),
    [
        (3, WORD, "someone spoke"),
        (2.0, WORD[:3000], "someone spoke"),  # before the reply
        (3, WORD / 10, None),  # far away
        (3, 0.02 * np.sin(2 * np.pi * 900 * TIME), None),  # motors
        (3, np.random.default_rng(0).normal(0, 0.015, len(TIME)), None),
        (3, np.random.default_rng(0).normal(0, 0.3, 2000), "loud noise"),
        (3, TIME * np.nan, "microphone is lost"),
    ],
)
def test_what_the_listener_objects_to(at, sound, reason):
    samples, listener = synthetic.sound([(1, 0)], 5).astype(np.float32), Listener(synthetic.RATE)
    samples[round(at * synthetic.RATE) :][: len(sound)] += sound
    for first in range(0, len(samples), 1000):
        listener(Sound(values=samples[first : first + 1000, None] * [1, -1], rate=synthetic.RATE, index=first))
    found = listener.after(1, 1.5)()
    assert reason in found if reason else found is None

"""Every operator passes the conformance suite, and the suite catches each fault that it looks for."""

import numpy as np
import pytest
import synthetic

from wordbind import Input, Operator, Pipeline, Sound, learned, operators, pipelines, running
from wordbind.conformance import check
from wordbind.operators import EnergyGate, Framer, Mono, MotionGate, Resampler
from wordbind.sources import Arrays


def rough_session():
    """Stereo at an odd rate, uneven and repeated stamps, a torso, and gaps in every stream."""
    rng = np.random.default_rng(1)
    said = synthetic.sound([(2, 0), (6, 1), (9.6, 0), (12, 1), (15.7, 0)], 16, rate=11_025)
    said[int(12.3 * 11_025) : int(12.5 * 11_025)] = np.nan
    times, hand = synthetic.path([(1.5, 0), (5.5, 1), (9.8, 0), (13.5, 1)], 16)
    times = np.maximum.accumulate(np.round(times + rng.uniform(0, 0.015, len(times)), 2))
    joints = synthetic.angles(hand)
    joints[rng.random(len(joints)) < 0.02] = np.nan
    kept = (times < 14) | (times > 14.7)
    torso = (np.arange(0.1, 15, 0.03), rng.normal(3, 0.005, (497, 3)))
    return Arrays(
        audio=(np.column_stack([said, said / 2]), 11_025), joints=(times[kept], joints[kept]), torso=torso, hardware="2"
    )


def thesis(**changes):
    return pipelines.thesis_grounding.set({"phones.priming": 1.0, **changes})


@pytest.mark.parametrize("seed", [0, 1])
def test_thesis_operators(seed):
    check(thesis(), rough_session(), seed=seed)


def test_chmm_with_its_markov_link():
    check(thesis(**{"concept.markov": True}), synthetic.lessons([0, 1, 0]))


def test_gates_with_fixed_thresholds_and_short_limits():
    words = Input("audio") | Mono(0) | Resampler(8000) | Framer(128, hop=160) | operators.Bandpass(bands=3)
    gates = words | EnergyGate(threshold=-45, longest=0.3), Input("hand") | MotionGate(threshold=0.03, longest=1)
    check(Pipeline(*gates), synthetic.lessons([0, 1]))


class Centre(Operator[Sound, Sound]):
    def process(self, sound):
        yield sound.but(values=sound.values - sound.values.sum())


class HiddenState(Operator[Sound, Sound]):
    def open(self):
        self.seen = 0
        return self.facts

    def process(self, sound):
        rows = self.seen + np.arange(len(sound.values))[:, None]
        self.seen += len(rows)
        yield sound.but(values=rows)


class Unseeded(Operator[Sound, Sound]):
    def process(self, sound):
        yield sound.but(values=np.random.default_rng().random(sound.values.shape))


class Hoarder(Operator[Sound, Sound]):
    heard: list[np.ndarray] = running(list)

    def process(self, sound):
        self.heard.append(sound.values)
        yield sound


class Restless(Operator[Sound, Sound]):
    samples: int = learned(int)

    def process(self, sound):
        self.samples += len(sound.values)
        yield sound


class Mute(Operator[Sound, Sound]):
    def process(self, sound):
        return ()


@pytest.mark.parametrize(
    ("operator", "fault"),
    [
        (Centre(), "'centre' depends on the size of the blocks"),
        (HiddenState(), "'hidden_state' keeps state that its snapshot leaves out"),
        (Unseeded(), "'unseeded' gave another result"),
        (Hoarder(), "'hoarder' keeps growing"),
        (Restless(), "'restless' learns while it is frozen"),
        (Mute(), "'mute' gave nothing"),
    ],
)
def test_the_suite_catches(operator, fault):
    with pytest.raises(AssertionError, match=fault):
        check(Input("audio") | operator, Arrays(audio=(synthetic.sound([], 2), synthetic.RATE)))

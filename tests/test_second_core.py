"""Working through the sound in a second process changes nothing."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs two cores")

# In a process of its own, since none that has threads is forked.
COMPARISON = """
import io, os, sys
import pytest, synthetic
from wordbind import StepError, pipelines
from wordbind.data.events import Mark
from wordbind.operators import ClickFilter
from wordbind.runtime import second_core
from wordbind.sinks import JsonLines
from wordbind.sources import Arrays

second_core.SHORTEST, forks = 0, []
os.register_at_fork(before=lambda: forks.append(1))
said = [(2 + 4 * n, n % 3) for n in range(5)] + [(21.6, 0)]  # the last is cut short
marks = [Mark(start=t, end=t, decided=t, kind=kind, detail="speaking") for t, kind in [(6, "began"), (7, "ended")]]
hand = synthetic.path([(1.5 + 4 * n, n % 3) for n in range(4)], 22)
source = Arrays(audio=(synthetic.sound(said, 22), synthetic.RATE), hand=hand, marks=marks)


def events(pipeline, **options):
    pipeline.run(source, sinks=[JsonLines(text := io.StringIO(), streams)], chunk=1.7, **options)
    return text.getvalue()


for pipeline in (pipelines.tutor, pipelines.phrases):
    streams = ["underway", "remark", "energy_gate", "word", list(pipeline.operators)[-1]]
    assert events(pipeline, fork=True) == events(pipeline)
    assert events(pipeline).count('"stream": "word"') == 5
pipelines.words.run(source, fork=True, tap=["bandpass"])
assert len(forks) == 2

ClickFilter.process = lambda *_: 1 / 0
with pytest.raises(StepError, match="click_filter.*ZeroDivisionError"):
    pipelines.words.run(source, fork=True)
ClickFilter.process = lambda *_: os._exit(1)
with pytest.raises(Exception, match="has died"):
    pipelines.words.run(source, fork=True)
"""


def test_the_events_are_the_same_and_a_failure_is_passed_on():
    done = subprocess.run([sys.executable, "-c", COMPARISON], cwd=Path(__file__).parent, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr

"""Warming the compiled kernels on synthetic input, so that the first live word is answered as fast as the rest."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import suppress
from copy import copy
from itertools import repeat
from typing import Any

import numpy as np

from wordbind.data.blocks import Sound
from wordbind.data.events import Mark
from wordbind.data.facts import POSITION, Facts, Group, numbered
from wordbind.data.item import Item
from wordbind.data.kinds import kind_of
from wordbind.dsl.dataflow import Dataflow
from wordbind.dsl.operator import Operator
from wordbind.dsl.resolution import Resolution
from wordbind.errors import WordbindError
from wordbind.runtime.run import Run
from wordbind.runtime.source import Stored

LESSONS, LESSON_SECONDS = 12, 3
FACTS = {
    "audio": Facts(8000, ("channel_0",)),
    "joints": Facts(50, units="deg", hardware="2").grouped(Group("joints", numbered("c", 7), "deg")),
    "torso": Facts(50, units="deg").grouped(Group("torso", numbered("c", 3), "deg")),
    "hand": Facts(50, units="m").grouped(POSITION),
}
SIZES = {"joints": 30, "torso": 0, "hand": 0.2}


def warm_up(pipeline: Dataflow, streams: Collection[str]) -> None:
    """Run our own operators only. The user's steps may act on what they see, and must not see this."""
    Resolution(pipeline, dict.fromkeys(streams), pipeline.operators).edges()
    stand_in = copy(pipeline)
    stand_in.operators = dict(pipeline.operators)
    for name, step in pipeline.graph.steps.items():
        if not type(step.operator).__module__.startswith("wordbind.operators."):
            stand_in.operators[name] = _Placeholder(passes=step.kind is step.sources[0].kind, name=name)
    with suppress(WordbindError):  # whatever is really wrong will show on the real input
        source = _Synthetic(streams)
        with Run(stand_in, source.facts) as run:
            for tick in source.ticks(run.wanted, repeat(source.chunk)):
                run.feed(tick)
            run.finish()


class _Placeholder(Operator[Item, Item]):
    passes: bool

    def process(self, item: Item) -> list[Item]:
        return [item] if self.passes else []


class _Synthetic(Stored):
    """Chirps, swings and pushes of two kinds. Takes vary, since a lexicon passes over copies."""

    end = LESSONS * LESSON_SECONDS
    chunk = 4.0

    def __init__(self, streams: Collection[str]) -> None:
        self.facts = {name: FACTS.get(name) or Facts(50).grouped(Group(name, numbered("c", 2))) for name in streams}

    def read(self, stream: str) -> Iterator[Any]:
        if kind_of(stream) is Mark:
            for lesson in range(LESSONS * (stream == "episodes")):
                for edge, seconds in (("began", 0.9), ("ended", 1.9)):
                    time = lesson * LESSON_SECONDS + seconds
                    yield Mark(start=time, end=time, decided=time, kind=edge)
            return
        facts = self.facts[stream]
        times = np.arange(int(self.end * facts.rate)) / facts.rate
        lengths = np.where(times < self.end - 2 * LESSON_SECONDS, 0.8, 1.4)  # the last are as long as sentences
        kind, phase = times // LESSON_SECONDS % 2, np.clip((times % LESSON_SECONDS - 1) / lengths, 0, 1)
        phase **= 1 + times // LESSON_SECONDS / LESSONS
        swell = np.sin(np.pi * phase)[:, None] ** 2
        noise = np.random.default_rng(0).normal(0, 1e-4, (len(times), len(facts.columns)))
        if stream == "audio":
            chirp = np.sin(2 * np.pi * (400 + 1200 * kind) * (phase + phase**2 / 2))[:, None]
            yield Sound(values=(0.1 * swell * chirp + 10 * noise).astype(np.float32), rate=facts.rate)
        else:
            size = SIZES.get(stream, 1)
            series: Any = kind_of(stream)
            swell *= 1 + 0.3 * np.sin(times)[:, None]
            yield series(times=times, values=size * swell * (np.arange(len(facts.columns)) == kind[:, None]) + noise)

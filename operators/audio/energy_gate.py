"""Words cut out of sound by their energy."""

from collections.abc import Iterator
from typing import Annotated

import numpy as np
from msgspec import Meta

from wordbind.data.blocks import Energy
from wordbind.data.events import Utterance
from wordbind.data.facts import Facts
from wordbind.data.notices import Notice
from wordbind.dsl.operator import Index, Positive, Seconds, running
from wordbind.models.arrays import Floats
from wordbind.models.audio.background import Background
from wordbind.models.signal.filters import Window, lowpass
from wordbind.models.signal.row_buffer import RowBuffer
from wordbind.models.signal.trigger import Shut
from wordbind.operators.gate import Gate

DYNAMIC_RANGE = 40.0  # dB under a word's peak at which its edges are cut, however quiet the room
SILENCE = 1e-11  # about a band's share of 16-bit rounding, so that a last bit flickering among zeros is no sound


class EnergyGate(Gate[Energy, Utterance]):
    """Cut out each stretch where the FIR-smoothed energy stands above the noise.

    The noise floor of a band is its least smoothed energy of late. The level is energy / floor in dB, averaged over
    the bands: speech lifts many of them, a hum or a drip only one. The gate asks for more than `margin` where the
    noise is unsteady, or the words are far above it.

    Args:
        threshold: A fixed level instead, in dB of full scale, for the sum of the bands.
        margin: The least dB over the floor at which the gate opens.
        prominence: dB more that a sound must reach somewhere. It grows as the margin does.
        memory: Seconds over which the floor is found: long enough to hold a pause.
        order, cutoff: Of the low-pass filter. The cutoff is a fraction of half the frame rate.
    """

    preroll: Seconds = 0.03
    hangover: Seconds = 0.3
    shortest: Seconds = 0.1
    longest: Positive = 4.0
    margin: Positive = 7.0
    prominence: Annotated[float, Meta(ge=0)] = 3.0
    memory: Annotated[float, Meta(gt=0, le=60)] = 2.5
    order: Index = 10
    cutoff: Annotated[float, Meta(gt=0, le=1)] = 0.1

    smoother: Window = running(Window)
    tracker: Window = running(Window)
    background: Background = running(Background)
    energy: RowBuffer = running(RowBuffer)
    floor: RowBuffer = running(RowBuffer)
    needed: RowBuffer = running(RowBuffer)
    sound: RowBuffer = running(RowBuffer)

    def open(self) -> Facts:
        facts, sound = self.facts, self.facts.source
        self.taps = lowpass(self.order, self.cutoff)
        self.frame_seconds = facts.lag - sound.lag
        timing = self.calibrate(facts.rate, facts.lag, delay=self.order / 2 / facts.rate - self.frame_seconds / 2)
        return timing.but(columns=facts.columns, raw=sound)

    def process(self, block: Energy) -> Iterator[Utterance | Notice]:
        self.sound.append(block.sound.values, block.sound.index)
        energy = np.maximum(self.smoother.fir(block.values, self.taps), SILENCE)
        floor = self.tracker.minimum(energy, self.rows(self.memory))
        level = self._level(energy, floor)
        if self.threshold is None:
            needed = np.maximum(self.background.threshold(level, self.facts.rate), self.margin)
        else:
            needed = np.full(len(level), self.threshold)
        self.show("dB over the noise" if self.threshold is None else "dB of full scale", level, needed, block.index)
        buffers = (self.energy, self.floor, self.needed)
        for buffer, rows in zip(buffers, (energy, floor, needed), strict=True):
            buffer.append(rows, block.index)
        yield from self.watch(level - needed, block.index)
        self.sound.forget(int(self.keep_from() * block.sound.rate))
        for buffer in buffers:
            buffer.forget(self.next_row - self.rows(self.longest + self.hangover) - 2)

    def cut(self, shut: Shut) -> Utterance | None:
        # Judged again by the floor as it is now, a step in the noise is not a sound.
        newest = max(shut.row - 1, shut.last)
        energy = self.energy.read(shut.first, shut.last + 1)
        needed = self.needed.read(newest, newest + 1)[0]
        excess = self._level(energy, self.floor.read(newest, newest + 1)) - needed
        if self.threshold is None and excess.max() <= self.prominence * needed / self.margin:
            return None
        loudness = _decibels(energy.sum(axis=1))
        (audible,) = ((excess > 0) & (loudness > loudness[excess > 0].max() - DYNAMIC_RANGE)).nonzero()
        if audible[-1] - audible[0] + 1 < self.rows(self.shortest):
            return None
        start, end = self.span(shut.first + audible[0], shut.first + audible[-1])
        end = min(end, newest / self.facts.rate + self.frame_seconds)
        raw = self.sound.read(*(round(time * self.facts.source.rate) for time in (start, end))).copy()
        raw[np.isnan(raw)] = 0
        features = energy[audible[0] : audible[-1] + 1].copy()
        return Utterance(start=start, end=end, decided=end, features=features, raw=raw, whole=shut.whole)

    def _level(self, energy: Floats, floor: Floats) -> Floats:
        if self.threshold is None:
            return np.asarray(np.einsum("tb->t", _decibels(energy / floor)) / energy.shape[1])
        return _decibels(energy.sum(axis=1))


def _decibels(power: Floats) -> Floats:
    return 10 * np.log10(power)

"""Movements cut out of a hand's path by its speed."""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from wordbind.data.blocks import Hand
from wordbind.data.events import Movement, Segment
from wordbind.data.facts import Facts
from wordbind.data.notices import Notice, Remark
from wordbind.dsl.operator import Positive, Seconds, running
from wordbind.models.arrays import Floats
from wordbind.models.motion.pose import excursion
from wordbind.models.motion.regridding import FORESIGHT, Regridder
from wordbind.models.motion.speed import Speedometer
from wordbind.models.signal.filters import lowpass
from wordbind.models.signal.row_buffer import RowBuffer
from wordbind.models.signal.trigger import Shut
from wordbind.operators.gate import Gate
from wordbind.operators.motion.parts import movement_facts, movement_of, parts_of

SMOOTHING = 0.3  # seconds that the low-pass filter spans
BACK, AWAY = 0.15, 0.27  # shares of its farthest distance at which the hand is back where it began, and clearly is not
LEAD = 0.2  # seconds that a movement which is under way as the readings begin may take to leave the dead band


class MotionGate(Gate[Hand, Movement]):
    """Cut out each stretch where the low-passed pose moves faster than `slowest`.

    Spikes are dropped, and motion no larger than the sensor's noise or rounding does not count. A segment's features
    are the hand's position, or for an arm with no kinematics its joints, evenly spaced in time.

    Args:
        threshold: A fixed speed instead, in m/s.
        slowest: The speed in m/s that is rest however steady the sensor.
        smallest: Metres that the hand must get from where it started.
        rate: Rows a second of the segments.
        hesitation: Seconds of quiet that end a segment where the hand is not back at its start, if over `hangover`.
        whole_pose: Turning the hand and closing the gripper are movements too.
    """

    preroll: Seconds = 0.06
    hangover: Seconds = 1.0
    shortest: Seconds = 0.25
    longest: Positive = 20.0
    slowest: Positive = 0.008
    smallest: Positive = 0.01
    rate: Positive = 50.0
    hesitation: Seconds = 0.0
    whole_pose: bool = True

    grid: Regridder = running(Regridder)
    meters: dict[str, Speedometer] = running(dict)
    path: RowBuffer = running(RowBuffer)
    scales: RowBuffer = running(RowBuffer)

    def open(self) -> Facts:
        order = max(2, round(SMOOTHING * self.rate))
        self.taps, self.parts = lowpass(order, 0.1), parts_of(self.facts, self.whole_pose)
        timing = self.calibrate(self.rate, self.facts.lag + FORESIGHT, delay=(order + 1) / 2 / self.rate)
        return movement_facts(self.facts, self.parts, self.rate, timing.lag)

    def process(self, hand: Hand) -> Iterator[Movement | Notice]:
        self.grid.add(hand.times, hand.values, self.parts, self.rate)
        index, rows, roughness = self.grid.take(hand.until, self.parts, self.rate, self.facts.group("orientation"))
        measured = [
            self.meters.setdefault(part.name, Speedometer()).measure(
                rows, rough, part, self.taps, self.rate, adapt=self.threshold is None
            )
            for part, rough in zip(self.parts, roughness, strict=True)
        ]
        speeds, scales = zip(*measured, strict=True)
        self.path.append(rows, index)
        self.scales.append(np.column_stack(scales), index)
        speed, least = reduce(np.maximum, speeds), self.slowest if self.threshold is None else self.threshold
        self.show("speed in m/s", speed, least, index)
        yield from self.watch(speed - least, index)
        for buffer in (self.path, self.scales):
            buffer.forget(int(self.keep_from() * self.rate))

    def cut(self, shut: Shut) -> Movement | None:
        first, last = (round(time * self.rate) for time in self.span(shut.first, shut.last))
        last, whole = min(last, shut.row), shut.whole and shut.lead > self.rows(LEAD)
        movement = movement_of(self.path.read(first, last + 1), self.parts, first / self.rate, last / self.rate, whole)
        return movement if movement and self._excursion(movement.raw, shut.last)[0] >= self.smallest else None

    def cut_short(self, segment: Segment, decided: float) -> Iterator[Remark]:
        text = (
            f"the movement at {segment.start:.2f} s was not seen to begin and to end, so it is not learned as a whole"
        )
        yield Remark(text=text, decided=decided)

    def patience(self, first: int, last: int) -> int:
        if self.hesitation <= self.hangover:
            return self.rows(self.hangover)
        start = first - self.rows(SMOOTHING / 2)
        farthest, now = self._excursion(self.path.read(start, last + 1), last)
        away = now / farthest if farthest > 2 * self.smallest else 0.0  # noise is not waited for
        share = min(max((away - BACK) / (AWAY - BACK), 0.0), 1.0)
        if first - self.trigger.missing - 1 <= self.rows(LEAD):  # nobody saw where it began
            share = 0.5
        return self.rows(self.hangover + share * (self.hesitation - self.hangover))

    def _excursion(self, rows: Floats, at: int) -> tuple[float, float]:
        """The most metres by which any part gets from its start, and is from it at the end, on the scales of a row."""
        farthest, now, rows = 0.0, 0.0, np.array(rows)
        for part, scale in zip(self.parts, self.scales.read(at, at + 1)[0].tolist(), strict=True):
            most, last = excursion(rows, part.columns.start, part.columns.stop)
            farthest, now = max(farthest, scale * most), max(now, scale * last)
        return farthest, now

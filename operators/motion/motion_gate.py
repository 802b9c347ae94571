"""Movements cut out of a hand's path by its speed."""

from collections.abc import Iterator

import numpy as np

from wordbind.data.blocks import Hand
from wordbind.data.events import Movement, Notice
from wordbind.data.facts import Facts
from wordbind.dsl.operator import Positive, Seconds, running
from wordbind.models.motion.pose import lengths
from wordbind.models.motion.regridding import FORESIGHT, Regridder
from wordbind.models.motion.speed import Speedometer
from wordbind.models.signal.filters import lowpass
from wordbind.models.signal.row_buffer import RowBuffer
from wordbind.models.signal.trigger import Shut
from wordbind.operators.gate import Gate
from wordbind.operators.motion.parts import parts_of

SMOOTHING = 0.3  # seconds that the low-pass filter spans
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
        whole_pose: Turning the hand and closing the gripper are movements too.
    """

    preroll: Seconds = 0.06
    hangover: Seconds = 1.0
    shortest: Seconds = 0.25
    longest: Positive = 20.0
    slowest: Positive = 0.008
    smallest: Positive = 0.01
    rate: Positive = 50.0
    whole_pose: bool = True

    grid: Regridder = running(Regridder)
    meters: dict[str, Speedometer] = running(dict)
    path: RowBuffer = running(RowBuffer)
    scales: RowBuffer = running(RowBuffer)

    def open(self) -> Facts:
        order = max(2, round(SMOOTHING * self.rate))
        self.taps, self.parts = lowpass(order, 0.1), parts_of(self.facts, self.whole_pose)
        timing = self.calibrate(self.rate, self.facts.lag + FORESIGHT, delay=(order + 1) / 2 / self.rate)
        raw = self.facts.but(rate=self.rate)
        groups = tuple(group for group in raw.groups if group.name == self.parts[0].name)
        return raw.but(columns=raw.columns[self.parts[0].columns], groups=groups, lag=timing.lag, raw=raw)

    def process(self, hand: Hand) -> Iterator[Movement | Notice]:
        self.grid.add(hand.times, hand.values, self.parts, self.rate)
        index, rows, roughness = self.grid.take(hand.until, self.parts, self.rate, self.facts.group("orientation"))
        measured = [
            self.meters.setdefault(part.name, Speedometer()).measure(
                rows, roughness[:, [n]], part, self.taps, self.rate, adapt=self.threshold is None
            )
            for n, part in enumerate(self.parts)
        ]
        speeds, scales = zip(*measured, strict=True)
        self.path.append(rows, index)
        self.scales.append(np.column_stack(scales), index)
        speed, least = np.max(speeds, axis=0), self.slowest if self.threshold is None else self.threshold
        self.show("speed in m/s", speed, least, index)
        yield from self.watch(speed - least, index)
        for buffer in (self.path, self.scales):
            buffer.forget(int(self.keep_from() * self.rate))

    def cut(self, shut: Shut) -> Movement | None:
        first, last = (round(time * self.rate) for time in self.span(shut.first, shut.last))
        raw = self.path.read(first, min(last, shut.row) + 1)
        raw = raw.compress(np.isfinite(raw[:, 0]), axis=0)
        if len(raw) < 2:
            return None
        moved, scales = raw - raw[0], self.scales.read(shut.last, shut.last + 1)[0]
        if all(lengths(moved[:, p.columns]).max() * s < self.smallest for p, s in zip(self.parts, scales, strict=True)):
            return None
        start, end = first / self.rate, min(last, shut.row) / self.rate
        whole = shut.whole and shut.lead > self.rows(LEAD)
        features = raw[:, self.parts[0].columns].copy()
        return Movement(start=start, end=end, decided=end, features=features, raw=raw, whole=whole)

"""Movements cut out of a hand's path by its speed."""

import math
from collections.abc import Iterator

import numpy as np

from wordbind.data.blocks import Hand
from wordbind.data.events import Movement, Underway
from wordbind.data.facts import Facts
from wordbind.dsl.operator import Positive, Seconds, running
from wordbind.models.arrays import Floats
from wordbind.models.motion.tracking import DeadBand, SpikeSieve
from wordbind.models.signal.filters import Window, lowpass
from wordbind.models.signal.resampling import interpolate
from wordbind.models.signal.row_buffer import RowBuffer
from wordbind.models.signal.trigger import Shut
from wordbind.operators.gate import Gate

FORESIGHT = 0.11  # seconds to wait for the next reading, which serves trackers down to 10 Hz
PATIENCE = 0.5  # seconds without a reading that count as a gap
SMOOTHING = 0.3  # seconds that the low-pass filter spans
MEMORY = 30.0  # seconds: longer than a gesture, so that the stillest moment in it is rest
REST = 0.6  # seconds over which the speed at rest is averaged
JITTER = 0.15  # seconds over which the roughness of the readings is averaged

# The leash is the longer of two measures. Until the arm has rested, both are those of a movement; hence the cap.
SWAY = 1.2  # seconds of travel at the speed of rest
ROUGHNESS = 0.5  # of the greatest roughness
LONGEST_LEASH = 0.012  # metres
SETTLING = 1.0  # seconds in which the leash goes slack
TAUTENING = 0.2  # seconds that a movement which is under way as the readings begin may take to pull on it


class MotionGate(Gate[Hand, Movement]):
    """Cut out each stretch where the low-passed path of the palm moves faster than `slowest`.

    Spikes are dropped, and motion no larger than the sensor's noise or rounding does not count. A segment's features
    are the palm's x, y and z, evenly spaced in time.

    Args:
        threshold: A fixed speed instead, in m/s.
        slowest: The speed in m/s that is rest however steady the sensor.
        smallest: Metres that the palm must get from where it started.
        rate: Rows a second of the segments.
    """

    preroll: Seconds = 0.06
    hangover: Seconds = 1.0
    shortest: Seconds = 0.25
    longest: Positive = 20.0
    slowest: Positive = 0.008
    smallest: Positive = 0.01
    rate: Positive = 50.0

    times: Floats = running(lambda: np.empty(0))
    values: Floats = running(lambda: np.empty(0))
    sieve: SpikeSieve = running(SpikeSieve)
    smoother: Window = running(Window)
    differ: Window = running(Window)
    averager: Window = running(Window)
    stillest: Window = running(Window)
    jitter: Window = running(Window)
    roughest: Window = running(Window)
    leash: DeadBand = running(DeadBand)
    path: RowBuffer = running(RowBuffer)

    def open(self) -> Facts:
        order = max(2, round(SMOOTHING * self.rate))
        self.taps = lowpass(order, 0.1)
        timing = self.calibrate(self.rate, self.facts.lag + FORESIGHT, delay=(order + 1) / 2 / self.rate)
        raw = self.facts.but(rate=self.rate)
        return raw.but(columns=raw.columns[:3], lag=timing.lag, raw=raw)

    def process(self, hand: Hand) -> Iterator[Movement | Underway]:
        index, path, roughness = self._regrid(hand)
        self.path.append(path, index)
        palm = self.smoother.fir(path[:, :3], self.taps)
        speed = self.rate * self.leash.pull(palm, self._leash_length(palm, roughness), 1 / self.rows(SETTLING))
        least = self.slowest if self.threshold is None else self.threshold
        self.show("speed in m/s", speed, least, index)
        yield from self.watch(speed - least, index)
        self.path.forget(int(self.keep_from() * self.rate))

    def cut(self, shut: Shut) -> Movement | None:
        first, last = (round(time * self.rate) for time in self.span(shut.first, shut.last))
        raw = self.path.read(first, min(last, shut.row) + 1)
        raw = raw.compress(np.isfinite(raw[:, 0]), axis=0)
        if len(raw) < 2 or _lengths(raw[:, :3] - raw[0, :3]).max() < self.smallest:
            return None
        start, end = first / self.rate, min(last, shut.row) / self.rate
        whole = shut.whole and shut.lead > self.rows(TAUTENING)
        return Movement(start=start, end=end, decided=end, features=raw[:, :3].copy(), raw=raw, whole=whole)

    def _regrid(self, hand: Hand) -> tuple[int, Floats, Floats]:
        """The rows of the even grid that can be known by now: the first one's index, the path and its roughness."""
        trusted = self.sieve.trusted(hand.times, hand.values)
        if not len(self.times):
            if not trusted.any():
                return self.next_row, np.empty((0, hand.values.shape[1])), np.empty((0, 1))
            self.values, self.next_row = hand.values[:0], math.ceil(hand.times[trusted][0] * self.rate)
        self.times = np.concatenate([self.times, hand.times[trusted]])
        self.values = np.concatenate([self.values, hand.values.compress(trusted, axis=0)])
        grid = np.arange(self.next_row, math.ceil((hand.until - FORESIGHT) * self.rate)) / self.rate
        # The hair keeps a reading exactly FORESIGHT ahead from counting in one cut of the input and not in another.
        reach = grid, FORESIGHT - 1e-7, PATIENCE
        path = interpolate(self.times, self.values, *reach)
        # Between readings the grid is straight, so noise shows in the second differences of the readings themselves.
        roughness = interpolate(self.times[2:], _lengths(np.diff(self.values, 2, axis=0)[:, :3]), *reach)
        needed = max(0, int(np.searchsorted(self.times, (self.next_row + len(grid)) / self.rate)) - 3)
        self.times, self.values = self.times[needed:], self.values[needed:]
        return self.next_row, path, roughness

    def _leash_length(self, palm: Floats, roughness: Floats) -> Floats:
        """Metres that the palm may seem to move at rest."""
        if self.threshold is not None:
            return np.zeros(len(palm))
        speed = _lengths(self.differ.fir(palm, np.array([self.rate, -self.rate])))
        stillest = self.stillest.minimum(self.averager.mean(speed, self.rows(REST)), self.rows(MEMORY))
        # Rounded readings lie perfectly still and then flicker. By how much shows in their steps while they move.
        roughest = -self.roughest.minimum(-self.jitter.mean(roughness, self.rows(JITTER)), self.rows(MEMORY))
        return np.minimum(np.maximum(SWAY * stillest, ROUGHNESS * roughest), LONGEST_LEASH)[:, 0]


def _lengths(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("td,td->t", vectors, vectors))[:, None])

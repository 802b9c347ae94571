"""How surely and how soon speech stops a movement, and whether motors do:  python spoken_stop.py CORPUS

The words and the room's noise are real. The motors are synthetic: a whine that follows their speed, or gear noise.
"""

import sys
from pathlib import Path

import numpy as np
import soundfile
from scipy.signal import butter, lfilter, resample_poly

from wordbind.data.blocks import Sound
from wordbind.sinks.arm.listener import Listener

RATE, TICK = 16_000, 480
WORD, MOVES, CALL, END = 2.0, 4.0, 5.5, 8.0  # seconds


def read(path):
    samples, rate = soundfile.read(path)
    samples = resample_poly(samples, RATE, rate)
    return samples / samples.std()


def motors(kind, rng):
    time = np.arange(round((END - MOVES) * RATE)) / RATE
    speed = 0.3 + np.abs(np.sin(2 * time))
    if kind == "whine":
        phase = 2 * np.pi * np.cumsum(rng.uniform(500, 1200) * (0.7 + 0.3 * speed)) / RATE
        sound = speed * sum(np.sin(n * phase) / n for n in (1, 2, 3))
    else:
        sound = speed * lfilter(*butter(1, [300, 3000], "band", fs=RATE), rng.normal(size=len(time)))
    return sound / sound.std() * (kind != "none")


def stopped_at(parts):
    sound = np.zeros(round(END * RATE), np.float32)
    for start, part in parts:
        sound[round(start * RATE) :][: len(part)] += 0.05 * part[: len(sound) - round(start * RATE)]
    end = WORD + len(parts[0][1]) / RATE
    listener, objection = Listener(RATE), None
    for first in range(0, len(sound), TICK):
        listener(Sound(values=sound[first : first + TICK, None], rate=RATE, index=first))
        if (now := (first + TICK) / RATE) > end + 0.4:
            objection = objection or listener.after(WORD, end)
            if objection():
                return now
    return np.inf


corpus, rng = Path(sys.argv[1]), np.random.default_rng(int(sys.argv[2]) if sys.argv[2:] else 0)
room = (0, read(corpus / "noise/room.flac") * 10 ** (-25 / 20))
speakers = [sorted(folder.glob("*/*.flac")) for folder in sorted(corpus.glob("speech/*/*"))]
pairs = [[read(path) for path in rng.choice(takes, 2)] for takes in speakers for _ in range(10)]
for kind, under in [("none", 0), ("whine", 15), ("gears", 15), ("whine", 6), ("gears", 6)]:
    trials = [([(WORD, word), room, (MOVES, motors(kind, rng) * 10 ** (-under / 20))], call) for word, call in pairs]
    false = np.array([stopped_at(parts) < np.inf for parts, _ in trials])
    delays = np.array([stopped_at([*parts, (CALL, call)]) - CALL for parts, call in trials])[~false]
    print(
        f"motors: {kind}, {under} dB under the voice. Stopped with nobody speaking: {false.sum()} of {len(trials)}. "
        f"Calls heard: {np.isfinite(delays).sum()} of {len(delays)}, in the median after {np.median(delays):.2f} s"
    )

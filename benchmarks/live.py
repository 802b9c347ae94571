"""Latency, load and memory of a live session on simulated devices. Run it as docs/live.md says.

A synthetic tutor teaches 42 words and 4 gestures, and then goes on using them. The session runs in a process of its
own, so that its load is not the tutor's.
"""

import argparse
import multiprocessing
import os
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np

sys.path += [str(Path(__file__).parents[1] / folder) for folder in ("tests", "tests/devices")]

import rig
import synthetic

from wordbind import Live, Sink
from wordbind.pipelines import grounding
from wordbind.sinks import Autosave, JsonLines, Recorder
from wordbind.sources import Arrays, Microphone, Recording, YarpJoints

WORDS = 42
VOWELS = [(300, 2400), (800, 1250), (320, 750), (600, 1900), (550, 900), (300, 1550)]
synthetic.FORMANTS = [np.random.default_rng(word).choice(VOWELS, 8) for word in range(WORDS)]


def lessons(kinds: np.ndarray, seed: int) -> Arrays:
    starts = 1.5 + 4 * np.arange(len(kinds))
    times, hand = synthetic.path(zip(starts, kinds % 4, strict=True), starts[-1] + 4, seed)
    sound = synthetic.sound(zip(starts + 0.5, kinds, strict=True), starts[-1] + 4, seed)
    return Arrays(audio=(sound, synthetic.RATE), joints=(times, synthetic.angles(hand)), side="right", hardware="2")


class Stopwatch(Sink):
    """The gates' segments are tapped, so a segment arrives here just before the steps after its gate work on it."""

    streams = ("audio", "energy_gate", "motion_gate", "word", "action")

    def __init__(self, ready) -> None:
        self.ready = ready
        self.deciding, self.words, self.clock, self.memory = [], [], [], []

    def open(self, ports) -> None:
        self.ready.set()
        self.began, self.cpu = time.monotonic(), time.process_time()

    def write(self, stream, item) -> None:
        now = time.monotonic()
        if stream == "audio":
            self.clock.append((now, item.until))
        elif stream.endswith("gate"):
            self.shut = now
        else:
            self.deciding.append(now - self.shut)
            self.words += [(now, item.start, item.end)] * (stream == "word")

    def advance(self, until: float) -> None:
        if until // 60 > len(self.memory):
            self.memory.append(int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6)
        self.load = (time.process_time() - self.cpu) / (time.monotonic() - self.began)

    def word_delays(self, sound: np.ndarray) -> list[float]:
        """A word ends when it falls 25 dB under its peak. The quickest block nearby tells when that was captured."""
        clock, delays = np.array(self.clock), []
        for now, start, end in self.words:
            power = np.convolve(sound[int(start * rig.RATE) : int(end * rig.RATE)] ** 2, np.ones(160), "same")
            end = start + np.flatnonzero(power > power.max() / 300)[-1] / rig.RATE
            delays.append(now - end - min(np.subtract(*clock[abs(clock[:, 1] - end) < 5].T)))
        return delays


def session(folder: Path, seconds: float, ready) -> None:
    taught = grounding.run(lessons(np.repeat(np.arange(WORDS), 3), seed=0), collect=False).model
    watch = Stopwatch(ready)
    with (folder / "printed").open("w") as printed:
        sinks = [Recorder(folder / "r"), Autosave(folder / "model"), JsonLines(printed), watch]
        live = Live({"audio": Microphone(), "joints": YarpJoints(rig.ARM)}, seconds)
        model = grounding.run(live, sinks=sinks, load=taught, collect=False).model
    sound = rig.whole(Recording(folder / "r"), "audio").values[:, 0]
    print(f"{len(watch.deciding)} decisions; word lexicon: {model.steps['word'].summary[0][:12]}")
    for name, delays in {"gate to event": watch.deciding, "end of sound to event": watch.word_delays(sound)}.items():
        print(f"{name}: median {1e3 * np.median(delays):.1f} ms, p99 {1e3 * np.percentile(delays, 99):.1f} ms")
    print(f"load: {watch.load:.1%} of one core")
    print("resident MB after each minute:", *(f"{size:.0f}" for size in watch.memory))
    gaps = sum(mark.kind == "gap" for mark in Recording(folder / "r").read("marks"))
    print(f"lost samples: {np.isnan(sound[rig.RATE :]).sum()}; gaps: {gaps}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    seconds = 60 * parser.parse_args().minutes
    if reason := rig.unavailable():
        sys.exit(reason)
    script = lessons(np.random.default_rng(1).integers(WORDS, size=int(seconds / 4)), seed=1)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(rig.environment(Path(folder)))
        with closing(rig.sound_server().start()), closing(rig.name_server().start()), closing(rig.fake_arm().start()):
            context = multiprocessing.get_context("spawn")
            listener = context.Process(target=session, args=(Path(folder), seconds + 3, ready := context.Event()))
            listener.start()
            while listener.is_alive() and not ready.wait(1):
                pass
            rig.tutor(script)
            listener.join()


if __name__ == "__main__":
    main()

"""The script a capable user would write without wordbind, behind the same command line: `peer.py hmm|dtw ...`.

`hmm` is the thesis's design on python_speech_features and hmmlearn, refitting stored examples by Baum-Welch.
`dtw` keeps templates and compares them with dtaidistance. Both see a whole recording at once, so neither can
run live, and their novelty thresholds are the best of a sweep over the corpus.
"""

import argparse
import json
import logging
import os
import pickle
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import soundfile as sf
from python_speech_features import delta, mfcc

THRESHOLDS = {"hmm": {"word": -1.6, "action": 1.5}, "dtw": {"word": -1.05, "action": -0.16}}
EXAMPLES = 10


def spans(level: np.ndarray, threshold: float, rate: float, pause: float, least: float) -> list[tuple[float, float]]:
    active = np.flatnonzero(level > threshold)
    runs = np.split(active, np.flatnonzero(np.diff(active) > pause * rate) + 1)
    return [(run[0] / rate, (run[-1] + 1) / rate) for run in runs if len(run) > least * rate]


def utterances(audio: np.ndarray, rate: int) -> list[tuple[float, float, np.ndarray]]:
    n = rate // 50
    spectrum = np.abs(np.fft.rfft(audio[: len(audio) // n * n].reshape(-1, n) * np.hanning(n))) ** 2
    level = np.convolve(10 * np.log10(spectrum[:, 6:80].sum(1) + 1e-12), np.ones(3) / 3, "same")
    floor, peak = np.percentile(level, [20, 99])
    return [
        (a, b, mfcc(audio[max(0, int((a - 0.04) * rate)) : int((b + 0.04) * rate)], rate, winfunc=np.hamming))
        for a, b in spans(level, floor + 0.35 * (peak - floor), 50, 0.35, 0.08)
    ]


def movements(hand: np.ndarray) -> list[tuple[float, float, np.ndarray]]:
    path = hand[:, 1:] / np.ptp(hand[:, 1:], axis=0).max()
    speed = np.linalg.norm(path[20:] - path[:-20], axis=1)
    found = spans(speed, 0.01, 100, 1.2, 0.3)
    return [(a + 0.1, b + 0.1, path[int(a * 100) + 10 : int(b * 100) + 10 : 4].copy()) for a, b in found]


class Lexicon:
    def __init__(self, method: str, stream: str) -> None:
        self.method, self.stream = method, stream
        self.examples: list[list[np.ndarray]] = []
        self.models: dict[int, Any] = {}

    def score(self, k: int, x: np.ndarray) -> float:
        if self.method == "hmm":
            return self.models[k].score(x) / len(x)
        from dtaidistance.dtw_ndim import distance_fast

        return -np.mean([distance_fast(x, e) / np.sqrt((len(x) + len(e)) / 2) for e in self.examples[k]])

    def fit(self, examples: list[np.ndarray]) -> Any:
        from hmmlearn.hmm import CategoricalHMM, GaussianHMM

        n = 7 if self.stream == "word" else 5
        parts = [np.vstack([np.array_split(e, n)[i] for e in examples]) for i in range(n)]
        options = {"n_components": n, "n_iter": 5, "init_params": ""}
        if self.stream == "word":
            model = CategoricalHMM(n_features=14, emissionprob_prior=1.05, params="e", **options)
            counts = np.array([np.bincount(part[:, 0], minlength=14) for part in parts]) + 0.05
            model.emissionprob_ = counts / counts.sum(1, keepdims=True)
        else:
            model = GaussianHMM(covars_prior=0.05, params="mc", **options)
            model.means_, model.covars_ = np.array([part.mean(0) for part in parts]), np.full((n, 3), 0.01)
        model.startprob_, model.transmat_ = np.eye(n)[0], 0.9 * np.eye(n) + 0.1 * np.eye(n, k=1)
        model.transmat_[-1, -1] = 1
        return model.fit(np.vstack(examples), [len(e) for e in examples])

    def hear(self, x: np.ndarray, frozen: bool) -> int | None:
        threshold = float(os.environ.get(f"PEER_{self.stream.upper()}", THRESHOLDS[self.method][self.stream]))
        k = int(np.argmax([self.score(k, x) for k in range(len(self.examples))] + [threshold]))
        if frozen:
            return k if k < len(self.examples) else None
        if k == len(self.examples):
            self.examples.append([])
        self.examples[k] = [*self.examples[k], x][-EXAMPLES:]
        if self.method == "hmm":
            self.models[k] = self.fit(self.examples[k])
        return k


def speech_features(method: str, said: list[np.ndarray], state: dict[str, Any]) -> list[np.ndarray]:
    if method == "hmm":
        from hmmlearn.hmm import GaussianHMM

        if "phones" not in state:
            phones = GaussianHMM(14, n_iter=10, random_state=0)
            state["phones"] = phones.fit(np.vstack(said[:100]), [len(x) for x in said[:100]])
        return [state["phones"].predict(x)[:, None] for x in said]
    said = [np.hstack([x - np.eye(13)[0] * x[:, 0].max(), delta(x, 2)]) for x in said]
    mean, deviation = state.setdefault("scale", (np.vstack(said).mean(0), np.vstack(said).std(0)))
    return [z / np.linalg.norm(z, axis=1, keepdims=True) for z in ((x - mean) / deviation for x in said)]


def replay(args: argparse.Namespace) -> None:
    data = np.load(args.recording / "streams.npz")
    state = pickle.loads(args.load.read_bytes()) if args.load else {}
    events: dict[str, list[tuple[float, float, Any]]] = defaultdict(list)

    def cluster(stream: str, found: list[tuple[float, float, np.ndarray]], features: list[np.ndarray]) -> None:
        lexicon = state.setdefault(stream, Lexicon(args.method, stream))
        events[stream] = [(a, b, lexicon.hear(x, args.frozen)) for (a, b, _), x in zip(found, features, strict=False)]

    if "audio" in data:
        found = utterances(data["audio"] / 32768, int(data["rate"]))
        cluster("word", found, speech_features(args.method, [x for *_, x in found], state))
    if "hand" in data:
        found = movements(data["hand"])
        cluster("action", found, [x for *_, x in found])
    meanings = events["action"]
    if "touch" in data:
        touch = data["touch"]
        meanings = [
            (*s, str(n))
            for n, on in zip(data["sensors"], touch.T[1:], strict=False)
            for s in spans(on, 0.5, 50, 0.1, 0)
        ]
    if args.pipeline in ("grounding", "commands"):
        counts = state.setdefault("counts", defaultdict(Counter))
        linked = events["concept" if args.pipeline == "grounding" else "command"]
        linked += events["action"]
        for a, b, word in events["word"]:
            partners = [meaning for start, end, meaning in meanings if start < b and a < end]
            if not args.frozen:
                counts[word].update(partners)
            if not partners and counts[word]:
                linked.append((a, b, counts[word].most_common(1)[0][0]))
    for stream, rows in events.items():
        for start, end, symbol in rows:
            print(json.dumps({"stream": stream, "start": start, "end": end, "decided": end, "symbol": symbol}))
    if args.save:
        args.save.write_bytes(pickle.dumps(state))


def store(args: argparse.Namespace) -> None:
    streams = {n: np.loadtxt(p, delimiter=",", skiprows=1) for n in ("hand", "touch") if (p := getattr(args, n))}
    if args.joints:
        streams["hand"] = np.loadtxt(args.joints, delimiter=",", skiprows=1, usecols=(0, 1, 2, 4))
    if args.touch:
        streams["sensors"] = args.touch.read_text().split("\n", 1)[0].split(",")[1:]
    if args.audio:
        streams["audio"], streams["rate"] = sf.read(args.audio, dtype="int16")
    args.out.mkdir()
    np.savez(args.out / "streams.npz", **streams)


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("method", choices=list(THRESHOLDS))
    parser.add_argument("verb", choices=["import", "replay"])
    parser.add_argument("pipeline", nargs="?")
    parser.add_argument("recording", nargs="?", type=Path)
    for option in ("audio", "hand", "joints", "touch", "out", "load", "save"):
        parser.add_argument(f"--{option}", type=Path)
    for flag in ("json", "frozen"):
        parser.add_argument(f"--{flag}", action="store_true")
    arguments = parser.parse_args()
    (store if arguments.verb == "import" else replay)(arguments)

"""Time audio to MFCC beside python_speech_features, on one thread, for calls of several lengths."""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import time
import timeit
from functools import partial

import numpy as np
from python_speech_features import mfcc

from wordbind.models.audio.spectra import Cepstra

RATE, SIZE, HOP = 22_050, 512, 256
peer = partial(mfcc, samplerate=RATE, winlen=SIZE / RATE, winstep=HOP / RATE, numcep=15, nfilt=30, nfft=SIZE)
peer = partial(peer, appendEnergy=False, winfunc=np.hamming)


def per_frame(function, samples: np.ndarray, frames: int) -> float:
    calls = max(1, 5000 // frames)
    best = min(timeit.repeat(lambda: function(samples), timer=time.process_time, number=calls, repeat=9))
    return 1e6 * best / calls / frames


def main() -> None:
    cepstra, times = Cepstra(RATE), []
    for frames in (50, 128, 256, 1024, 5168):
        samples = np.random.default_rng(0).normal(0, 0.1, SIZE + (frames - 1) * HOP).astype(np.float32)
        np.testing.assert_allclose(cepstra(samples), peer(samples), atol=2e-3)
        ours, theirs = per_frame(cepstra, samples, frames), per_frame(peer, samples, frames)
        times.append((ours, theirs))
        print(f"{frames:5} frames: wordbind {ours:.2f} us a frame, the peer {theirs:.2f}, {theirs / ours:.1f}x")
    ours, theirs = np.min(times, axis=0)
    print(f"best against best: {theirs / ours:.1f}x; a word against the peer's best: {theirs / times[0][0]:.1f}x")


if __name__ == "__main__":
    main()

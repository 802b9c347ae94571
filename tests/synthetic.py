"""Synthetic sessions: buzzing "words" with gliding formants, and smooth loops of the hand."""

import numpy as np

from wordbind.sources import Arrays

RATE = 16_000
FORMANTS = [
    [(300, 2300), (750, 1200), (350, 800)],
    [(750, 1200), (300, 800), (450, 2000)],
    [(450, 900), (450, 2100), (800, 1500)],
    [(300, 1700), (600, 1700), (300, 2600)],
    [(800, 1700), (350, 2400), (700, 1000)],
    [(300, 700), (800, 1300), (300, 2300)],
]
REST = np.array([-0.25, 0.15, 0.0])


def word(kind, rng, rate=RATE):
    time = np.arange(int(rng.uniform(0.45, 0.55) * rate)) / rate
    progress = time / time[-1]
    pitch = rng.uniform(115, 125)
    formants = (
        FORMANTS[kind] if kind < len(FORMANTS) else np.random.default_rng(kind).uniform((250, 700), (900, 3000), (3, 2))
    )
    tracks = [np.interp(progress, np.linspace(0.15, 0.85, len(track)), track) for track in np.transpose(formants)]
    harmonics = pitch * np.arange(1, 30)[:, None]
    gains = 0.02 + sum(np.exp(-(((harmonics - track * rng.uniform(0.98, 1.02)) / 140) ** 2)) for track in tracks)
    sound = (gains * np.sin(2 * np.pi * harmonics * time)).sum(axis=0)
    return 0.05 * sound * np.minimum(1, 12 * np.minimum(progress, 1 - progress))


def gesture(kind, rng, rate=100):
    """A loop from rest and back, in metres from rest."""
    progress = np.linspace(0, 1, int(rng.uniform(1.4, 1.7) * rate))
    angle = 2 * np.pi * (progress - np.sin(2 * np.pi * progress) / (2 * np.pi))
    loop = np.column_stack([0.12 * (1 - np.cos(angle)), 0.08 * np.sin(angle), np.zeros_like(angle)])
    return np.roll(loop, kind, axis=1) * (-1) ** (kind // 3) * rng.uniform(0.95, 1.05)


def reach(start, end, rows=60):
    """A straight move of minimum jerk."""
    share = np.linspace(0, 1, rows)[:, None]
    return start + (end - start) * share**3 * (10 - 15 * share + 6 * share**2)


def sound(words, seconds, seed=0, noise=0.002, rate=RATE):
    """Each (time, kind) said over noise. A tuple of kinds is a sentence."""
    rng = np.random.default_rng(seed)
    samples = rng.normal(0, noise, int(seconds * rate))
    for time, kind in words:
        said = np.concatenate([word(each, rng, rate) for each in np.atleast_1d(kind)])[
            : len(samples) - int(time * rate)
        ]
        samples[int(time * rate) :][: len(said)] += said
    return samples


def path(gestures, seconds, seed=0):
    """Times and hand positions at 100 Hz, with each (time, kind) performed."""
    rng = np.random.default_rng(seed)
    hand = REST + rng.normal(0, 1e-4, (int(seconds * 100), 3))
    for time, kind in gestures:
        move = gesture(kind, rng)
        hand[int(time * 100) :][: len(move)] += move
    return np.arange(len(hand)) / 100, hand


def sightings(things, seconds, seed=0, rate=10, width=32):
    """Times and embeddings, with each (time, kind) in view for 1.5 s from an angle of its own, and NaN between."""
    rng, times = np.random.default_rng(seed), np.arange(int(seconds * rate)) / rate
    values = np.full((len(times), width), np.nan)
    for time, kind in things:
        rows = (times >= time) & (times < time + 1.5)
        view = np.random.default_rng([2, kind]).normal(1, 1, width) + rng.normal(0, 0.2, width)
        values[rows] = view + rng.normal(0, 0.2, (rows.sum(), width))
    return times, values


def angles(hand):
    """Joint angles that move with a path."""
    joints = np.tile([-40.0, 50, 15, 60, 0, -10, 0], (len(hand), 1))
    joints[:, [0, 1, 3]] += 150 * (hand - REST)
    return joints


def lessons(kinds, seed=0, joints=False):
    """Every 4 s from 1.5 s on, a gesture is shown and named."""
    starts = 1.5 + 4 * np.arange(len(kinds))
    seconds = starts[-1] + 4.5
    times, hand = path(zip(starts, kinds, strict=True), seconds, seed)
    arm = {"joints": (times, angles(hand)), "side": "right", "hardware": "2"} if joints else {"hand": (times, hand)}
    samples = sound(zip(starts + 0.5, kinds, strict=True), seconds, seed)
    return Arrays(audio=(np.round(samples * 32767).astype(np.int16), RATE), **arm)


def same_grouping(symbols, kinds):
    """Whether the symbols are the kinds under some one-to-one naming."""
    return None not in symbols and len(set(zip(symbols, kinds, strict=True))) == len(set(symbols)) == len(set(kinds))

"""Words with meanings, from a tutor who sometimes slips and sometimes changes their mind."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordbind.models.arrays import Floats, Singles
from wordbind.models.lexicon import Lexicon
from wordbind.models.lexicon.evidence import margin
from wordbind.models.lexicon.tally import DISTANCE, NONE
from wordbind.models.lexicon.warping import as_frames

BAR = 0.61  # the share of the way from other words to an entry's own takes that a command must come
CAUTION = 0.15  # more, while no word has been repeated
REPETITION, STRANGER = -5.5, -2.0  # first guesses at the distance between takes of one word, and of two
GUESSES = 4  # takes that the first is worth
SHARPNESS = 18.0  # log odds of being a command for each unit over the bar, as measured
HASTE = 0.2  # margin lent to entries of one take: a distinction that rests on so little is likelier a correction
FAVOUR = 0.1  # margin lost for each unit of distance by which the word that was heard tells two entries apart
FADING = 0.75  # of a lesson's vote, with each later lesson of the same word


def vote(labels: list[int]) -> tuple[int, float]:
    """The label that wins among lessons, of which the newest is first, and its share of the votes."""
    votes = np.bincount(labels, FADING ** np.arange(len(labels)))
    return int(votes.argmax()), float(votes.max() / votes.sum())


@dataclass
class Vocabulary:
    """A lexicon whose entries are named by their labels, so that it keeps apart whatever the tutor does.

    One word that was given two labels makes two entries that cannot be told apart. Their takes then vote:
    p(y) is proportional to the sum of FADING^age over the takes with label y, where the newest has age 0.
    So one slip does not undo two good lessons, and one correction undoes one bad one.

    >>> time = np.linspace(0, 1, 50)[:, None]
    >>> rise, arch = np.hstack([time, time**2]), np.hstack([time, np.sin(3 * time)])
    >>> vocabulary = Vocabulary()
    >>> for path, label in [(rise, 0), (arch, 0), (1.02 * arch, 1)]:
    ...     _ = vocabulary.learn(path, label)
    >>> [vocabulary.recognise(path)[0] for path in (rise, arch, arch[::-1])]
    [0, 1, None]
    """

    lexicon: Lexicon = field(default_factory=Lexicon)
    keywords: dict[int, list[int]] = field(default_factory=dict)
    """For each word that is found inside sentences, by its pattern, the labels of its lessons: the newest first."""

    def recognise(self, features: Floats, leniency: float = 0.0) -> tuple[int | None, float]:
        """The label of features `(frames, d)`, or None, and the confidence. Leniency lowers the bar."""
        if (symbol := self.lexicon.recognise(features, math.inf).symbol) is None:
            return None, 0.0
        symbols, distances = self.lexicon.symbols, self.lexicon.memory.distances(as_frames(features))
        groups = [group for group in symbols if symbols[group] == symbol]
        own = min(groups, key=lambda group: distances[self.lexicon.memory.tally.members(group)].mean())
        rivals = self._rivals(own, distances)
        sure = (1 + math.tanh(SHARPNESS * (self._closeness(own, rivals, distances) + leniency) / 2)) / 2
        if sure <= 0.5:
            return None, sure
        entries = map(self.lexicon.entry, {symbols[group] for group in rivals})
        lessons = sorted((-take.number, int(entry.name or 0)) for entry in entries for take in entry.takes)
        label, share = vote([label for _, label in lessons])
        return label, sure * share

    def learn(self, features: Floats, label: int, raw: NDArray[Any] | None = None) -> int | None:
        """Give the number of the take."""
        lexicon = self.lexicon
        take = lexicon.learn(features, raw, name=str(label)).take
        for group in lexicon.symbols:  # a full group would pass over most lessons, and each must have its vote
            lexicon.memory.keep_newest(group, lexicon.takes - 1)
        return take

    def _closeness(self, own: int, rivals: list[int], distances: Singles) -> float:
        """By how much a word passes the bar, on a scale from the other meanings' takes, 0, to the group's own, 1."""
        tally = self.lexicon.memory.tally
        sizes, within = tally.sizes, np.diagonal(tally.sums[..., DISTANCE]) / np.maximum(tally.sizes - 1, 1)
        repeated = sizes[sizes > 1].sum()
        usual = (within[sizes > 1].sum() + GUESSES * REPETITION) / (repeated + GUESSES)
        expected = (within[own] * (sizes[own] - 1) / sizes[own] + usual) / sizes[own]
        others = distances[(tally.groups != NONE) & ~np.isin(tally.labels[tally.groups], tally.labels[rivals])]
        background = others.mean() if len(others) else STRANGER
        closeness = (background - distances[tally.members(own)].mean()) / max(background - expected, 1)
        return float(closeness - BAR - CAUTION * GUESSES / (repeated + GUESSES))

    def _rivals(self, own: int, distances: Singles) -> list[int]:
        """The group that a word was taken for, and those that sound the same."""
        symbols, tally, norms = self.lexicon.symbols, self.lexicon.memory.tally, self.lexicon.norms(False)

        def same(group: int) -> bool:
            farther = distances[tally.members(group)].mean() - distances[tally.members(own)].mean()
            haste = HASTE / tally.sizes[[own, group]].max()
            return bool(margin(tally, own, group, norms) + haste > FAVOUR * farther)

        return [group for group in symbols if group == own or same(group)]

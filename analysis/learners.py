"""All that reports and repairs know of the insides of the built-in learners."""

from collections import Counter
from typing import Any

import numpy as np

from wordbind.data.events import Symbol
from wordbind.dsl.operator import Operator
from wordbind.errors import WordbindError
from wordbind.models.hmm import Gaussian
from wordbind.operators import CHMM, LVQ, Concepts, HMMClusterer, Lexicon, Vocabulary

Learner = Operator[Any, Any]
Weights = dict[tuple[Symbol, int, Symbol], float]
"""How strongly a concept goes with a symbol of a side, by (concept, side, symbol)."""

STATES = 6  # of the HMM that pictures an entry of a Lexicon


def takes_by_symbol(learner: Learner) -> dict[Any, int | None] | None:
    """A learner's entries, with their takes if it counts them. None if it is of a kind that is not known here."""
    match learner:
        case Lexicon():
            return {entry.symbol: entry.heard for entry in learner.model.entries()}
        case HMMClusterer():
            return dict(learner.takes)
        case Concepts():
            return dict.fromkeys(learner.model.members())
        case CHMM():
            return dict.fromkeys(range(learner.concepts))
        case Vocabulary():
            lessons: Counter[Symbol] = Counter()
            for entry in learner.model.lexicon.entries():
                lessons[learner.meanings[int(entry.name or 0)]] += entry.heard
            return dict(lessons)
        case LVQ():
            totals = zip(learner.meanings, learner.codebook.counts.sum(axis=0).tolist(), strict=False)
            return {meaning: total for meaning, total in totals if total}
    return None


def protect(learner: Learner, symbol: Any, name: str | None) -> None:
    """A Lexicon never retires an entry that has a name, nor merges it with one of another name."""
    if isinstance(learner, Lexicon):
        learner.model.rename(symbol, name)


def remove(learner: Learner, symbol: Any, heir: Any | None) -> None:
    """Merge an entry into its heir, or with None forget it."""
    match learner:
        case Lexicon() | HMMClusterer():
            lexicon = learner.model if isinstance(learner, Lexicon) else learner
            if heir is None:
                lexicon.forget(symbol)
            else:
                lexicon.merge(symbol, heir)
        case Vocabulary():
            words, label = learner.model.lexicon, str(learner.meanings.index(symbol))
            for word in (entry.symbol for entry in words.entries() if entry.name == label):
                if heir is None:
                    words.forget(word)
                else:
                    words.rename(word, str(learner.meanings.index(heir)))
        case LVQ():
            _relabel_cells(learner, symbol, heir)
        case Concepts() | CHMM():
            raise WordbindError(f"'{learner.name}' follows from the entries that it joins; merge or forget those")
        case _:
            raise WordbindError(f"the entries of a {type(learner).__name__} can be named, but not merged or forgotten")


def gaussians(learner: Learner, symbol: Any) -> list[Gaussian]:
    """The output distributions of an entry's HMMs, if it has any."""
    match learner:
        case Lexicon():
            return [learner.model.entry(symbol).hmm(STATES).emission]
        case HMMClusterer():
            return [hmm.emission for hmm, its in zip(learner.gaussian, learner.symbols, strict=False) if its == symbol]
    return []


def concept_weights(learner: Learner) -> Weights | None:
    """The observation matrices of a CHMM, or the lessons that Concepts remembers."""
    weights: Weights = {}
    match learner:
        case CHMM() if learner.hmm:
            for side, table in enumerate(learner.hmm.emission.streams):
                weights |= {(row, side, column): p for (row, column), p in np.ndenumerate(table.probabilities)}
        case Concepts():
            for pair, lessons in learner.model.counts().items():
                for side in (0, 1):  # each symbol counts for its partner's concept, so that slips show
                    key = (learner.model.concepts[1 - side][pair[1 - side]], side, pair[side])
                    weights[key] = weights.get(key, 0) + lessons
        case _:
            return None
    return weights


def _relabel_cells(learner: LVQ, symbol: Any, heir: Any | None) -> None:
    book, label = learner.codebook, learner.meanings.index(symbol)
    if heir is not None:
        book.counts[:, learner.meanings.index(heir)] += book.counts[:, label]
    kept = np.flatnonzero((book.counts.argmax(axis=1) != label) | (heir is not None))
    book.counts[:, label] = 0
    book.vectors, book.counts, book.won = book.vectors.take(kept, axis=1), book.counts[kept], book.won[kept]

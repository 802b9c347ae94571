"""The cases. Each yields one dict of figures for each tutor, and has targets: the most that their means may be."""

from collections.abc import Callable, Iterator
from functools import partial

from tutoring.bench import ENCODER, Bench
from tutoring.cases.actions import actions, hesitant, no_home, signs, sketches
from tutoring.cases.commands import chatter, commands, untaught_commands
from tutoring.cases.grounding import corrected, grounding, surgery, unbroken
from tutoring.cases.sentences import sentences, two_keywords
from tutoring.cases.words import family, few_words, strangers, uneven_words, words
from tutoring.scoring import Figures

SOLO = ("crm", "grid", "objects", "thai")  # the sets of sentences that have a folder for each speaker
SENTENCE_TARGETS = {"recall": 8.0, "misplaced": 15.0, "unknown-accepted": 8.0}

CASES: dict[str, tuple[Callable[[Bench], Iterator[Figures]], Figures]] = {
    "words-12": (partial(words, language="arabic", n=12), {"first": 3.6, "settled": 1.8, "fresh": 3.0}),
    "words-2": (partial(words, language="arabic", n=2), {"first": 3.6, "settled": 1.8}),
    "words-40": (partial(words, language="arabic", n=40), {"first": 7.3, "settled": 3.6, "fresh": 5.0}),
    "words-uneven": (uneven_words, {"settled": 5.0}),
    "words-noisy": (partial(words, language="arabic", n=12, snr_db=12, gain=0.1), {"settled": 3.6}),
    "words-telephone": (partial(words, language="digits", n=10), {"first": 7.3, "settled": 3.6}),
    "words-tones": (partial(words, language="mandarin", n=20), {"settled": 5.0}),
    "words-unknown": (partial(words, language="arabic", n=12, unknown=28), {"fresh": 4.0, "unknown-accepted": 5.0}),
    "words-chatter": (partial(chatter, pipeline="words", stream="word"), {"unknown-accepted": 0.5}),
    "actions-4": (partial(actions, n=4, size=0.4), {"first": 3.0, "settled": 1.5}),
    "actions-all": (partial(actions, n=None, size=0.4), {"first": 6.0, "settled": 3.0, "fresh": 5.0}),
    "actions-joints": (partial(actions, n=None, size=0.4, joints=True), {"first": 6.0, "settled": 3.0}),
    "actions-small": (partial(actions, n=None, size=0.12), {"first": 6.0, "settled": 3.0}),
    "grounding-4": (partial(grounding, n=4), {"recall": 1.5}),
    "grounding-12": (partial(grounding, n=12), {"recall": 2.0}),
    "grounding-bilingual": (partial(grounding, n=8, bilingual=True), {"recall": 3.0}),
    "grounding-sloppy": (partial(grounding, n=12, sloppy=0.12), {"recall": 6.0}),
    "commands-languages": (commands, {"error": 5.0, "wrong": 0.5}),
    "commands-chatter": (partial(chatter, pipeline="commands", stream="command"), {"unknown-accepted": 1.0}),
    "commands-untaught": (untaught_commands, {"unknown-accepted": 2.0, "wrong": 0.3, "missed": 6.0}),
    "grounding-corrected": (corrected, {"recall": 3.0}),
    "words-twice": (partial(few_words, n=12, times=2), {"fresh": 5.0}),
    "sentences-one": (partial(sentences, sets=SOLO, shown=10), SENTENCE_TARGETS),
    "sentences-japanese": (partial(sentences, sets=("objects",), shown=10), SENTENCE_TARGETS),
    "sentences-two": (two_keywords, {"recall": 10.0}),
    "encoder-sentences-one": (
        partial(sentences, sets=SOLO, shown=6, options=ENCODER),
        {"recall": 3.0, "misplaced": 10.0, "unknown-accepted": 3.0},
    ),
    "encoder-sentences-two": (partial(two_keywords, options=ENCODER), {"recall": 4.0}),
    "encoder-crowd": (
        partial(sentences, sets=("coffee",), shown=10, options=ENCODER),
        {"recall": 5.0, "unknown-accepted": 8.0},
    ),
    "encoder-stranger": (strangers, {"fresh": 8.0, "unknown-accepted": 8.0}),
    "encoder-family": (family, {"first": 10.0, "settled": 4.0}),
    "encoder-words-40": (partial(few_words, n=40, times=8, options=ENCODER), {"first": 3.6, "settled": 1.0}),
    "flow-no-home": (no_home, {"first": 10.0, "settled": 4.0}),
    "flow-hesitant": (hesitant, {"settled": 5.0}),
    "flow-unbroken": (unbroken, {"recall": 6.0}),
    "flow-surgery": (surgery, {"recall": 20.0}),
    "shapes-sketches": (sketches, {"first": 6.0, "settled": 3.0}),
    "shapes-signs": (signs, {"first": 15.0, "settled": 8.0}),
}

"""Grounding with and without the edge from the concepts back to the lexicons. Percent error."""

import numpy as np
from tutoring import Bench, arguments
from tutoring.bench import run
from tutoring.corpus import if_present, read_words
from tutoring.scoring import clustering_error

from wordbind import Pipeline
from wordbind.operators import Concepts, Lexicon, OverlapSynchronizer
from wordbind.pipelines import grounding
from wordbind.pipelines.standard import movements, utterances

KINDS, SHOWINGS, SEEDS = 12, 6, range(5)
ROOMS = {"Arabic": ("arabic", 30), "Arabic at 12 dB": ("arabic", 12), "Mandarin near pairs": ("mandarin", 30)}

lexicons = utterances | Lexicon(name="word"), movements | Lexicon(name="action")
PIPELINES = {"off": Pipeline(lexicons | OverlapSynchronizer() | Concepts(name="concept")), "on": grounding}


def errors(bench: Bench, words: list, snr_db: float) -> list[list[float]]:
    """For each pipeline: words and actions as first named, and concepts recalled from a fresh word or gesture."""
    moves = bench.pick((paths for takes in bench.gestures() for paths in takes.values()), KINDS)
    lessons, exam = bench.session(snr_db=snr_db), bench.session(snr_db=snr_db)
    for kind, take in bench.pick(np.ndindex(KINDS, SHOWINGS)):
        lessons.lesson(str(kind), word=words[kind][take], gesture=moves[kind][take])
    for kind, take in bench.pick(np.ndindex(KINDS, 2)):
        exam.lesson(str(kind), word=words[kind][SHOWINGS + take])
        exam.lesson(str(kind), gesture=moves[kind][SHOWINGS + take])
    rows, noise = [], bench.rng.bit_generator.state
    for pipeline in PIPELINES.values():
        bench.rng.bit_generator.state = noise
        taught = run(pipeline, lessons)
        examined = run(pipeline, exam, load=taught.model, frozen=True)
        scored = (lessons, taught["word"]), (lessons, taught["action"]), (exam, examined["concept"])
        rows.append([clustering_error(session.truth, table.to_pylist()) for session, table in scored])
    return rows


corpus = arguments(__doc__).parse_args().corpus
print("| Words | Feedback | Words, first | Actions, first | Recall |\n|---|---|--:|--:|--:|")
for room, (language, snr_db) in ROOMS.items():
    with if_present(corpus, room):
        runs = []
        for bench in (Bench(corpus, seed) for seed in SEEDS):
            for speaker in bench.speakers(language):
                words = list(read_words(speaker).values())
                # The near pairs come first among the Mandarin words.
                runs.append(errors(bench, words if language == "mandarin" else bench.pick(words), snr_db))
        for switch, means in zip(PIPELINES, np.mean(runs, axis=0), strict=True):
            print(f"| {room} | {switch} |", " | ".join(f"{mean:.1f}" for mean in means), "|", flush=True)

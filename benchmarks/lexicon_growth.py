"""A lexicon's size, memory and time a word: over 2,000 presentations of 12 words, and with 40 and 200 entries.

Times are the processor's, and cover the features and the decision, with learning on.
"""

import io
import time
from dataclasses import replace

import numpy as np
from tutoring import Bench, arguments
from tutoring.bench import run
from tutoring.corpus import RATE, read_words
from tutoring.scoring import clustering_error

from wordbind import Pipeline
from wordbind.models.audio.voice import Voice
from wordbind.operators import Lexicon
from wordbind.pipelines.standard import sounds
from wordbind.state.archive import write_archive

corpus = arguments(__doc__).parse_args().corpus
bench = Bench(corpus, 0)
speakers = [list(read_words(speaker).values()) for speaker in bench.speakers("arabic")]
voice = Voice(RATE)


def present(lexicon: Lexicon, lessons: list[tuple[int, np.ndarray]]) -> str:
    """Say each (word, take) over room noise, and give a row of the table."""
    session, segments, events, seconds = bench.session(), [], [], []
    for word, take in lessons:
        session.lesson(str(word), word=take)
    run(Pipeline(sounds.tap(segments.append)), session, collect=False)
    for segment in segments:
        began = time.process_time()
        *_, token = lexicon.process(segment.but(features=voice(segment.raw[:, 0])))
        seconds.append(time.process_time() - began)
        events.append(token.record(lexicon.facts))
    write_archive(saved := io.BytesIO(), lexicon.snapshot("learned"))
    median, worst = 1e3 * np.percentile(seconds, [50, 99])
    return (
        f"{len(lexicon.model.usage)} | {len(lexicon.model.memory.takes)} | {len(saved.getvalue()) / 1e6:.1f} | "
        f"{median:.1f} | {worst:.1f} | {clustering_error(session.truth, events):.1f} |"
    )


def draw(words: list, takes: int) -> list[tuple[int, np.ndarray]]:
    return bench.pick((word, take) for word, said in enumerate(words) for take in bench.pick(said, takes))


fresh = Lexicon()
present(replace(fresh), draw(speakers[0][:3], 6))  # compiles, or loads, the kernels
print("| Words | Presentations | Entries | Takes held | Saved, MB | Median, ms | 99th percentile, ms | Error, % |")
print("|---|" + "--:|" * 7)
for number, words in enumerate(speakers):
    lexicon, words = replace(fresh), bench.pick(words, 12)
    for part in range(1, 9):
        row = present(lexicon, bench.pick(draw(words, 10) * 3, 250))
        if part == 8 or (number == 0 and part in (1, 2, 4)):
            print(f"| 12, speaker {number + 1} | {250 * part} | {row}", flush=True)
for count in (40, 200):
    lexicon, words = replace(fresh), [word for speaker in speakers for word in speaker][:count]
    for _ in range(4):
        row = present(lexicon, draw(words, 5))
    print(f"| {count} | {20 * count} | {row}", flush=True)

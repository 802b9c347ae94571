"""An hour of twenty named gestures that never stop, beside an hour of them with rests, with learning on."""

import time
import tracemalloc

import numpy as np
from tutoring import Bench, arguments
from tutoring.corpus import read_words
from tutoring.scoring import clustering_error

from wordbind import Model
from wordbind.pipelines import grounding
from wordbind.sinks import Callback
from wordbind.sources import Recording

KINDS, SHOWINGS, MINUTES = 20, 6, 60


def megabytes(recording: Recording, model: Model) -> list[float]:
    """What Python holds at the end of each third of a run."""
    held = {}

    def note(event) -> None:
        held[event.end // (20 * MINUTES)] = tracemalloc.get_traced_memory()[0] / 1e6

    tracemalloc.start()
    grounding.run(recording, load=model, sinks=[Callback(note, "action")], collect=False)
    tracemalloc.stop()
    return [held[third] for third in range(3)]


parser = arguments(__doc__)
parser.add_argument("--memory", action="store_true", help="trace it too, which is slow")
options = parser.parse_args()
bench = Bench(options.corpus)
moves = list(bench.all_gestures().values())
moves += [[path[::-1] for path in paths] for paths in moves[: KINDS - len(moves)]]  # some are also shown backwards
words = bench.pick(read_words(bench.speakers("arabic")[0]).values(), KINDS)

print("| Session | Gestures | CPU, s | Error, % | Latency, s: median | 99th percentile |\n|---|--:|--:|--:|--:|--:|")
for title, rest in (("With rests of 2 s", 2.0), ("Unbroken", 0.0)):
    lessons, hour = bench.flow(), bench.flow()
    for kind, take in bench.pick(np.ndindex(KINDS, SHOWINGS)):
        lessons.show(str(kind), moves[kind][take], words[kind][take], rest)
    while hour.now < 60 * MINUTES:
        kind, take = bench.rng.integers(KINDS), bench.rng.integers(SHOWINGS, 9)
        hour.show(str(kind), moves[kind][take], words[kind][take], rest)
    lessons.now += 3
    model, recording = grounding.run(Recording(bench.record(lessons))).model, Recording(bench.record(hour))
    began = time.process_time()
    events = [each for each in grounding.run(recording, load=model)["action"].to_pylist() if each["symbol"] is not None]
    seconds, error = time.process_time() - began, clustering_error(hour.truth, events)
    median, worst = np.percentile([event["decided"] - event["end"] for event in events], [50, 99])
    print(f"| {title} | {len(hour.truth)} | {seconds:.1f} | {error:.1f} | {median:.2f} | {worst:.2f} |", flush=True)
    if options.memory and not rest:
        print("\nMB after each third:", *(f"{each:.0f}" for each in megabytes(recording, model)))

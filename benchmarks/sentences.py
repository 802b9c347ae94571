"""What `tutor` replies to sentences, and how soon. With --hours, its memory over hours of talk instead."""

import resource
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from tutoring import Bench, arguments
from tutoring.bench import run
from tutoring.corpus import read_sentences

from wordbind import Sink
from wordbind.pipelines import tutor
from wordbind.runtime.source import Stored
from wordbind.sources import Files

PART = 120  # seconds of a long session that are made at a time


class Stopwatch(Sink):
    """The processor time of each block."""

    def open(self, ports):
        self.times = [time.process_time()]

    def write(self, stream, item):
        pass

    def advance(self, until):
        self.times.append(time.process_time())


def peak():
    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3:.0f} MB at most"


def replies(corpus, pipeline, crowd, seeds):
    """Ten lessons of each keyword, or all but three. Then fresh sentences, with a keyword and without."""
    counts, delays, blocks = defaultdict(list), [], []
    for bench, speaker in (
        (Bench(corpus, seed), each) for seed in seeds for each in sorted(corpus.glob("sentences/*/*"))
    ):
        if speaker.name == "many" and not crowd:
            continue
        keywords, said = read_sentences(speaker)
        holding = [bench.pick(s for s in said if s.spans.keys() & set(keywords) == {word}) for word in keywords]
        moves, lessons = bench.pick(bench.all_gestures().values()), bench.session()
        for kind, take in bench.pick((k, t) for k, each in enumerate(holding) for t in range(min(10, len(each) - 3))):
            lessons.lesson(None, word=holding[kind][take].sound(), gesture=moves[kind][take % 6])
        model = run(pipeline, lessons, sinks=[watch := Stopwatch()], chunk=0.1).model
        blocks += np.diff(watch.times)[1:].tolist()
        talk = bench.pick((s for s in said if not s.spans.keys() & set(keywords)), 50)
        for title, questions in (("with a keyword", [s for each in holding for s in each[-3:]]), ("without", talk)):
            exam = bench.session()
            for question in questions:
                exam.lesson(None, word=question.sound())
            for frozen in (False, True):
                table = run(pipeline, exam, load=model, frozen=frozen)["reply"].to_pylist()
                for asked in exam.truth:
                    given = [
                        row["decided"] - asked.end for row in table if asked.start - 0.4 < row["start"] < asked.end
                    ]
                    counts[title + ", frozen" * frozen, speaker.parent.name].append(bool(given))
                    delays += given
    for title in dict.fromkeys(title for title, _ in counts):
        sets = {name: each for (its, name), each in counts.items() if its == title}
        every, listed = np.concatenate([*sets.values()]), (f"{name} {np.mean(x):.1%}" for name, x in sets.items())
        print(f"replies {title}: {every.mean():.1%} of {len(every)} ({', '.join(listed)})")
    print("s from a sentence's end to its reply: median {:.2f}, p99 {:.2f}".format(*np.percentile(delays, [50, 99])))
    print(
        f"while taught in blocks of 0.1 s: {np.mean(blocks) / 0.1:.1%} of a core, at most {max(blocks):.2f} s a block"
    )


class Talk(Stored):
    """Sentences of every set in the corpus. About half of those with a keyword are lessons."""

    def __init__(self, corpus, hours):
        self.bench, self.end, self.parts = Bench(corpus), 3600 * hours, {}
        self.moves = list(self.bench.all_gestures().values())
        sets = [read_sentences(speaker) for speaker in sorted(corpus.glob("sentences/*/*"))]
        kinds = {word: kind for kind, word in enumerate(dict.fromkeys(word for words, _ in sets for word in words))}
        self.said = [(s, [kinds[w] for w in words if w in s.spans]) for words, said in sets for s in said]
        self.part(0)

    def part(self, number):
        if number not in self.parts:
            session, rng = self.bench.session(), self.bench.rng
            while session.now < PART - 16:
                sentence, kinds = self.said[rng.integers(len(self.said))]
                shown = kinds and kinds[0] < len(self.moves) and (rng.random() < 0.5 or not session.moves)
                session.lesson(None, sentence.sound(), self.bench.pick(self.moves[kinds[0]])[0] if shown else None)
            session.lesson(None, gesture=self.moves[0][0])
            session.now = PART
            with tempfile.TemporaryDirectory() as folder:
                options = session.write(Path(folder) / "session")
                files = Files(audio=options[1], hand=options[3])
                self.facts = files.facts
                self.parts = {number - 1: self.parts.get(number - 1), number: {s: [*files.read(s)] for s in self.facts}}
        return self.parts[number]

    def read(self, stream):
        for number in range(int(self.end // PART)):
            shift = number * PART
            if stream == "audio" and shift % 3600 == 0:
                print(f"after {shift // 3600} h: {peak()}")
            for block in self.part(number)[stream]:
                moved = (
                    {"index": block.index + round(shift * block.rate)}
                    if stream == "audio"
                    else {"times": block.times + shift}
                )
                yield block.but(until=block.until + shift, **moved)


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--encoder", default="")
    parser.add_argument("--seeds", type=int, nargs="+", default=[11, 12])
    parser.add_argument("--hours", type=int)
    args = parser.parse_args()
    chosen = tutor.set({"voice_features.encoder": args.encoder, "keywords.encoder": args.encoder})
    if args.hours:
        model = chosen.run(Talk(args.corpus, args.hours), collect=False).model
        print(f"at the end: {peak()}")
        print(*(f"{name}: {step.summary[0][:40]}" for name, step in model.steps.items()), sep="\n")
    else:
        replies(args.corpus, chosen, bool(args.encoder), args.seeds)

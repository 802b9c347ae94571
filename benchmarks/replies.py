"""How often `tutor` answers a word with an action, after four words and gestures were shown six times each."""

from collections import Counter

from tutoring import Bench, arguments
from tutoring.bench import run
from tutoring.corpus import read_words

from wordbind.pipelines import tutor

corpus = arguments(__doc__).parse_args().corpus
languages = [name for name in ("arabic", "mandarin", "digits") if (corpus / "speech" / name).exists()]
asked, answered = Counter(), Counter()
for bench in (Bench(corpus, seed) for seed in (6, 7, 8)):
    gestures = [paths for takes in bench.gestures() for paths in takes.values()]
    for speaker in (each for language in languages for each in bench.speakers(language)):
        words, moves = bench.pick(read_words(speaker).values()), bench.pick(gestures, 4)
        lessons = bench.session()
        for kind, take in bench.pick((kind, take) for kind in range(4) for take in range(6)):
            lessons.lesson(None, word=words[kind][take], gesture=moves[kind][take])
        model = run(tutor, lessons).model
        fresh = [takes[take] for take in range(6, 10) for takes in words[:4]]
        for title, questions in (("taught", fresh), ("untaught", [takes[0] for takes in words[4:]])):
            exam = bench.session()
            exam.lesson(None, gesture=moves[0][7])
            for question in questions:
                exam.lesson(None, word=question)
            for frozen in (False, True):
                replies = run(tutor, exam, load=model, frozen=frozen)["reply"]["lexicon"].to_pylist()
                asked[title, frozen] += len(questions)
                answered[title, frozen] += replies.count("action")

for (title, frozen), total in asked.items():
    print(f"{title} words{', frozen' * frozen}: {100 * answered[title, frozen] / total:.1f}% of {total}")

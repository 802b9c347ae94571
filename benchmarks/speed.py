"""Time whole-process replay of one long grounding session beside the peer script, in turns."""

import shlex
import sys
import time

import numpy as np
from tutoring import Bench, arguments
from tutoring.bench import ENCODER, WORDBIND, peer
from tutoring.corpus import read_sentences, read_words
from tutoring.scoring import clustering_error


def main() -> int:
    parser = arguments(__doc__)
    parser.add_argument("--cli", type=shlex.split, default=WORDBIND, help="the program under test")
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--pipeline", default="grounding")
    parser.add_argument("--peer", choices=["hmm", "dtw"], default="hmm")
    parser.add_argument("--target", type=float, default=15, help="least speed-up over the peer")
    parser.add_argument("--sentences", action="store_true", help="name the gestures in whole sentences")
    parser.add_argument("--encoder", action="store_true", help="give the program under test its speech encoder")
    args = parser.parse_args()

    ours, theirs = Bench(args.corpus, cli=args.cli), Bench(args.corpus, cli=peer(args.peer))
    moves = ours.all_gestures()
    names = dict(zip(ours.pick(moves, 12), ours.pick(read_words(ours.speakers("arabic")[0]).values()), strict=False))
    if args.sentences:
        keywords, said = read_sentences(args.corpus / "sentences/grid/s1")
        names = {
            kind: [s.sound() for s in said if word in s.spans] for kind, word in zip(names, keywords, strict=False)
        }
    ours.options, ours.patience = ENCODER * args.encoder, 8.0
    session = ours.session()
    while session.now < 60 * args.minutes:
        kind = ours.pick(names)[0]
        session.lesson(kind, word=ours.pick(names[kind])[0], gesture=ours.pick(moves[kind])[0])

    sides = {"ours": (ours, args.pipeline, ours.record(session)), "peer": (theirs, "grounding", theirs.record(session))}
    seconds, errors = dict.fromkeys(sides, np.inf), {}
    for _ in range(3):
        for name, (bench, pipeline, recording) in sides.items():
            start = time.perf_counter()
            events = bench.replay(pipeline, recording, "concept")
            seconds[name] = min(seconds[name], time.perf_counter() - start)
            errors[name] = clustering_error(session.truth, events)
    for name, least in seconds.items():
        print(f"{name}: {least:.1f} s, {session.now / least:.0f}x real time, error {errors[name]:.1f}%")
    ratio = seconds["peer"] / seconds["ours"]
    worse = errors["ours"] > errors["peer"] + 1
    print(f"{args.pipeline}: {ratio:.1f}x the {args.peer} peer (target {args.target})" + worse * ", with more errors")
    return ratio < args.target or worse


if __name__ == "__main__":
    sys.exit(main())

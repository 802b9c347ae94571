"""What the benchmarks of the learners share: sessions assembled from a corpus of real recordings, and their scores."""

import argparse
from pathlib import Path

from tutoring.bench import Bench

__all__ = ["Bench", "arguments"]


def arguments(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpus", type=_corpus, help="a folder of recordings, such as reproduce.py makes")
    return parser


def _corpus(name: str) -> Path:
    if not Path(name, "noise").is_dir():
        raise argparse.ArgumentTypeError(f"{name} holds no corpus; `python benchmarks/reproduce.py {name}` makes one")
    return Path(name)

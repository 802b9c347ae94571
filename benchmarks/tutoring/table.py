"""The figures of some cases, as a Markdown table."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from tutoring.bench import Bench, peer
from tutoring.cases import CASES
from tutoring.corpus import if_present

Column = tuple[Sequence[int], dict[str, Any]]
"""Seeds, and the arguments of a Bench."""

THESIS: dict[str, Column] = {"Thesis": ([0], {"prefix": "thesis-"})}
PEERS: dict[str, Column] = {f"`{method}` peer": ([0], {"cli": peer(method)}) for method in ("hmm", "dtw")}


def print_table(corpus: Path, names: Iterable[str], columns: dict[str, Column]) -> list[str]:
    """Print each figure's mean, in bold if the first column misses its target. Return those misses."""
    print("| Case | Figure | Target |", " | ".join(columns), "|")
    print("|---|---|" + "--:|" * (1 + len(columns)))
    missed = []
    for name in names:
        case, targets = CASES[name]
        with if_present(corpus, name):
            runs = [[run for s in seeds for run in case(Bench(corpus, s, **how))] for seeds, how in columns.values()]
            for figure, target in targets.items():
                means = [np.mean([run[figure] for run in column if figure in run]) for column in runs]
                cells = [f"{mean:.1f}" for mean in means]
                if means[0] > target:
                    missed.append(f"{name} {figure}")
                    cells[0] = f"**{cells[0]}**"
                print(f"| {name} | {figure} | {target} |", " | ".join(cells), "|", flush=True)
    return missed

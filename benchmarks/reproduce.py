"""Fetch the openly licensed data sets with git, cut them into a corpus, and print the headline table.

A set that is in the corpus already is not fetched again.
"""

import argparse
import sys
from pathlib import Path

from tutoring.fetching import DATA_SETS, FetchError, fetch
from tutoring.table import PEERS, THESIS, print_table

HEADLINE = ("words-12", "words-40", "actions-all", "grounding-12")


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder to fill")
    parser.add_argument("--host", default="https://github.com", help="where the repositories are, or a mirror")
    parser.add_argument("--peers", action="store_true", help="add a column for each of peer.py's methods")
    options = parser.parse_args(arguments)
    for data in DATA_SETS:
        print(f"{data.folder}: {data.credit}", file=sys.stderr)
        try:
            if not (options.corpus / data.folder).exists():
                fetch(data, options.host, options.corpus)
        except (FetchError, OSError) as error:
            sys.exit(f"reproduce.py: {error}")
    print_table(options.corpus, HEADLINE, {"Default": ([0], {})} | THESIS | (PEERS if options.peers else {}))


if __name__ == "__main__":
    main()

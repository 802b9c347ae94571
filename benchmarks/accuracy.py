"""Percent error in the cases of tutoring/cases, as a Markdown table. Exits with 1 if a default misses its target."""

import sys
from pathlib import Path

from tutoring import arguments
from tutoring.cases import CASES
from tutoring.table import PEERS, THESIS, print_table

parser = arguments(__doc__)
parser.add_argument("cases", nargs="*", default=["words", "actions", "grounding"], help=f"starts of: {' '.join(CASES)}")
parser.add_argument("--seeds", type=int, nargs="+", help="add a column for other words, orders and pauses")
parser.add_argument("--thesis", action="store_true", help="add a column for the thesis's pipelines")
parser.add_argument("--peers", action="store_true", help="add a column for each of peer.py's methods")
parser.add_argument("--keep", type=Path, help="leave the first column's sessions and models in this folder")
options = parser.parse_args()
if not (names := [name for name in CASES if name.startswith(tuple(options.cases))]):
    parser.error("there is no such case")

columns = {"Default": ([0], {"keep": options.keep})}
if options.seeds:
    columns[f"Seeds {', '.join(map(str, options.seeds))}"] = options.seeds, {}
columns |= (THESIS if options.thesis else {}) | (PEERS if options.peers else {})
sys.exit(bool(print_table(options.corpus, names, columns)))

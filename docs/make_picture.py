"""Make the README's picture: the top of the demo's report, with its entries named after their labels."""

import os
import subprocess
import tempfile
from pathlib import Path

from wordbind.analysis import Repair, evaluate, report
from wordbind.pipelines import grounding
from wordbind.recordings import DEMO
from wordbind.sources import Recording

FLAGS = "--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update"
PICTURE = Path(__file__).with_name("report.png").resolve()


def main() -> None:
    evaluation = evaluate(grounding, Recording(DEMO))
    repair = Repair(evaluation.result.model)
    for stream, score in evaluation.scores.items():
        for label, symbol in score.naming.items():
            repair.name(stream, str(symbol), label)
    with tempfile.TemporaryDirectory() as scratch:
        page = Path(scratch, "report.html")
        report(grounding, Recording(DEMO), load=repair.model).save(page)
        flags = [*FLAGS.split(), f"--user-data-dir={scratch}/profile", *["--no-sandbox"] * (os.geteuid() == 0)]
        view = ["--hide-scrollbars", "--window-size=1280,600", f"--screenshot={PICTURE}"]
        subprocess.run(["chromium", *flags, *view, page], check=True, capture_output=True)


if __name__ == "__main__":
    main()

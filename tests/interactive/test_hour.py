"""An hour's report is quick to make, small, and pans without a stall."""

import resource
import subprocess
import sys

import numpy as np
import pytest
import synthetic
from browsers import Page

from wordbind.sinks import record

PAN = """
const lanes = byId("lanes"), press = (key) => {
  const began = performance.now();
  lanes.dispatchEvent(new KeyboardEvent("keydown", { key }));
  lanes.getContext("2d").getImageData(0, 0, 1, 1); // which waits for the painting
  return performance.now() - began;
};
for (let count = 0; count < arguments[0]; count++) press("-");
return Array.from({ length: 40 }, () => press("ArrowRight"));
"""


@pytest.fixture(scope="session")
def hour(tmp_path_factory):
    """The page, and the seconds of CPU that it took."""
    folder = tmp_path_factory.mktemp("hour")
    recording = record(synthetic.lessons(np.random.default_rng(0).integers(4, size=900)), folder / "hour").path
    command = [sys.executable, "-m", "wordbind", "report", "grounding", recording, "--out", folder / "page.html"]
    subprocess.run([*command, "--end", "60"], check=True)  # which compiles the kernels
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(command, check=True)
    return folder / "page.html", sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def test_it_is_small_and_soon_made(hour):
    path, seconds = hour
    assert path.stat().st_size < 20e6
    assert seconds < 10


@pytest.mark.parametrize("zoomed_out", [0, 6])
def test_it_pans_without_a_stall(browser, hour, zoomed_out):
    page = Page(browser, hour[0])
    milliseconds = page.run(PAN, zoomed_out)
    print(f"median {np.median(milliseconds):.0f} ms, most {max(milliseconds):.0f} ms")
    assert page.view()[0] > 100
    assert np.median(milliseconds) < 100

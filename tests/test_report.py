import base64
import html
import io
import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from importlib.util import find_spec
from xml.etree import ElementTree

import numpy as np
import pyarrow as pa
import pytest
import soundfile
import synthetic

from wordbind import Input, Learner, Live, Operator, Pipeline, Segment, Signal, Token, learned
from wordbind.analysis import Repair, report
from wordbind.operators import Concepts, Lexicon, MotionGate, OverlapSynchronizer
from wordbind.pipelines import grounding, thesis_grounding
from wordbind.pipelines.standard import movements, utterances
from wordbind.sinks import Viewer
from wordbind.sources import Arrays, Pushed

NAME, LABEL = '<img src=x onerror="alert(1)">', r"$\x$ </b>水"
LESSONS = synthetic.lessons([0, 1, 0, 1])

# Runs in the page: decode every take, click one, zoom in, and write down what came of it.
PROBE = """<script>onload = async () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const before = strip.offsetWidth;
  zoom.value = 1, zoom.oninput();
  all("button").at(-1).click();
  document.title = JSON.stringify({
    broken: all("img").filter((each) => !each.naturalWidth).length,
    zoomed: strip.offsetWidth > 2 * before, time: timeAt(view.clientWidth / 2),
    heading: all("h3")[0].firstChild.textContent.trim(), playable: all(".playable").length,
    plays: all("audio").every((each) => each.canPlayType(each.src.slice(5).split(";")[0])),
    fetched: performance.getEntriesByType("resource").length,
  });
}</script>"""


@pytest.fixture(scope="module")
def made():
    model = Repair(grounding.run(LESSONS).model).name("word", 0, NAME).model
    labels = pa.Table.from_pylist(
        [{"start": 2 + 4 * n, "end": 3 + 4 * n, "label": [LABEL, "b"][n % 2]} for n in range(4)]
    )
    return report(grounding, LESSONS, labels, load=model)


def test_names_and_labels_stay_text(made):
    assert NAME not in made.html
    assert LABEL not in made.html
    assert all(text in html.unescape(made.html) for text in (NAME, LABEL))
    figures = (base64.b64decode(text) for text in re.findall(r'svg\+xml;base64,([^"]+)', made.html))
    assert LABEL in {text for figure in figures for text in ElementTree.fromstring(figure).itertext()}


def test_the_takes_are_the_words_that_were_said(made):
    takes = re.findall(r'audio/mpeg;base64,([^"]+)', made.html)
    lengths = [soundfile.info(io.BytesIO(base64.b64decode(take))).duration for take in takes]
    words = made.result["word"].sort_by("symbol").to_pylist()
    assert lengths == pytest.approx([word["end"] - word["start"] for word in words], abs=0.001)


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_the_page_works_in_a_browser(made, tmp_path):
    (tmp_path / "page.html").write_text(made.html + PROBE, "utf-8")
    flags = ["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-sync"]
    flags += ["--disable-component-update", f"--user-data-dir={tmp_path}/profile"] + ["--no-sandbox"] * (
        not os.geteuid()
    )
    page = subprocess.check_output(["chromium", *flags, "--dump-dom", tmp_path / "page.html"], timeout=90).decode()
    found = json.loads(html.unescape(re.search("<title>(.*?)</title>", page)[1]))
    assert found.pop("time") == pytest.approx(13.5, abs=0.4)
    assert found == {"broken": 0, "zoomed": True, "heading": f'0 "{NAME}"', "playable": 4, "plays": True, "fetched": 0}


def test_the_figures_show_what_the_learners_hold():
    made = report(thesis_grounding, LESSONS)
    operators = made.result.operators
    drawn = made.figure("concept-matrices").axes[1].images[0].get_array()
    np.testing.assert_allclose(drawn, 100 * operators["concept"].hmm.emission.streams[1].probabilities.T[:2], atol=0.51)
    assert len(made.figure("action-0").axes[0].collections) == operators["action"].states
    assert max(np.ptp(line.get_ydata()) for axes in made.figure("concept-histories").axes for line in axes.lines) > 0.05
    level, threshold = (line.get_data() for line in made.figure("timeline").axes[0].lines)
    loud = level[0][level[1] > threshold[1]]
    assert set(np.floor(loud / 4)) == {0, 1, 2, 3}
    assert np.abs(loud % 4 - 2.25).max() < 0.5


def test_the_command_writes_the_page_and_the_figures(cli, session, tmp_path):
    arguments = ["report", "words", session, "--end", 8, "--out"]
    cli(*arguments, tmp_path / "a.html", "--figures", tmp_path / "f", "--format", "png")
    assert "2 entries, 2 events" in (tmp_path / "a.html").read_text()
    assert sorted(each.name for each in (tmp_path / "f").iterdir()) == ["pipeline.svg", "symbols.png", "timeline.png"]
    assert (tmp_path / "f/timeline.png").read_bytes().startswith(b"\x89PNG")
    assert cli(*arguments, session / "recording.json").refused(".html")


def test_a_session_in_which_nothing_happens_and_a_pipeline_without_symbols():
    still = Arrays(audio=(np.zeros(16_000), 16_000), hand=([0, 0.5], np.full((2, 3), np.nan)))
    assert "0 entries, 0 events" in report(grounding, still).html
    assert report(Pipeline(Input("hand") | MotionGate()), LESSONS).html.count("<b style") == 4


def test_notebooks_get_markup(made):
    for shown in (made.result, made.result.model, made.evaluation):
        assert NAME in "".join(ElementTree.fromstring(f"<div>{shown._repr_html_()}</div>").itertext())
    graph = ElementTree.fromstring(f"<div>{grounding._repr_html_()}</div>")[0]
    assert set(graph.itertext()) >= {*grounding.operators, "audio"}


@pytest.mark.skipif(not find_spec("rerun"), reason="needs the view extra")
def test_the_view_of_a_replay_and_of_a_live_run(cli, session, tmp_path):
    from rerun.chunk import RrdReader

    def rows(path):
        counts = Counter()
        for chunk in RrdReader(path).stream():
            counts[str(chunk.entity_path)] += 0 if chunk.is_static else chunk.num_rows
        return counts

    arguments = ["replay", "grounding", session, "--end", 9, "--json"]
    assert cli(*arguments, "--rrd", tmp_path / "a.rrd").out == cli(*arguments).out
    found = rows(tmp_path / "a.rrd")
    assert [found[name] for name in ("/signals/audio", "/signals/joints", "/hand/kinematics")] == [900] * 3
    assert [found[name] for name in ("/log/word", "/events/word", "/events/motion_gate")] == [2, 4, 4]
    assert found["/levels/energy_gate"] > 500

    hand, (times, path) = Pushed(100), synthetic.path([(1.5, 0)], 6)
    hand.push(path, times)
    hand.close()
    Pipeline(Input("hand") | MotionGate()).run(
        Live({"hand": hand}, wall_clock=False), sinks=[Viewer(tmp_path / "b.rrd")]
    )
    assert rows(tmp_path / "b.rrd")["/events/motion_gate"] == 2


def test_the_view_names_its_extra(cli, session, monkeypatch):
    monkeypatch.setitem(sys.modules, "rerun", None)
    assert cli("replay", "words", session, "--view").refused("'view' extra")


class Sign(Operator[Segment, Token], Learner):
    """A user's own learner."""

    counts: dict[str, int] = learned(dict)

    def open(self):
        return self.facts.but(origin=self.name, named=True)

    def process(self, segment):
        symbol = "pull" if segment.raw.mean() < 0 else "press"
        self.counts[symbol] = self.counts.get(symbol, 0) + 1
        yield Token.of(segment, symbol)

    def entries(self):
        return dict(self.counts)


class Nonzero(Operator[Signal, Segment]):
    """Cuts out what is not zero, in a signal that comes as one block."""

    def open(self):
        return self.facts.but(raw=self.facts, lag=100.0)

    def process(self, block):
        for first, last in np.flatnonzero(np.diff(block.values[:, 0] != 0)).reshape(-1, 2):
            raw, (start, end) = block.values[first + 1 : last], block.times[[first, last]]
            yield Segment(start=start, end=end, decided=end, features=raw, raw=raw)


def test_a_third_stream_with_a_users_learner():
    times, hand = synthetic.path([(1.5 + 4 * n, n % 2) for n in range(4)], 18)
    force = np.where((times % 4 > 2) & (times % 4 < 3), (-1) ** (times // 4), 0)
    sound = synthetic.sound([(2 + 4 * n, n % 2) for n in range(4)], 18)
    source = Arrays(audio=(sound, synthetic.RATE), hand=(times, hand), force=(times, force[:, None]))
    tokens = (
        utterances | Lexicon(name="word"),
        movements | Lexicon(name="action"),
        Input("force") | Nonzero() | Sign(name="feel"),
    )
    made = report(Pipeline(tokens | OverlapSynchronizer() | Concepts(name="concept")), source, chunk=20)
    assert "<b>feel</b> 2 entries, 4 events" in made.html
    assert [axes.get_ylabel() for axes in made.figure("concept-matrices").axes] == ["word", "action", "feel"]
    assert set(made.figure("feel-pull").axes[0].lines[0].get_ydata()) == {-1}

import base64
import html
import io
import json
import re
from xml.etree import ElementTree

import numpy as np
import pyarrow as pa
import pytest
import soundfile
import synthetic

from wordbind import Input, Learner, Model, Operator, Pipeline, Segment, Signal, Token, learned
from wordbind.analysis import Repair, report
from wordbind.data.notices import Revision
from wordbind.operators import Concepts, Lexicon, MotionGate, OverlapSynchronizer
from wordbind.pipelines import actions, grounding, thesis_grounding, words
from wordbind.pipelines.standard import movements, utterances
from wordbind.recordings import SENTENCES
from wordbind.sources import Arrays, Recording

NAME, LABEL = '</script><img src=x onerror="alert(1)">', r"$\x$ </b>水"
LESSONS = synthetic.lessons([0, 1, 0, 1])


def content(made):
    """What the page's scripts are given. tests/interactive has them work on it."""
    return json.loads(re.search('<script id="data" type="application/json">(.*?)</script>', made.html)[1])


def heard(take):
    return soundfile.read(io.BytesIO(base64.b64decode(take["sound"].partition(",")[2])))[0]


def labelled(*labels):
    return pa.Table.from_pylist([{"start": 2 + 4 * n, "end": 3 + 4 * n, "label": it} for n, it in enumerate(labels)])


@pytest.fixture(scope="module")
def model():
    return Repair(grounding.run(LESSONS).model).name("word", 0, NAME).model


@pytest.fixture(scope="module")
def made(model):
    return report(grounding, LESSONS, labelled(LABEL, "b", LABEL, "b"), load=model)


def test_names_and_labels_stay_text(made):
    assert NAME not in made.html
    assert LABEL not in made.html
    assert all(text in html.unescape(made.html) for text in (NAME, LABEL))
    assert LABEL in set(ElementTree.fromstring(made.figure("word-confusion").rendered("svg")).itertext())


def test_the_takes_are_the_words_that_were_said(made):
    takes = [take for take in content(made)["takes"] if take["stream"] == "word" and "start" in take]
    lengths = {take["start"]: len(heard(take)) / synthetic.RATE for take in takes}
    said = made.result["word"].to_pylist()
    assert lengths == pytest.approx({word["start"]: word["end"] - word["start"] for word in said}, abs=0.001)


def test_a_loaded_models_entries_appear_though_their_stream_is_absent(model):
    said = Arrays(audio=(synthetic.sound([(2, 1)], 4, seed=5), synthetic.RATE))
    data = content(report(grounding, said, load=model, frozen=True))
    shown = {(entry["stream"], entry["symbol"]): entry for entry in data["entries"]}
    assert shown.keys() == {(each.step, str(each.symbol)) for each in Repair(model).entries()}
    takes = [data["takes"][place] for place in shown["action", "0"]["takes"]]
    assert [take["number"] for take in takes] == Repair(model).takes("action", 0)
    assert np.ptp(takes[0]["curves"]["position"], axis=0).max() > 0.2
    assert [len(shown["word", symbol]["heard"]) for symbol in "01"] == [0, 1]


def test_each_mistake_is_listed_with_its_sound_even_where_no_gate_opened():
    said = synthetic.sound([(2, 0), (6, 1), (10, 0), (14, 1), (18, 0), (26, 1)], 28)
    made = report(words, Arrays(audio=(said, synthetic.RATE)), labelled(*"ababbb"))
    wrong = sorted((take for take in content(made)["takes"] if "problem" in take), key=lambda take: take["start"])
    assert [take["problem"] for take in wrong] == [
        "taken for word 0, which is “a”",
        "missed: no event of its own",
        "taken for word 1, where there is no label",
    ]
    assert len(wrong) == made.evaluation["word"].error * 6 / 100
    assert all("sound" in take for take in wrong)
    assert len(heard(wrong[1])) == synthetic.RATE


def test_a_movement_too_small_for_the_gate_can_still_be_seen():
    times, hand = synthetic.path([(1.5, 0), (5.5, 0)], 9)
    hand[500:] = synthetic.REST + 0.02 * (hand[500:] - synthetic.REST)
    made = report(actions, Arrays(hand=(times, hand)), labelled(*"aa"))
    (missed,) = (take for take in content(made)["takes"] if "problem" in take)
    assert 0.002 < np.ptp(missed["curves"]["position"], axis=0).max() < 0.005


def test_without_labels_a_slip_of_the_tongue_is_in_doubt():
    starts, kinds = 1.5 + 4 * np.arange(9), [0, 1] * 4
    sound = synthetic.sound(zip(starts + 0.5, [*kinds, 1], strict=True), 38)
    slip = Arrays(audio=(sound, synthetic.RATE), hand=synthetic.path(zip(starts, [*kinds, 0], strict=True), 38))
    data = content(report(grounding, slip))
    (doubt,) = (take for take in data["takes"] if "problem" in take)
    assert doubt["problem"] == "word 1 and action 0 came together, but are in different concepts"
    assert doubt["start"] == pytest.approx(33.5, abs=0.3)


def test_a_word_is_shown_inside_its_sentence():
    made = report(grounding, Recording(SENTENCES))
    data = content(made)
    found = [(take, data["takes"][take["sentence"]]) for take in data["takes"] if "sentence" in take]
    assert len(found) >= 4
    for word, sentence in found:
        assert sentence["start"] <= word["start"] < word["end"] <= sentence["end"] + 0.03
        assert len(heard(word)) < len(heard(sentence))
    assert made.html.count(" in-sentence>") >= 4
    assert any(entry["takes"] and not entry["splittable"] for entry in data["entries"])
    assert made.evaluation.recalls["concept"].asked == 8  # a lesson whose word is not yet known is no question


def test_an_arm_that_is_known_only_by_its_joints_is_drawn_as_curves():
    times, hand = synthetic.path([(1.5, 0)], 6)
    joints = dict(zip(("lift", "swing"), synthetic.angles(hand).T, strict=False))
    made = report(actions, Arrays(joints=(times, joints), units={"joints": "deg"}))
    data = content(made)
    assert data["groups"]["action"]["joints"]["columns"] == ["lift", "swing"]
    assert np.ptp(data["takes"][0]["curves"]["joints"], axis=0) == pytest.approx([36, 24], rel=0.1)
    assert made.figure("action-0").axes[0].get_ylabel() == "joints in deg"


class Fickle(Operator[Segment, Token], Learner):
    """Calls everything 0, and then thinks again."""

    seen: int = learned(int)

    def process(self, segment):
        yield Token.of(segment, 0, take=self.seen)
        self.seen += 1
        if self.seen == 4:
            yield Revision(change="split", symbol=0, into=1, takes=(1, 3))
            yield Revision(change="merge", symbol=1, into=2)

    def entries(self):
        return {0: 2, 2: 2}


def test_entries_are_shown_as_they_end_up_with_their_history():
    data = content(report(Pipeline(movements | Fickle(name="action")), LESSONS))
    numbers = {each["symbol"]: [data["takes"][place]["number"] for place in each["takes"]] for each in data["entries"]}
    assert numbers == {"0": [0, 2], "2": [1, 3]}
    split, merge = "action 0 was split, giving 1", "action 1 was merged into 2"
    assert [[text for _, text in entry["history"]] for entry in data["entries"]] == [[split], [split, merge]]


def test_the_figures_show_what_the_learners_hold():
    made = report(thesis_grounding.set({"concept.concepts": 4}), LESSONS)
    operators = made.result.operators
    drawn = made.figure("concept-matrices").axes[1].images[0].get_array()
    tables = 100 * operators["concept"].hmm.emission.streams[1].probabilities.T
    np.testing.assert_allclose(drawn, [*tables[:2], tables[2:].sum(axis=0)], atol=0.51)
    assert len(made.figure("action-0").axes[0].collections) == operators["action"].gaussian[0].states
    assert max(np.ptp(line.get_ydata()) for axes in made.figure("concept-histories").axes for line in axes.lines) > 0.05
    timeline = made.figure("timeline").axes
    level, threshold = (line.get_data() for line in timeline[0].lines)
    loud = level[0][level[1] > threshold[1]]
    assert set(np.floor(loud / 4)) == {0, 1, 2, 3}
    assert np.abs(loud % 4 - 2.25).max() < 0.5
    assert np.isfinite(timeline[2].lines[0].get_ydata()[40:-40]).all()  # of a gate that is slower than the trace


def test_the_command_writes_the_page_the_model_and_the_figures(cli, session, tmp_path):
    arguments = ["report", "words", session, "--end", 8, "--out"]
    cli(*arguments, tmp_path / "a.html", "--figures", tmp_path / "f", "--format", "pdf", "--save", tmp_path / "m")
    page = (tmp_path / "a.html").read_text()
    assert "2 entries, 2 events" in page
    assert f'value="{tmp_path / "m"}"' in page
    assert Model.load(tmp_path / "m").pipeline == "words"
    assert sorted(each.name for each in (tmp_path / "f").iterdir()) == ["pipeline.svg", "symbols.pdf", "timeline.pdf"]
    assert b"/Type3" not in (tmp_path / "f/timeline.pdf").read_bytes()
    assert cli(*arguments, session / "recording.json").refused(".html")
    assert cli(*arguments, tmp_path / "b.html", "--save", tmp_path / "a.html").refused("not a model")


def test_a_session_in_which_nothing_happens_and_a_pipeline_without_symbols(made):
    still = Arrays(audio=(np.zeros(16_000), 16_000), hand=([0, 0.5], np.full((2, 3), np.nan)))
    page = report(grounding, still).html
    assert "Nothing was found" in page
    assert "<img" not in page
    assert "Nothing was found" not in made.html
    assert len(content(report(Pipeline(Input("hand") | MotionGate()), LESSONS))["lanes"][1]["spans"]) == 4


def test_notebooks_get_markup(made):
    for shown in (made.result, made.result.model, made.evaluation):
        assert NAME in "".join(ElementTree.fromstring(f"<div>{shown._repr_html_()}</div>").itertext())
    graph = ElementTree.fromstring(f"<div>{grounding._repr_html_()}</div>")[0]
    assert set(graph.itertext()) >= {*grounding.operators, "audio"}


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
    cards = {entry["title"]: entry for entry in content(made)["entries"]}
    assert cards["feel pull"]["colour"] == cards["word 1"]["colour"] != cards["feel press"]["colour"]
    assert cards["feel pull"]["repairs"] == ["name"]
    assert set(made.figure("feel-pull").axes[0].lines[0].get_ydata()) == {-1}

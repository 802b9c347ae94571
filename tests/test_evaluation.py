import json

import numpy as np
import pyarrow.compute as pc
import pytest
import soundfile
import synthetic

from wordbind import WordbindError
from wordbind.analysis import Repair, evaluate, score
from wordbind.pipelines import grounding, tutor
from wordbind.recordings import DEMO
from wordbind.sinks import record
from wordbind.sources import Clips, Recording
from wordbind.sources.importers.labels import read_labels

TABLE_4_1 = {word: {symbol: 8} for symbol, word in enumerate("abcdefghijkl")} | {
    "d": {0: 1, 3: 5, 9: 2},
    "e": {0: 3, 4: 5},
    "k": {9: 1, 10: 7},
}
TABLE_4_2 = {"greet": {0: 6}, "sweep": {1: 6}, "drink": {2: 6}, "attention": {3: 3, 4: 3}}


def rows(key, values):
    return [{"start": 2.0 * n, "end": 2.0 * n + 1, key: value} for n, value in enumerate(values)]


@pytest.mark.parametrize(("table", "error", "purity"), [(TABLE_4_1, 7.29, 92.71), (TABLE_4_2, 12.5, 100)])
def test_the_thesis_s_tables(table, error, purity):
    takes = [(label, symbol) for label, row in table.items() for symbol, count in row.items() for _ in range(count)]
    labels, symbols = zip(*takes, strict=True)
    found = score(rows("symbol", symbols), rows("label", labels))
    assert (round(found.error, 2), round(found.purity, 2)) == (error, purity)
    assert found.confusion.labels == list(table)
    assert found.confusion.counts == [[row.get(symbol, 0) for symbol in range(found.symbols)] for row in table.values()]


def test_each_kind_of_mistake_is_counted_once():
    labels = rows("label", ["a", "a", "a", "b", "b", "", "", "b"])
    events = rows("symbol", [0, None, 0, 1, 1, 0, None])
    events += [{"start": 0.9, "end": 1.2, "symbol": 1}, {"start": 30, "end": 31, "symbol": None}]
    found = score(events, labels)
    assert (found.takes, found.missed, found.unknown, found.surplus, found.accepted) == (6, 1, 1, 1, 1)
    assert (found.error, found.purity, found.naming) == (50, 100, {"a": 0, "b": 1})
    assert (found.confusion.symbols, found.confusion.counts) == ([0, 1, None], [[2, 0, 1], [0, 2, 1]])
    assert score([], labels).error == 100


def test_the_curve_shows_when_the_mistakes_were_made():
    found = score(rows("symbol", [0, 1, 2, 3, *[0] * 8]), rows("label", "a" * 12))
    assert [(point.takes, point.symbols, point.error) for point in found.curve] == [(4, 4, 75), (8, 4, 0), (12, 4, 0)]


def test_an_audacity_track_with_points_and_frequencies(cli, session, kinds, tmp_path):
    lines = [f"{2.2 + 4 * n:f}\t{2.2 + 4 * n + n % 2 / 4:f}\t[{kind}], 水\r\n" for n, kind in enumerate(kinds)]
    (tmp_path / "l.txt").write_text("\ufeff" + "".join([lines[0], "\\\t100.0\t900.0\r\n", *lines[1:]]), "utf-8")
    arguments = ["evaluate", "grounding", session, "--labels", tmp_path / "l.txt", "--start", 3.8]
    printed = json.loads(cli(*arguments, "--json").out)
    assert printed == evaluate(grounding, Recording(session, 3.8), tmp_path / "l.txt").as_dict()
    assert [(each["takes"], each["missed"], each["surplus"]) for each in printed.values()] == [(8, 0, 0)] * 3
    assert "[2], 水" in cli(*arguments).out


def test_labels_that_cannot_be_used(cli, session, tmp_path):
    assert cli("evaluate", "words", session).refused("no labels")
    (tmp_path / "l.csv").write_text("start,end,label,stream\n1,2,a,action\n")
    assert cli("evaluate", "words", session, "--labels", tmp_path / "l.csv").refused("for action")
    for text, reason in [("1.0\t2.0\ta\nthree\t4\tb\n", "line 2"), ("2.0\t1.0\ta\n", "label 1")]:
        (tmp_path / "l.txt").write_text(text)
        with pytest.raises(WordbindError, match=reason):
            read_labels(tmp_path / "l.txt")


def test_a_folder_for_each_word(cli, tmp_path):
    rng, data = np.random.default_rng(0), tmp_path / "data"
    for kind, word in enumerate(["up", "down", "_noise"]):
        (data / word).mkdir(parents=True)
        for name, rate in [("ann_1.wav", 16_000), ("ann_2.flac", 16_000), ("bob_1.wav", 22_050)]:
            soundfile.write(data / word / name, synthetic.word(kind, rng, rate) * rng.uniform(0.1, 1), rate)
    scored = json.loads(cli("evaluate", "words", data, "--json").out)["word"]
    assert (scored["takes"], scored["error"], sorted(scored["naming"])) == (6, 0, ["down", "up"])

    assert "labels  2, of 1 kind" in cli("assemble", data, "--words", 1, "--match", "ann*", "--out", tmp_path / "a").out
    again = record(Clips(data, words=1, match="ann*"), tmp_path / "b")
    assert (again.path / "audio.parquet").read_bytes() == (tmp_path / "a/audio.parquet").read_bytes()
    assert cli("assemble", data / "up", "--out", tmp_path / "c").refused("no sound files")


def test_a_lesson_that_the_stretch_cuts_is_not_scored(cli, tmp_path):
    cli("cut", DEMO, "--start", 8.6, "--end", 31, "--out", tmp_path / "part")
    model = grounding.run(Recording(DEMO, end=60)).model
    lessons = [row for row in Recording(DEMO).labels().to_pylist() if row["stream"] == "concept"][1:4]
    inside = [row["start"] + share * (row["end"] - row["start"]) for row in lessons for share in (0.1, 0.6)]
    for source in [Recording(tmp_path / "part"), *(Recording(DEMO, start, start + 20) for start in inside)]:
        labels = source.labels().filter(pc.field("stream") == "concept").drop_columns("stream")
        scores = evaluate(grounding, source, labels, load=model, frozen=True).scores
        assert [each.error for each in scores.values()] == [0, 0, 0]


def test_recall_and_replies_are_scored_directly(cli):
    printed = json.loads(cli("evaluate", "tutor", DEMO, "--json").out)
    right = {"asked": 8, "error": 0, "wrong": 0, "unanswered": 0, "accepted": 0}
    assert printed["concept"]["recall"] == printed["reply"]["recall"] == right
    assert "unanswered" in cli("evaluate", "tutor", DEMO).out

    model = tutor.run(Recording(DEMO, end=98)).model
    forgetful = Repair(model).forget("word", 0).model
    assert evaluate(tutor, Recording(DEMO, 98), load=forgetful, frozen=True).recalls["reply"].unanswered == 2
    confused = Repair(model).merge("action", 0, 1).model
    evaluation = evaluate(tutor, Recording(DEMO, 98), load=confused, frozen=True)
    assert evaluation.recalls["concept"].wrong == 2
    rows = {row["stream"]: row for row in evaluation.table().to_pylist()}
    assert (rows["action"]["error"], rows["reply"]["recall_wrong"]) == (evaluation["action"].error, 2)
    takes = evaluation.takes().filter(pc.field("stream") == "action")
    assert 100 * takes["right"].to_pylist().count(False) / len(takes) == evaluation["action"].error > 0

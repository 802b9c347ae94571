import json
import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pyarrow.parquet as pq
import pytest
import soundfile
import synthetic

from wordbind import Model
from wordbind.models.robots.icub import JOINTS
from wordbind.sources import Recording
from wordbind.state import model as model_format

PIPELINE_FILE = """
from wordbind import Input, Pipeline, Segment, Token
from wordbind.operators import Bandpass, EnergyGate, Framer

def loud(segment: Segment) -> Token:
    return Token.of(segment, int(abs(segment.raw).max() > 0.05))

gate = Input("audio") | Framer() | Bandpass() | EnergyGate()
loudness = Pipeline(gate.map(loud, name="loud"))
broken = Pipeline(gate.map(lambda segment: 1 / 0, name="oops"))
"""


@pytest.mark.parametrize("pipeline", ["grounding", "thesis-grounding"])
def test_json_is_the_same_at_any_chunk_size(cli, session, pipeline):
    whole = cli("replay", pipeline, session, "--json")
    assert len(whole.events("concept")) == 9
    for milliseconds in (7, 20, 1000):
        assert cli("replay", pipeline, session, "--json", "--chunk-ms", milliseconds).out == whole.out


def test_json_is_the_same_in_another_process(cli, session):
    command = [sys.executable, "-m", "wordbind", "replay", "grounding", session, "--json"]
    assert subprocess.run(command, capture_output=True, text=True).stdout == cli(*command[3:]).out != ""


@pytest.mark.parametrize("cut", [6.3, 15.0, 23.77])
def test_a_recording_cut_short_gives_the_same_events_up_to_the_cut(cli, session, cut):
    whole, short = (cli("replay", "grounding", session, "--json", *end).events() for end in ([], ["--end", cut]))
    assert [e for e in short if e["decided"] < cut] == [e for e in whole if e["decided"] < cut] != []


def test_import_info_save_load_and_log(cli, tmp_path):
    times, hand = synthetic.path([(1, 0), (5, 1)], 9)
    soundfile.write(tmp_path / "a.flac", synthetic.sound([(1.5, 0), (5.5, 1)], 9, rate=44_100), 44_100)
    rows = np.column_stack([times, synthetic.angles(hand)])
    np.savetxt(tmp_path / "j.csv", rows, delimiter=",", header=",".join(["time", *JOINTS]), comments="")
    (tmp_path / "l.csv").write_text("start,end,label\n1,3,007\n")
    files = ["--audio", tmp_path / "a.flac", "--joints", tmp_path / "j.csv", "--labels", tmp_path / "l.csv"]
    assert "version 2 right arm" in cli("import", *files, "--out", tmp_path / "r").err
    assert "44100 Hz" in cli("info", tmp_path / "r").out
    assert Recording(tmp_path / "r").labels()["label"].to_pylist() == ["007"]

    summary = cli("replay", "grounding", tmp_path / "r", "--save", tmp_path / "m").out
    assert "2 word events" in summary
    assert "word 0 + action 0" in summary
    assert "word 0 + action 0" in cli("info", tmp_path / "m").out

    again = [
        "--load",
        tmp_path / "m",
        "--frozen",
        "--save",
        tmp_path / "m2",
        "--log",
        tmp_path / "log",
        "--tap",
        "hand",
    ]
    assert cli("replay", "grounding", tmp_path / "r", *again).refused("no stream 'hand'")
    assert not cli("replay", "grounding", tmp_path / "r", *again[:-1], "kinematics").status
    assert (tmp_path / "m").read_bytes() == (tmp_path / "m2").read_bytes()
    assert pq.read_table(tmp_path / "log/word.parquet")["symbol"].to_pylist() == [0, 1]
    assert len(pq.read_table(tmp_path / "log/kinematics.parquet")) == len(times)


def test_a_pipeline_file(cli, session, tmp_path):
    (file := tmp_path / "mine.py").write_text(PIPELINE_FILE)
    assert len(cli("replay", f"{file}:loudness", session, "--json").events("loud")) == 9
    assert "flowchart" in cli("info", f"{file}:loudness", "--mermaid").out
    assert cli("replay", file, session).refused("several pipelines", ":loudness")
    assert cli("replay", f"{file}:broken", session).refused("step 'oops'", "ZeroDivisionError", "mine.py, line 10")
    file.write_text(PIPELINE_FILE + "gate | Framer()")
    assert cli("info", file).refused("mine.py, line 11", "Framer takes Sound")


def test_bad_input_gets_one_line(cli, session, tmp_path):
    assert cli("replay", "wrods", session).refused("did you mean 'words'")
    assert cli("replay", "words", tmp_path / "none").refused("no recording")
    assert cli("replay", "words", tmp_path).refused("not a recording")
    assert cli("replay", "words", session, "--set", "framer.sise=3").refused("framer.size")
    assert cli("replay", "words", session, "--set", "framer.size").refused("STEP.PARAMETER=VALUE")
    assert cli("replay", "words", session, "--chunk-ms", "0").refused("--chunk-ms")
    assert cli("replay", "words", session, "--load", session / "audio.parquet").refused("not a wordbind model")
    assert cli("import", "--audio", session / "recording.json", "--out", tmp_path / "r").refused("cannot be read")
    assert cli("import", "--out", tmp_path / "r").refused("at least one file")


def test_a_damaged_or_newer_recording(cli, session, tmp_path):
    copy = shutil.copytree(session, tmp_path / "copy")
    manifest = json.loads((copy / "recording.json").read_text())
    (copy / "joints.parquet").write_bytes((session / "joints.parquet").read_bytes()[:-100])
    assert cli("replay", "actions", copy).refused("joints.parquet is damaged")
    assert cli("info", copy).refused("joints.parquet is damaged")
    del manifest["streams"]["joints"]
    (copy / "recording.json").write_text(json.dumps(manifest))
    assert cli("replay", "grounding", copy).refused("needs joints or hand")
    (copy / "recording.json").write_text(json.dumps(manifest | {"format": 99}))
    assert cli("replay", "words", copy).refused("format version 99", "upgrade")


def test_a_model_that_does_not_fit(cli, session, tmp_path, monkeypatch):
    cli("replay", "words", session, "--save", model := tmp_path / "model")
    for other in ("actions", "grounding", "thesis-words"):
        assert cli("replay", other, session, "--load", model).refused("another pipeline", "'words'")
    changed = ("--set", "voice_features.coefficients=21")
    assert cli("replay", "words", session, "--load", model, *changed).refused("voice_features.coefficients=")
    with monkeypatch.context() as patch:
        patch.setattr(model_format, "FORMAT", 99)
        Model.load(model).save(tmp_path / "newer")
    assert cli("info", tmp_path / "newer").refused("format version 99")


def test_nothing_is_lost_to_a_mistaken_command(cli, session, tmp_path):
    copy = shutil.copytree(session, tmp_path / "copy")
    soundfile.write(tmp_path / "a.wav", np.zeros(99), 8000)
    assert cli("import", "--audio", tmp_path / "a.wav", "--out", copy).refused("exists already")
    assert cli("replay", "words", copy, "--save", copy).refused("not a model")
    assert cli("replay", "words", copy, "--save", copy / "audio.parquet").refused("not a model")
    assert cli("replay", "words", copy, "--log", copy, "--tap", "audio").refused("is a recording")
    assert all((copy / file.name).read_bytes() == file.read_bytes() for file in session.iterdir())

    cli("replay", "words", copy, "--save", model := tmp_path / "model")
    taught = model.read_bytes()
    assert cli("replay", "words", tmp_path / "none", "--save", model).status
    assert model.read_bytes() == taught
    assert "is now" in cli("replay", "actions", copy, "--save", model).err
    assert (tmp_path / "model.1").read_bytes() == taught


@pytest.mark.parametrize("pipeline", ["grounding", "thesis-grounding"])
def test_the_demo_binds_its_four_pairs(cli, pipeline):
    shown = cli("demo", pipeline)
    assert "synthetic" in shown.err
    assert "concept: 4 concepts" in shown.out


def test_the_demo_in_sentences_obeys_its_four_requests_and_nothing_else(cli):
    told = re.findall(r'Told "(.*)", it performs (\w+)', cli("demo", "--sentences").out)
    assert told == [(word, word) for word in ("greet", "sweep", "drink", "attention")]


def test_help_loads_no_heavy_library():
    code = "import sys, wordbind.cli; sys.exit(any(name in sys.modules for name in ('numpy', 'pyarrow', 'streamz')))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_failed_run_leaves_the_earlier_log(cli, session, tmp_path):
    (file := tmp_path / "mine.py").write_text(PIPELINE_FILE)
    logging = ["--tap", "energy_gate", "--log", log := tmp_path / "log"]
    cli("replay", f"{file}:loudness", session, *logging)
    assert not list(log.glob("*unfinished*"))
    assert cli("replay", f"{file}:broken", session, *logging).status
    assert len(pq.read_table(log / "energy_gate.parquet")) == 9
    assert len(pq.read_table(log / "energy_gate.unfinished.parquet")) == 1


def test_perform_keeps_the_file_in_its_way_and_takes_a_symbol_before_a_name(cli, session, tmp_path):
    cli("replay", "actions", session, "--save", model := tmp_path / "model")
    (out := tmp_path / "monday.csv").write_text("the only copy")
    assert "monday.csv.1" in cli("perform", model, "--action", 0, "--out", out).out
    assert (tmp_path / "monday.csv.1").read_text() == "the only copy"
    first = out.read_text()
    assert not cli("repair", "name", model, "action", 1, "0").status
    cli("perform", model, "--action", 0, "--out", out)
    assert out.read_text() == first


def test_output_that_cannot_be_made_is_refused_before_the_work(cli, session, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("cut", session, "--out", ".").refused("current folder")
    os.mkfifo("pipe")
    assert cli("replay", "words", session, "--save", "pipe").refused("not a model")
    assert cli("report", "words", session, "--out", "pipe/page.html").refused("cannot write", "is a file")


@pytest.mark.parametrize("output", [[], ["--json"], ["--events"]])
def test_the_model_is_saved_though_nobody_reads_the_output(session, tmp_path, output):
    command = [sys.executable, "-m", "wordbind", "replay", "words", session, "--save", tmp_path / "model"]
    with subprocess.Popen([*command, *output], stdout=subprocess.PIPE) as process:
        process.stdout.close()
    assert process.returncode == 0
    assert Model.load(tmp_path / "model").pipeline == "words"


def test_a_size_that_the_model_has_settled_cannot_be_set(cli, session, tmp_path):
    replay = ["replay", "thesis-grounding", session, "--end", 5]
    cli(*replay, "--save", model := tmp_path / "model")
    assert cli(*replay, "--load", model, "--set", "phones.phones=9").refused("phones.phones=14, not 9")
    assert cli(*replay, "--load", model, "--set", "concept.concepts=9").refused("concept.concepts=None, not 9")

"""Reproducing the manual's figures. The repositories are small local ones, of synthetic data, laid out as the real."""

import json
import subprocess

import numpy as np
import pytest
import reproduce
import soundfile
from tutoring.cases import CASES
from tutoring.cases.lexicon import lexicon
from tutoring.corpus import RATE, read_gestures, read_sentences, read_words
from tutoring.fetching import DATA_SETS
from tutoring.scoring import clustering_error
from tutoring.sessions import Truth
from tutoring.table import print_table


def write(file, content):
    file.parent.mkdir(parents=True, exist_ok=True)
    if file.suffix == ".wav":
        soundfile.write(file, content, RATE)
    elif file.suffix == ".npy":
        np.save(file, content)
    else:
        file.write_text(content)


def glide(first, last):
    """0.4 s of a tone, with 0.3 s of silence on either side."""
    return np.pad(0.3 * np.sin(2 * np.pi * np.cumsum(np.linspace(first, last, 6400)) / RATE), 4800)


def contents():
    """Of each of DATA_SETS."""
    words = {"up": glide(300, 900), "zoom in": glide(3000, 1500)}
    speech = {
        f"dataset/{word}/000000{speaker:02}_NO_{take:02}.wav": sound
        for word, sound in words.items()
        for speaker in (1, 2, 6, 10, 14, 20, 24)
        for take in (1, 2, 3)
    }
    line = np.clip(np.linspace(-0.5, 1.5, 1000), 0, 1)[:, None]  # still for the first and the last quarter
    shape = "".join(f"9 9 9 {x:.3f} 0 0\n" for x in np.linspace(0, 1, 31))
    orders = {
        f"{drink}.wav": {"intent": "orderDrink", "slots": {"size": " large", "coffeeDrink": drink}}
        for drink in ("latte", "tea")
    }
    return [
        speech | {"background_noise/boiler.wav": np.random.default_rng(0).normal(0, 0.01, 3 * RATE)},
        {"datasets/robottasks/pos_ori/scoop.npy": np.stack([line * [50, 0, 0, 0, 0, 0, 0]] * 2)},
        {"grufba_origin.txt": f"gesture g1 2\n{shape}end\n" * 11 + f"gesture g2 2\n{shape}end\n"},
        {"data/label/label.json": json.dumps(orders)} | {f"data/speech/clean/{name}": words["up"] for name in orders},
        {
            "data/murakami_dataset/0_1.wav": words["up"],
            "data/murakami_dataset/0_1.lab2": "0.0 0.3 silB\n0.3 0.5 ookii\n0.5 0.7 yo\n0.7 1.0 silE\n",
        },
    ]


def git(folder, *arguments):
    command = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost", "-C", folder, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")


@pytest.fixture
def host(tmp_path, monkeypatch):
    """Each repository is emptied by a later commit than the one that is asked for."""
    pinned = []
    for data, files in zip(DATA_SETS, contents(), strict=True):
        folder = tmp_path / "host" / data.repository
        for name, content in files.items():
            write(folder / name, content)
        for step in ("init", "config uploadpack.allowFilter true", "add .", "commit -m first"):
            git(folder, *step.split())
        pinned.append(data._replace(commit=git(folder, "rev-parse", "HEAD")))
        git(folder, "rm", "-r", ".")
        git(folder, "commit", "-m", "later")
    monkeypatch.setattr(reproduce, "DATA_SETS", pinned)
    return (tmp_path / "host").as_uri()


def two_words(bench):
    takes = read_words(bench.speakers("arabic")[0])
    yield lexicon(bench, "word", takes, [(word, take) for take in range(2) for word in takes], 3)


def test_one_command_fetches_cuts_and_prints_the_table(host, tmp_path, monkeypatch, capsys):
    assert set(reproduce.HEADLINE) <= CASES.keys()
    monkeypatch.setitem(CASES, "two", (two_words, {"first": 1}))
    monkeypatch.setattr(reproduce, "HEADLINE", ["two"])
    reproduce.main([str(corpus := tmp_path / "corpus"), "--host", host])
    assert capsys.readouterr().out.splitlines()[2].startswith("| two | first | 1 | 0.0 | ")

    assert sorted(each.name for each in corpus.glob("speech/arabic/*")) == ["01", "06", "10", "14", "20", "24"]
    assert [len(take) / RATE for take in read_words(corpus / "speech/arabic/01")["arabic/zoom-in"]] == [0.54] * 3
    assert [len(takes) for takes in read_gestures(corpus / "gestures/kinect", 1).values()] == [10, 1]
    for take, seconds, metres in (("tasks/scoop/01.csv", 2, 0.5), ("kinect/g2/00.csv", 1, 0.3)):
        rows = np.loadtxt(corpus / "gestures" / take, delimiter=",", skiprows=1)
        assert rows[-1] == pytest.approx([seconds, metres, 0, 0], abs=0.015)
    keywords, (sentence,) = read_sentences(corpus / "sentences/objects/a")
    assert "ookii" in keywords
    assert sentence.spans == {"ookii": (0.06, 0.26), "yo": (0.26, 0.46)}
    assert [order.spans for order in read_sentences(corpus / "sentences/coffee/many")[1]] == [
        {"large": None, "latte": None}
    ]

    monkeypatch.setattr(reproduce, "HEADLINE", ["words-tones"])
    reproduce.main([str(corpus), "--host", (tmp_path / "gone").as_uri()])  # nothing is fetched twice
    assert "| words-tones | needs speech/mandarin, which this corpus lacks |" in capsys.readouterr().out


def test_a_failed_fetch_is_one_line_and_leaves_nothing(tmp_path):
    with pytest.raises(SystemExit, match=r"^reproduce.py: could not fetch file:.*arabic[^\n]*\Z"):
        reproduce.main([str(tmp_path / "corpus"), "--host", (tmp_path / "gone").as_uri()])
    assert not (tmp_path / "corpus").exists()


def test_the_table_marks_a_missed_target(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(CASES, "made-up", (lambda _: [{"a": 1, "b": 1}, {"a": 4, "b": 2}], {"a": 2, "b": 2}))
    assert print_table(tmp_path, ["made-up"], {"Default": ([0], {})}) == ["made-up a"]
    assert capsys.readouterr().out.splitlines()[2:] == ["| made-up | a | 2 | **2.5** |", "| made-up | b | 2 | 1.5 |"]


@pytest.mark.parametrize(
    ("symbols", "error"),
    [([7, 3, 7, 3], 0), ([7, 3, 7, 5], 25), ([7, 7, 7, 7], 50), ([7, 3, 7, None], 25), ([7, 3, 7, 3, 3], 25)],
)
def test_a_second_symbol_a_shared_one_a_miss_and_a_surplus_are_errors(symbols, error):
    truth = [Truth(second, second + 1, label, False) for second, label in enumerate("abab")]
    events = [{"start": second, "end": second + 1, "symbol": symbol} for second, symbol in enumerate(symbols)]
    assert clustering_error(truth, events) == error

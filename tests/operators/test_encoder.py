"""Hearing through a pretrained encoder. The real one is downloaded only where WORDBIND_REAL_ENCODER is set."""

import json
import os
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from scipy.signal import resample_poly
from synthetic import RATE, same_grouping, sound

from wordbind import Model, WordbindError
from wordbind.backends.pretrained import load_encoder
from wordbind.cli import wordbind
from wordbind.conformance import check
from wordbind.pipelines import commands, tutor, words
from wordbind.recordings import DEMO, SENTENCES
from wordbind.sources import Arrays, Recording

pytestmark = pytest.mark.skipif(
    not os.environ.get("WORDBIND_REAL_ENCODER"),
    reason="downloads Whisper: install the encoder extra, and set WORDBIND_REAL_ENCODER=1",
)
RELEASED = Path(__file__).parents[1] / "released/format-1"
KINDS = [0, 1, 2, 0, 1, 2]
SAMPLES = sound(zip(1 + 1.5 * np.arange(6), KINDS, strict=True), 11)
SAID = Arrays(audio=(SAMPLES, RATE))


def through(encoder, pipeline=words):
    return pipeline.set({key: str(encoder) for key in pipeline.parameters() if key.endswith(".encoder")})


def saved(folder, change=0.0):
    """A folder with the published encoder's weights."""
    from safetensors.numpy import save_file

    folder.mkdir()
    weights = {f"model.encoder.{name}": array - change for name, array in load_encoder("whisper").weights.items()}
    save_file(weights, folder / "model.safetensors")
    return folder


def symbols(result):
    return result["word"]["symbol"].to_pylist()


def test_it_agrees_with_the_transformers_library():
    """The figures are from its Whisper-tiny: the third layer's rows, as the fourth normalises them."""
    time = np.arange(30 * RATE) / RATE
    rows = load_encoder("whisper")(np.sin(2 * np.pi * (100 * time + 120 * time**2)) * np.sin(3 * time) ** 2)
    expected = [[1.805, 1.549, 0.667, -0.534], [1.235, 1.900, 2.180, -0.498], [-0.204, 0.670, 2.074, 0.295]]
    np.testing.assert_allclose(rows[[10, 700, 1400], ::96], expected, atol=0.01)


@pytest.mark.parametrize("samples", [1, 321, 31 * RATE])
def test_silence_of_any_length_is_encoded(samples):
    rows = load_encoder("whisper")(np.zeros(samples, np.float32))
    assert rows.shape == (-(-samples // 320), 384)
    assert np.isfinite(rows).all()


def test_it_conforms():
    check(through("whisper"), SAID)


def test_a_released_model_is_converted_and_then_knows_another_voice():
    """The other voice is the demo's, played a fifth slower and lower."""
    samples = np.vstack([block.values for block in Recording(DEMO, 0, 60).read("audio")])
    expected = symbols(words.run(Arrays(audio=(samples, RATE)), load=RELEASED / "words.model", frozen=True))
    other = Arrays(audio=(resample_poly(samples, 6, 5).clip(-1, 1), RATE))
    plain, converted = (
        each.run(other, load=RELEASED / "words.model", frozen=True) for each in (words, through("whisper"))
    )
    right = [np.mean(np.equal(symbols(result), expected)) for result in (plain, converted)]
    assert right[0] < 0.5 < 0.85 < right[1]
    assert symbols(words.run(other, load=converted.model, frozen=True)) == symbols(converted)


def test_commands_are_converted_unless_their_sound_was_not_kept():
    times = np.arange(550) / 50
    pushed = {f"s{k}": 1.0 * ((times - 1 - 1.5 * k) % 4.5 < 0.5) * (times < 10) for k in range(3)}
    lessons = Arrays(audio=(SAMPLES, RATE), touch=(times, pushed))
    heard = through("whisper", commands).run(SAID, load=commands.run(lessons).model, frozen=True)
    assert heard["command"]["symbol"].to_pylist() == [f"s{kind}" for kind in KINDS]
    with pytest.raises(WordbindError, match="did not keep the sound"):
        through("whisper", commands).run(SAID, load=RELEASED / "commands.model")


def test_a_model_takes_its_weights_from_anywhere_but_no_others(tmp_path):
    model = through("whisper").run(SAID).model
    assert same_grouping(symbols(through(saved(tmp_path / "same")).run(SAID, load=model, frozen=True)), KINDS)
    with pytest.raises(WordbindError, match=r"learned with encoder whisper \(weights \w{12}\), not with weights"):
        through(saved(tmp_path / "other", 0.001)).run(SAID, load=model)
    with pytest.raises(WordbindError, match="cannot do without"):
        through("").run(SAID, load=model)


def test_the_command_line_remembers_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path / "weights")
    arguments = ["replay", "words", str(DEMO), "--end", "20", "--json", "--encoder", "weights", "--save", "model"]
    lines = CliRunner().invoke(wordbind, arguments, catch_exceptions=False).stdout.splitlines()
    assert any(json.loads(line)["stream"] == "word" for line in lines)
    assert Model.load("model").steps["word"].features["voice_features.encoder"] == str(tmp_path / "weights")


def test_each_obstacle_is_named(tmp_path, monkeypatch):
    import huggingface_hub

    load = load_encoder.__wrapped__
    with pytest.raises(WordbindError, match="did you mean 'whisper'"):
        load("wisper")
    with pytest.raises(WordbindError, match="must be a folder that holds"):
        load(str(tmp_path))
    (tmp_path / "model.safetensors").write_bytes(b"half a download")
    with pytest.raises(WordbindError, match="is damaged"):
        load(str(tmp_path))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    assert load("whisper").width == 384
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(WordbindError, match="cannot download openai/whisper-tiny"):
        load("whisper")
    monkeypatch.setitem(sys.modules, "safetensors", None)
    with pytest.raises(WordbindError, match="needs the 'encoder' extra"):
        load("whisper")


def test_keywords_that_were_found_without_it_are_spotted_with_it():
    model = tutor.run(Recording(SENTENCES, end=104.5)).model
    replies = [
        each.run(Recording(SENTENCES, start=104.5), load=model, frozen=True)["reply"].select(["lexicon", "symbol"])
        for each in (tutor, through("whisper", tutor))
    ]
    assert len(replies[0]) == 8
    assert replies[0] == replies[1]

"""The live timeline, with a hand-driven clock, and live sessions on pushed input. tests/devices has real devices."""

import shutil
import subprocess
import sys
import threading
import time
import types

import numpy as np
import pytest
import synthetic

from wordbind import Facts, Input, Live, Pipeline, WordbindError
from wordbind.analysis import verify
from wordbind.backends.yarp import network as yarp_network
from wordbind.live.feed import Feed, Packet
from wordbind.live.multiplexer import Multiplexer
from wordbind.pipelines import grounding
from wordbind.pipelines.catalogue import find
from wordbind.sinks import Autosave, Callback, Recorder
from wordbind.sources import Pushed, Recording

FACTS = {"audio": Facts(1000, ("a",)), "hand": Facts(100, ("x",)), "marks": Facts()}


def merge(audio, hand):
    """Play packets, each (arrival, values, stamps, after a loss), into a multiplexer that ticks every 0.2 s."""
    multiplexer, out = Multiplexer(FACTS, began=0.0), {stream: [] for stream in FACTS}
    due = {}
    for stream, packets in {"audio": audio, "hand": hand}.items():
        for packet in packets:
            due.setdefault((int(packet[0] / 0.2) + 1, stream), []).append(Packet(*packet))
    for step in range(1, max(due)[0] + 1):
        for stream in ("audio", "hand"):
            multiplexer.take(stream, due.get((step, stream), []))
        for stream, items in multiplexer.tick(0.2 * step).items.items():
            out[stream] += items
    sound, rows = (type(out[stream][0]).join(out[stream]) for stream in ("audio", "hand"))
    return sound, rows, [(mark.kind, mark.detail) for mark in out["marks"]]


def packets(seconds, rate, size, stamp=None, jitter=0.02):
    """Each row holds the true time at which it was sensed."""
    true = (np.arange(int(seconds * rate / size) * size) / rate).reshape(-1, size)
    arrivals = np.maximum.accumulate(true[:, -1] + np.random.default_rng(0).uniform(0.002, jitter, len(true)))
    return [(a, t[:, None], stamp and stamp(t), False) for a, t in zip(arrivals, true, strict=True)]


def disagreement(sound, rows):
    """By how many seconds the two streams differ about what happened at each moment."""
    heard = sound.values[np.minimum(rows.times * 1000, len(sound.values) - 1).astype(int), 0]
    return np.abs(heard - rows.values[:, 0])


def test_a_drifting_sound_card_and_a_wrong_clock_stay_together_for_an_hour():
    sound, rows, marks = merge(packets(3600, 1000.5, 200), packets(3600, 100, 20, lambda t: 0.9997 * t - 420))
    assert np.nanmax(disagreement(sound, rows)) < 0.03
    assert (np.diff(sound.values[100:, 0]) == pytest.approx(1 / 1000.5, abs=1e-3)) and not marks


@pytest.mark.parametrize(
    "stamp",
    [
        None,
        lambda t: np.round(t * 30) / 30,
        lambda t: t + 0.02 * np.sin(977 * t),
        lambda t: t - 3600 * (t > 5),
        lambda t: t + 3600 * (t > 5),
        lambda t: 0 * t,
    ],
    ids=["none", "repeated", "backward", "set back", "set forward", "stuck"],
)
def test_bad_stamps(stamp):
    sound, rows, marks = merge(packets(10, 1000, 20), packets(10, 100, 1, stamp))
    assert (np.diff(rows.times) >= 0).all()
    assert np.nanmax(disagreement(sound, rows)) < 0.06
    assert len(rows.times) > 970
    assert not marks


def test_long_packets_of_sound_are_waited_for():
    sound, rows, marks = merge(packets(14, 1000, 700), packets(14, 100, 1, lambda t: t))
    assert np.isfinite(sound.values[20:]).all() and not marks
    assert np.nanmax(disagreement(sound, rows)) < 0.03


def stalled(packets, start, end):
    return [(end if start < arrival < end else arrival, *rest) for arrival, *rest in packets]


@pytest.mark.parametrize(
    ("spoil", "marks"),
    [
        (lambda audio: stalled(audio, 4, 4.4), []),
        (lambda audio: stalled(audio, 4, 5.5), ["lost", "gap"]),
        (lambda audio: [*audio[:200], *audio[275:]], ["lost", "gap"]),
        (lambda audio: [*audio[:200], (*audio[205][:3], True), *audio[206:]], ["gap"]),
    ],
    ids=["short stall", "long stall", "silent loss", "reported loss"],
)
def test_late_or_lost_sound_is_a_gap_and_never_a_splice(spoil, marks):
    sound, rows, found = merge(spoil(packets(10, 1000, 20)), packets(10, 100, 1, lambda t: t))
    assert found == [(kind, "audio") for kind in marks]
    assert np.nanmax(np.diff(sound.values[:, 0])) < 0.0011
    assert np.nanmax(disagreement(sound, rows)) < 0.05
    assert np.isfinite(sound.values[-2000:]).all()


def pushed_lessons(kinds):
    source = synthetic.lessons(kinds)
    (sound,), (path,) = source.items["audio"], source.items["hand"]
    feeds = {"audio": Pushed(synthetic.RATE), "hand": Pushed(100)}
    for piece in np.array_split(sound.values, 50):
        feeds["audio"].push_sound(piece)
    feeds["hand"].push(path.values, path.times)
    for feed in feeds.values():
        feed.close()
    return feeds


def test_pushed_input_is_recorded_and_verified(cli, tmp_path):
    taught = grounding.run(synthetic.lessons([1, 0, 1, 0])).model
    pipeline = grounding.set({"energy_gate.hangover": 0.2})
    sinks = [Recorder(tmp_path / "r"), Autosave(tmp_path / "model")]
    result = pipeline.run(Live(pushed_lessons([0, 1, 0]), wall_clock=False), sinks=sinks, load=taught)
    assert result["concept"]["symbol"].to_pylist() == [1, 0, 1]
    assert (tmp_path / "model").exists()
    assert verify(Recording(tmp_path / "r")).agreed >= 9

    events = tmp_path / "r/events.jsonl"
    lines = events.read_text().splitlines(keepends=True)
    events.write_text("".join(lines[:3] + lines[4:]))
    outcome = cli("verify", tmp_path / "r")
    assert outcome.status == 1
    assert "first differ at number 4" in outcome.out


def test_verify_runs_no_code_from_a_recording_unasked(cli, tmp_path):
    (file := tmp_path / "mine.py").write_text("from wordbind.pipelines import words")
    find(str(file)).run(Live(pushed_lessons([0]), wall_clock=False), sinks=[Recorder(tmp_path / "r")])
    assert cli("verify", tmp_path / "r").status == 0
    file.unlink()
    assert cli("verify", tmp_path / "r").refused("--pipeline", "pipeline.py:words")
    assert cli("verify", tmp_path / "r", "--pipeline", tmp_path / "r/pipeline.py:words").status == 0


def test_a_journal_cut_or_damaged_anywhere_gives_what_came_before(tmp_path):
    def snapshot(_):
        if not (tmp_path / "crashed").exists():
            shutil.copytree(tmp_path / "r", tmp_path / "crashed")

    grounding.run(Live(pushed_lessons([0]), wall_clock=False), sinks=[Recorder(tmp_path / "r"), Callback(snapshot)])
    journal = tmp_path / "crashed/audio.journal"
    content = journal.read_bytes()
    whole = len(next(Recording(journal.parent).read("audio")).values)
    for tail in (content[:5], content[:999], bytes(64), content[:50] + b"?" + content[51:]):
        journal.write_bytes(content + tail)
        assert len(next(Recording(journal.parent).read("audio")).values) == whole
        assert verify(Recording(journal.parent))


def test_a_session_that_cannot_begin_leaves_nothing(tmp_path):
    sink = Callback(print)
    sink.open = lambda ports: 1 / 0
    with pytest.raises(ZeroDivisionError):
        grounding.run(Live(pushed_lessons([0]), wall_clock=False), sinks=[Recorder(tmp_path / "r"), sink])
    assert not list(tmp_path.iterdir())


NEWLY_LOADED = """
import gc, numba, numpy as np
from wordbind.pipelines.catalogue import find
from wordbind.recordings import DEMO, SENTENCES
from wordbind.live.warm_up import warm_up
from wordbind.sources import Arrays, Recording

def loaded():
    kernels = (each for each in gc.get_objects() if type(each) is numba.core.registry.CPUDispatcher)
    return {(kernel.__name__, signature) for kernel in kernels for signature in kernel.signatures}

for name, streams in [("words", ["audio"]), ("actions", ["joints"]), ("tutor", ["audio", "joints"])]:
    warm_up(find(name), streams)
    before = loaded()
    find(name).run(Recording(DEMO, end=60))
    find(name).run(Recording(SENTENCES, end=60))
    find("words").run(Arrays(audio=(np.zeros((48_000, 2)), 48_000)))
    assert before and loaded() == before, loaded() - before
"""


def test_the_rehearsal_leaves_nothing_to_compile():
    subprocess.run([sys.executable, "-c", NEWLY_LOADED], check=True)


def test_the_rehearsal_is_hidden_from_the_users_steps():
    seen = []
    Pipeline(Input("audio").tap(seen.append)).run(Live(pushed_lessons([0]), wall_clock=False))
    assert {block.rate for block in seen} == {synthetic.RATE}


def test_input_faster_than_real_time_is_refused():
    with pytest.raises(WordbindError, match="wall_clock=False"):
        grounding.run(**pushed_lessons([0]))
    with pytest.raises(WordbindError, match="faster than real time"):
        merge([(arrival / 20, *rest) for arrival, *rest in packets(20, 1000, 20)], [])


def count_in_real_time(feed, done):
    began, sent = time.monotonic(), 0
    while not done.wait(0.005):
        due = int((time.monotonic() - began) * 1000)
        feed.push_sound(np.arange(sent, due) / 1e4)
        sent = due


@pytest.mark.parametrize("overflow", [False, True])
def test_a_slow_sink_stalls_no_capture_and_an_overflow_is_a_gap(tmp_path, monkeypatch, overflow):
    if overflow:
        monkeypatch.setattr(Feed, "capacity", 30)
        monkeypatch.setattr(Live, "backlog", 1)
    feed, done, warnings, recorded = Pushed(1000), threading.Event(), [], []

    def dawdle(sound):
        if sound.index and not recorded:
            time.sleep(1)
            recorded.append(Recording(tmp_path / "r").end)

    threading.Thread(target=count_in_real_time, args=[feed, done], daemon=True).start()
    sinks = [Recorder(tmp_path / "r"), Callback(dawdle, "audio")]
    heard = Pipeline(Input("audio")).run(Live({"audio": feed}, 1.6, warnings.append), sinks=sinks)["audio"]
    done.set()
    assert np.nanmax(np.diff(heard["channel_0"])) < 1.1e-4
    assert (recorded[0] > 0.7) != overflow
    assert ("gap" in [mark.kind for mark in Recording(tmp_path / "r").read("marks")]) == overflow
    assert any("gap" in warning for warning in warnings) == overflow


@pytest.mark.parametrize(
    ("module", "stand_in", "arguments", "advice"),
    [
        ("pyaudio", None, ["words"], "`live` extra"),
        ("yarp", None, ["actions", "--hand", "/hand"], "yarp-python"),
        ("yarp", types.ModuleType("yarp"), ["actions", "--hand", "/hand"], "pip uninstall yarp"),
    ],
)
def test_a_missing_library_gets_advice(cli, monkeypatch, tmp_path, module, stand_in, arguments, advice):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, module, stand_in)
    yarp_network._module.cache_clear()
    assert cli("live", *arguments).refused(advice)
    assert not list(tmp_path.iterdir())

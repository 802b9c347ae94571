from functools import cache

import numpy as np
import pytest
import soundfile
import synthetic

from wordbind import Input, Model, Operator, Pipeline, Segment, Token, WordbindError, learned
from wordbind.analysis import Repair, report
from wordbind.data.notices import Revision
from wordbind.operators import MotionGate
from wordbind.pipelines import commands, grounding, liu_commands, thesis_grounding
from wordbind.pipelines.catalogue import find
from wordbind.sinks import Perform, record
from wordbind.sources import Arrays, Recording

both = pytest.mark.parametrize("pipeline", [grounding, thesis_grounding], ids=lambda pipeline: pipeline.name)


@cache
def taught(pipeline):
    return pipeline.run(synthetic.lessons([0, 1, 2] * 3)).model


def answers(pipeline, model, frozen=True):
    """The symbols of the three gestures, and the symbol that each of the three words recalls."""
    words = synthetic.sound([(14 + 2 * kind, kind) for kind in range(3)], 21)
    exam = Arrays(audio=(words, synthetic.RATE), hand=synthetic.path([(1.5 + 4 * k, k) for k in range(3)], 21))
    result = pipeline.run(exam, load=model, frozen=frozen)
    return result["action"]["symbol"].to_pylist(), result["concept"]["recalled"].to_pylist()[3:]


@both
def test_merging_and_forgetting_reach_the_concepts(pipeline):
    model = taught(pipeline)
    assert answers(pipeline, Repair(model).merge("action", 0, 2).model) == ([2, 1, 2], [2, 1, 2])
    forgotten = Repair(model).forget("action", 1).model
    assert answers(pipeline, forgotten) == ([0, None, 2], [0, None, 2])
    assert answers(pipeline, forgotten, frozen=False)[0] == [0, 3, 2]
    assert answers(pipeline, model) == ([0, 1, 2], [0, 1, 2])


@pytest.mark.parametrize("pipeline", [commands, liu_commands], ids=lambda pipeline: pipeline.name)
def test_commands_are_repaired_by_their_sensors(pipeline):
    said = [(2 + 2 * n, n % 3) for n in range(6)]
    times, audio = np.arange(700) / 50, (synthetic.sound(said, 14), synthetic.RATE)
    touch = {name: sum(abs(times - t - 0.3) < 0.3 for t, k in said if k == kind) for kind, name in enumerate("abc")}
    repair = Repair(pipeline.run(Arrays(audio=audio, touch=(times, touch))).model)
    repair.name("command", "a", "go").merge("command", "go", "b").forget("command", "c")
    assert repair.entries() == [("command", "b", "go", 4)]
    heard = pipeline.run(Arrays(audio=audio), load=repair.model, frozen=True)["command"]
    assert (heard["symbol"].to_pylist(), heard["name"].to_pylist()) == (["b", "b", None] * 2, ["go", "go", None] * 2)


def test_names_reach_events_and_every_earlier_model_is_kept(cli, session, tmp_path):
    path = tmp_path / "m"
    cli("replay", "grounding", session, "--save", path)
    original = path.read_bytes()
    cli("repair", "name", path, "word", 1, "[b]wave")
    cli("repair", "name", path, "concept", 2, "reach")
    assert cli("repair", "name", path, "word", 0, "[b]wave").refused("word 1 is called")
    assert cli("repair", "forget", path, "word", 7).refused("no word '7'")
    assert cli("repair", "merge", path, "word", 1, "[b]wave").refused("itself")
    assert cli("repair", "forget", path, "concept", "reach").refused("merge or forget those")
    assert sorted(each.name for each in tmp_path.iterdir()) == ["m", "m.1", "m.2"]
    assert (tmp_path / "m.1").read_bytes() == original

    cli("repair", "merge", path, "word", "[b]wave", 0, "--out", tmp_path / "merged")
    assert "word 0 [b]wave 6" in " ".join(cli("repair", "list", tmp_path / "merged").out.split())
    heard = cli("replay", "grounding", session, "--load", path, "--save", path, "--json")
    assert {event["symbol"]: event["name"] for event in heard.events("word")} == {0: None, 1: "[b]wave", 2: None}
    assert Model.load(path).steps["concept"].names == {"2": "reach"}


class Counting(Operator[Segment, Token]):
    """Gives 0, then merges it into 1."""

    heard: int = learned(int)

    def process(self, segment):
        if self.heard == 2:
            yield Revision(change="merge", symbol=0, into=1)
        yield Token.of(segment, int(self.heard >= 2))
        self.heard += 1


def test_a_users_learner_can_be_named_and_the_name_follows_a_merge():
    pipeline = Pipeline(Input("hand") | MotionGate() | Counting(name="own"))
    model = pipeline.run(synthetic.lessons([0])).model
    named = Repair(model).name("own", 0, "first").model
    result = pipeline.run(synthetic.lessons([0, 0]), load=named)
    assert (result["own"]["name"].to_pylist(), result.model.steps["own"].names) == (["first"] * 2, {"1": "first"})
    with pytest.raises(WordbindError, match="--pipeline"):
        Repair(model).forget("own", 0)
    with pytest.raises(WordbindError, match="not merged or forgotten"):
        Repair(model, pipeline).forget("own", 0)


def test_cut_export_and_import_lose_nothing(cli, session, tmp_path):
    cut, files, back = (tmp_path / name for name in ("cut", "files", "back"))
    cli("cut", session, "--start", 4, "--end", 13, "--out", cut)
    assert cli("cut", cut, "--end", 1, "--out", cut).refused("exists")
    assert cli("cut", cut, "--start", 9, "--out", back).refused("empty")
    assert cli("export", cut, "--out", cut).refused("exists")
    cli("export", cut, "--out", files)
    cli("import", "--audio", files / "audio.wav", "--joints", files / "joints.csv", "--out", back)
    for stream, rate in [("audio", synthetic.RATE), ("joints", 100)]:
        whole, part = (np.vstack([block.values for block in Recording(r).read(stream)]) for r in (session, back))
        np.testing.assert_array_equal(part, whole[4 * rate : 13 * rate])


def test_a_file_for_each_segment(cli, session, tmp_path):
    Repair(grounding.run(Recording(session)).model).name("word", 0, "../x").model.save(tmp_path / "m")
    cli("export", session, "--segments", "grounding", "--load", tmp_path / "m", "--out", tmp_path / "s")
    assert sorted(each.name for each in (tmp_path / "s/word").iterdir()) == ["0-___x", "1", "2"]
    assert [len(list(tmp_path.glob(pattern))) for pattern in ("s/word/*/*.wav", "s/action/*/*.csv")] == [9, 9]
    first = min((tmp_path / "s/word/0-___x").iterdir())
    (clip, rate), whole = soundfile.read(first), next(Recording(session).read("audio")).values[:, 0]
    assert np.abs(clip).max() == pytest.approx(np.abs(whole[int(float(first.stem) * rate) :][: len(clip)]).max())


def test_split_drop_and_unlink(cli, tmp_path):
    merged = Repair(taught(grounding)).merge("word", 1, 0).merge("action", 1, 0).model
    for takes in ((), (1, 4)):
        mended = Repair(merged).split("word", 0, *takes).split("action", 0, 1, 4, 7).model
        shown, recalled = answers(grounding, mended, frozen=False)
        assert shown == recalled == [0, 3, 2]

    taught(grounding).save(path := tmp_path / "m")
    cli("repair", "split", path, "word", 0, 3)
    cli("repair", "drop", path, "action", 1, 4)
    cli("repair", "unlink", path, "word", 2, "action", 2)
    assert [sorted(Repair(path).takes(*entry)) for entry in [("word", 0), ("word", 3), ("action", 1)]] == [
        [0],
        [3],
        [1, 7],
    ]
    assert "word 3 3" in " ".join(cli("repair", "list", path, "--takes").out.split())
    assert answers(grounding, path) == ([0, 1, 2], [0, 1, None])
    assert 3 in grounding.run(synthetic.lessons([0] * 3), load=path).operators["word"].entries()
    assert cli("repair", "drop", path, "word", 3, 3).refused("only one")
    assert cli("repair", "drop", path, "word", 0, 1).refused("no take 1", "it has 0")
    assert cli("repair", "split", path, "word", 0, 0).refused("must leave")
    assert cli("repair", "unlink", path, "word", 0, "action", 1).refused("never came together")
    assert cli("repair", "unlink", path, "word", 0, "word", 1).refused("no step")


OWN_LEARNER = """
import numpy as np
from wordbind import Exemplar, Learner, Movement, Operator, Pipeline, Token, learned
from wordbind.operators import Concepts, Lexicon, OverlapSynchronizer, Responder
from wordbind.pipelines import standard


class WidestAxis(Operator[Movement, Token], Learner):
    paths: dict[int, list[np.ndarray]] = learned(dict)

    def open(self):
        return self.facts.but(origin=self.name)

    def process(self, movement):
        axis = int(np.ptp(movement.raw[:, self.facts.source.group("position")], axis=0).argmax())
        if not self.frozen:
            self.paths.setdefault(axis, []).append(np.array(movement.raw))
        return Token.of(movement, axis if axis in self.paths else None)

    def entries(self):
        return {axis: len(paths) for axis, paths in self.paths.items()}

    def exemplars(self, symbol):
        return [Exemplar(*each) for each in enumerate(self.paths[symbol])]

    def forget(self, symbol):
        del self.paths[symbol]


class Ours(Lexicon):
    pass


word, action = standard.utterances | Ours(name="word"), standard.movements | WidestAxis(name="action")
pipeline = Pipeline((word, action) | OverlapSynchronizer() | Concepts(name="concept") | Responder(name="reply"))
"""


def test_a_users_learner_is_listed_repaired_reported_and_acted_from(cli, tmp_path):
    (file := tmp_path / "own.py").write_text(OWN_LEARNER)
    recording, model = record(synthetic.lessons([0, 1, 2] * 2), tmp_path / "r").path, tmp_path / "m"
    cli("replay", file, recording, "--save", model)
    assert not cli("repair", "forget", model, "action", 1, "--pipeline", file).status
    assert not cli("repair", "name", model, "word", 2, "up", "--pipeline", file).status
    assert cli("repair", "merge", model, "action", 0, 2, "--pipeline", file).refused("a WidestAxis cannot merge")
    listed = " ".join(cli("repair", "list", model, "--pipeline", file).out.split())
    assert "word 2 up 2 action 0 2 action 2 2 concept 0 concept 2" in listed

    told, words = [], Arrays(audio=(synthetic.sound([(1, 1), (3, 2)], 5), synthetic.RATE), hand=synthetic.path([], 5))
    find(str(file)).run(words, load=model, frozen=True, sinks=[Perform(tell=told.append)])
    assert [line.partition(",")[0] for line in told] == ["would perform action 2"]
    assert {"action-0", "action-2"} <= set(report(find(str(file)), Recording(recording)).figures)

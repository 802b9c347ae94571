"""Teaching commands by touch, on synthetic words."""

from functools import cache

import numpy as np
import pytest
import synthetic

from wordbind import Input, Operator, Pipeline, Segment, Token, WordbindError
from wordbind.conformance import check
from wordbind.data.notices import Revision
from wordbind.operators import LVQ, Association, HMMClusterer, MotionGate, OverlapSynchronizer
from wordbind.pipelines import commands, liu, liu_commands
from wordbind.sinks import Callback, Commands, record
from wordbind.sources import Arrays

both = pytest.mark.parametrize("pipeline", [commands, liu_commands], ids=lambda pipeline: pipeline.name)
SENSORS = ("left", "right", "stop")


def session(words, pushes, click=0.0):
    """Each (time, kind) is said for half a second, and each (time, sensor) pushed for 0.6 s or as long as is given."""
    seconds = max(time for time, *_ in [*words, *pushes]) + 2
    times = np.arange(int(seconds * 50)) / 50
    touch = {sensor: np.zeros(len(times)) for sensor in SENSORS}
    sound = synthetic.sound(words, seconds)
    for time, sensor, *length in pushes:
        sound[int(time * synthetic.RATE) :][:800] += click * np.sin(np.arange(800) ** 2) * np.exp(-np.arange(800) / 100)
        touch[sensor][(times >= time) & (times < time + max([0.6, *length]))] = 1
    return Arrays(audio=(sound, synthetic.RATE), touch=(times, touch))


def lessons(*taught):
    times = 2 + 2 * np.arange(len(taught))
    kinds, sensors = zip(*taught, strict=True)
    return session(list(zip(times, kinds, strict=True)), list(zip(times, sensors, strict=True)))


@cache
def questions():
    """Every kind of word once, and no touch stream."""
    return Arrays(audio=(synthetic.sound([(2 + 2 * kind, kind) for kind in range(4)], 10, seed=9), synthetic.RATE))


def meanings(source, pipeline=commands):
    exam = pipeline.run(questions(), load=pipeline.run(source).model, frozen=True)
    return exam["command"]["symbol"].to_pylist()


@both
def test_two_words_can_share_a_command_and_an_untaught_one_is_null(pipeline):
    assert meanings(lessons(*[(0, "left"), (1, "stop"), (2, "left")] * 2), pipeline) == ["left", "stop", "left", None]


@both
def test_conformance(pipeline):
    words = [(1.5, 0), (3, 1), (5, 0), (6.5, 0), (8, 1), (9.5, 0), (11, 1)]
    check(pipeline, session(words, [(1.5, "left"), (3.9, "stop"), (5, "left", 2.2), (8, "stop"), (11, "stop")]), laps=8)


@pytest.mark.parametrize(
    ("pushes", "meaning"),
    [
        ([(3.2, "left")], "left"),
        ([(4.8, "left", 1.5)], "left"),
        ([(5.6, "left")], None),
        ([(1.05, "left")], None),
        ([(1.7, "left"), (2.3, "stop")], "stop"),
        ([(2, "left"), (3.5, "stop")], "stop"),
    ],
    ids=["soon after", "only just", "long after", "before", "two during", "second thoughts"],
)
def test_which_push_counts(pushes, meaning):
    source = session([(2, 0), (8, 0)], pushes)
    assert commands.run(source)["command"]["symbol"].to_pylist()[1:] == [meaning]


def test_the_click_of_a_key_is_no_word_and_drowns_none():
    source = session([(2, 0), (6, 1), (9, 0)], [(3.5, "left"), (6.2, "stop")], click=0.9)
    assert commands.run(source)["command"]["symbol"].to_pylist() == [None, "stop", "left"]


def test_a_push_for_the_next_word_corrects_nothing():
    assert meanings(session([(2, 0), (4, 1)], [(3.5, "stop", 1)]))[:2] == [None, "stop"]


def test_words_during_a_long_push_are_lessons_and_do_not_wait_for_its_end():
    found = commands.run(session([(2, 0), (4, 0), (9, 1)], [(1.5, "left", 6)]))["command"].to_pylist()
    assert [(each["guess"], each["taught"]) for each in found] == [(None, "left"), ("left", "left"), (None, None)]
    assert all(each["decided"] - each["end"] < 2 for each in found)


def test_a_correction_undoes_a_wrong_lesson():
    result = commands.run(session([(2, 0), (6, 0), (10, 0)], [(2, "left"), (7.2, "right")]))
    assert result["command"]["symbol"].to_pylist() == ["left", "left", "right"]
    assert result["remark"]["text"][0].as_py().endswith("means right")


@pytest.mark.parametrize(("old", "new", "meaning"), [(2, 1, "left"), (14, 1, "left"), (14, 3, "right")])
def test_a_slip_is_outvoted_and_a_change_of_mind_is_not(old, new, meaning):
    assert meanings(lessons((1, "stop"), *[(0, "left")] * old, *[(0, "right")] * new))[:2] == [meaning, "stop"]


def test_frozen_it_answers_for_itself_whatever_is_pushed():
    model = commands.run(lessons((0, "left"))).model
    (found,) = commands.run(lessons((0, "stop")), load=model, frozen=True)["command"].to_pylist()
    assert (found["symbol"], found["taught"]) == ("left", "stop")


@pytest.mark.parametrize("wrap", [lambda function: function, Callback], ids=["function", "sink"])
def test_only_recognised_words_outside_lessons_are_sent(wrap):
    sent, source = [], session([(2, 0), (4, 0), (6, 1), (8, 0)], [(2, "left"), (4, "left")])
    commands.run(source, sinks=[Commands(wrap(sent.append))])
    assert [(command.symbol, round(command.start)) for command in sent] == [("left", 8)]
    with pytest.raises(WordbindError, match="not of commands"):
        commands.run(source, sinks=[Commands(print, "push")])


def test_command_line(cli, tmp_path):
    taught, asked = record(lessons(*enumerate(SENSORS)), tmp_path / "a"), record(questions(), tmp_path / "b")
    shown = cli("replay", "commands", taught.path, "--events", "--save", tmp_path / "model").out
    assert "command unknown, said during left" in shown
    assert "stop: 1 word from 1 lesson" in shown
    exam = cli("replay", "commands", asked.path, "--json", "--load", tmp_path / "model", "--frozen")
    assert [event["symbol"] for event in exam.events()] == [*SENSORS, None]


def test_lvq_and_association_stand_in_for_the_clusterer_and_the_chmm(kinds):
    action = Input("hand") | MotionGate() | HMMClusterer(5, name="action")
    word = (liu.cepstra, action) | OverlapSynchronizer(name="lessons") | LVQ(patience=0, name="word")
    pipeline = Pipeline((word, action) | OverlapSynchronizer(name="pairs") | Association(name="concept"))
    taught = pipeline.run(synthetic.lessons(kinds[:5]))
    assert synthetic.same_grouping(taught["concept"]["symbol"].to_pylist(), kinds[:5])
    alone = Arrays(audio=(synthetic.sound([(1, 2)], 8, seed=5), synthetic.RATE), hand=synthetic.path([(3, 2)], 8))
    heard, shown = pipeline.run(alone, load=taught.model, frozen=True)["concept"].to_pylist()
    assert heard["symbol"] == shown["symbol"] == heard["recalled"] == shown["recalled"] == 2


class Scripted(Operator[Segment, Token]):
    """Gives these symbols in turn, by the time. Symbol 2 gets a take of symbol 0, and symbol 9 all of it."""

    symbols: tuple[int, ...] = ()

    def open(self):
        return self.facts.but(origin=self.name)

    def process(self, segment):
        symbol = self.symbols[(round(segment.start / 2) - 1) % len(self.symbols)]
        if symbol == 2:
            yield Revision(change="move", symbol=0, into=2)
        if symbol == 9:
            yield Revision(change="merge", symbol=0, into=9)
        yield Token.of(segment, symbol)


def test_a_pupil_follows_its_teachers_merges():
    teacher = Input("hand") | MotionGate() | Scripted((0, 9), name="action")
    word = (liu.cepstra, teacher) | OverlapSynchronizer() | LVQ(patience=0, name="word")
    sound, hand = synthetic.sound([(2, 0), (9, 0)], 11), synthetic.path([(1.4, 0), (4.6, 1)], 11)
    result = Pipeline(word).run(Arrays(audio=(sound, synthetic.RATE), hand=hand))
    assert result["word"]["symbol"].to_pylist() == [0, 9]


def test_association_between_numbers_and_names():
    word = liu.cepstra | Scripted((0, 0, 0, 1, 0, 2, 9), name="word")
    concept = (word, liu.push) | OverlapSynchronizer() | Association(name="concept")
    pushes = [(2, "left"), (4, "left"), (6, "stop"), (8, "right"), (16, "right")]
    source = session([(time, 0) for time in range(2, 16, 2)], pushes)
    found = Pipeline(concept).run(source)["concept"].to_pylist()[4:]
    assert [each["symbol"] for each in found] == ["left", None, "left", "right"]
    assert [each["recalled"] for each in found] == ["left", None, "left", "1"]
    assert found[0]["confidence"] == pytest.approx(2 / 3, abs=1e-3)
    check(concept, source, laps=2)

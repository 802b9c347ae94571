"""Keywords inside synthetic sentences. Kinds 0 to 5 are keywords, and those from 10 on are other words."""

from collections import defaultdict

import numpy as np
import pytest
from synthetic import RATE, path, sound

from wordbind import Sink
from wordbind.conformance import check
from wordbind.pipelines import commands, grounding, tutor
from wordbind.sources import Arrays

SENSORS = ("left", "right", "stop")
STEP = 4.0


def sentence(rng, *keywords):
    """Half a second to a word, with the keywords anywhere among two others."""
    return tuple(rng.permutation([*keywords, *rng.choice(range(10, 22), 2, replace=False)]).tolist())


def session(said, shown=(), pushed=(), step=STEP):
    """Every few seconds, something is said, shown and pushed. Any of them may be None."""
    starts = 1.5 + step * np.arange(max(map(len, (said, shown, pushed))))
    seconds = starts[-1] + step + 0.5

    def timed(things, delay=0.0):
        return [(start + delay, thing) for start, thing in zip(starts, things, strict=False) if thing is not None]

    streams = {"audio": (np.round(sound(timed(said, 0.5), seconds) * 32767).astype(np.int16), RATE)}
    if shown:
        streams["hand"] = path(timed(shown), seconds)
    if pushed:
        times, touch = np.arange(int(seconds * 50)) / 50, {sensor: np.zeros(int(seconds * 50)) for sensor in SENSORS}
        for start, sensor in timed(pushed, 0.6):
            touch[sensor][(times >= start) & (times < start + 0.7)] = 1
        streams["touch"] = times, touch
    return Arrays(**streams)


class Events(Sink, defaultdict):
    def write(self, stream, item):
        self.setdefault(stream, []).append(item)


def examined(pipeline, source, **options):
    """The events of each stream."""
    pipeline.run(source, sinks=[events := Events(list)], **options)
    return events


def by_turn(events, turns):
    """The known symbols of each turn of a session."""
    known = [event for event in events if event.symbol is not None]
    return [[event.symbol for event in known if (event.start - 1) // STEP == turn] for turn in range(turns)]


@pytest.fixture(scope="module")
def taught():
    rng, kinds = np.random.default_rng(0), [0, 1, 2] * 5
    return tutor.run(session([sentence(rng, kind) for kind in kinds], kinds))


def test_a_keyword_that_was_never_said_alone_is_understood_anywhere_and_alone(taught):
    said = [(12, 0, 15), (1, 11, 19, 13), (20, 14, 2), 0, 1, 2]
    exam = examined(tutor, session(said), load=taught.model, frozen=True)
    assert by_turn(exam["reply"], 6) == [[0], [1], [2]] * 2
    spans = [(word.start - 2 - turn * STEP, word.end - 2 - turn * STEP) for turn, word in enumerate(exam["word"])]
    np.testing.assert_allclose(spans[:3], [(0.5, 1), (0, 0.5), (1, 1.5)], atol=0.16)
    assert all(
        reply.decided - word.segment.sentence.end < 0.2 for reply, word in zip(exam["reply"], exam["word"], strict=True)
    )


def test_the_lexicon_is_left_with_the_words_alone(taught):
    lexicon = taught.operators["word"]
    assert list(lexicon.entries().values()) == [5, 5, 5]
    assert all(0.25 < len(take.raw) / RATE < 0.7 for symbol in lexicon.entries() for take in lexicon.exemplars(symbol))


@pytest.mark.parametrize("frozen", [True, False])
def test_talk_is_no_command_and_two_commands_are_not_guessed_between(taught, frozen):
    exam = examined(
        tutor, session([(10, 11, 12), (13, 30, 14, 31), (0, 15, 1), (2, 16, 2)]), load=taught.model, frozen=frozen
    )
    assert [len(each) for each in by_turn(exam["concept"], 4)] == [0, 0, 2, 2]
    assert by_turn(exam["reply"], 4) == [[], [], [], [2]]
    assert "action 0 and action 1" in exam["remark"][0].text
    assert {word.symbol for word in exam["word"]} == {None, *taught.operators["word"].entries()}


@pytest.mark.parametrize("place", [14, 15, 16, 33])
def test_a_keyword_in_long_talk_is_found_once_even_where_the_talk_is_cut(taught, place):
    talk = np.random.default_rng(1).choice(range(10, 22), 36).tolist()
    talk[place] = 1
    exam = examined(tutor, session([tuple(talk)], step=21), load=taught.model, frozen=True)
    assert [reply.symbol for reply in exam["reply"]] == [1]


def test_a_word_that_was_taught_alone_is_understood_in_a_sentence():
    kinds = [0, 1, 2] * 4
    model = tutor.run(session(kinds, kinds)).model
    exam = examined(tutor, session([(12, 0, 15), (10, 11, 13), (20, 14, 2), 1]), load=model, frozen=True)
    assert by_turn(exam["word"], 4) == [[0], [], [2], [1]]
    assert [concept.recalled for concept in exam["concept"]] == [0, None, 2, 1]


def test_single_words_and_sentences_make_one_entry():
    rng, kinds = np.random.default_rng(0), [0, 1, 2] * 7
    said = [kind if turn // 3 % 2 else sentence(rng, kind) for turn, kind in enumerate(kinds)]
    assert list(grounding.run(session(said, kinds)).operators["word"].entries().values()) == [7, 7, 7]


def test_two_keywords_are_understood_in_a_new_combination():
    rng = np.random.default_rng(0)
    plan = [(move, sensor) for move in range(3) for sensor in range(3) if move != sensor] * 3
    said = [sentence(rng, move, 3 + sensor) for move, sensor in plan]
    model = grounding.run(session(said, [move for move, _ in plan], [SENSORS[each] for _, each in plan])).model
    exam = examined(grounding, session([(3, 10, 0), (1, 4, 11), (12, 2, 5)]), load=model, frozen=True)
    recalled = [concept.partners[1:] for concept in exam["concept"]]
    assert recalled == [(None, "left"), (0, None), (1, None), (None, "right"), (2, None), (None, "stop")]


def test_commands_are_taught_in_sentences():
    rng, kinds = np.random.default_rng(0), [0, 1, 2] * 5
    lessons = commands.run(session([sentence(rng, kind) for kind in kinds], pushed=[SENSORS[kind] for kind in kinds]))
    assert lessons.operators["command"].summary()[1] == "left: 1 word from 5 lessons"
    exam = examined(commands, session([(12, 0, 15), 1, (10, 11, 12), (0, 15, 1), (2, 20, 14)]), load=lessons.model)
    assert by_turn(exam["command"], 5) == [["left"], ["right"], [], [], ["stop"]]


def test_conformance():
    rng, kinds = np.random.default_rng(0), [0, 1] * 4
    source = session([*(sentence(rng, kind) for kind in kinds), (0, 10, 11)], kinds, step=3.5)
    check(tutor, source, laps=8)

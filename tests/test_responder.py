"""What `tutor` answers, and what it must not."""

import pytest
import synthetic

from wordbind import Concept, Facts, Pair, Token
from wordbind.operators import Responder
from wordbind.pipelines import tutor
from wordbind.sources import Arrays

TIMES = {"start": 0, "end": 1, "decided": 1}


def replies(kinds, concept):
    made = Responder()
    made.facts = Facts(parts=tuple(Facts(origin=kind, kind=kind) for kind in kinds))
    made.open()
    return [*made.process(concept), *made.flush()]


@pytest.mark.parametrize("kinds", [("sound", "hand"), ("joints", "sound")])
@pytest.mark.parametrize(("spoken", "confidence", "count"), [(True, 0.95, 1), (True, 0.85, 0), (False, 0.85, 1)])
def test_a_word_must_be_surer_than_a_movement_whichever_comes_first(kinds, spoken, confidence, count):
    side = "first" if (kinds[0] == "sound") == spoken else "second"
    alone = Pair(**TIMES, **{side: Token(**TIMES, symbol=0, confidence=confidence)})
    assert len(replies(kinds, Concept.joining(alone, 0, 0.9 * confidence, recalled=0))) == count


@pytest.mark.parametrize(("word", "answers"), [(4, ["sound"]), (None, [])])
def test_a_touch_alone_never_moves_the_arm(word, answers):
    touch = Concept(**TIMES, others=(Token(**TIMES, symbol="pad"),), symbol=0, recalled=2, partners=(word, 2, None))
    assert [reply.lexicon for reply in replies(("sound", "hand", "touch"), touch)] == answers


def swapped_lessons(kinds, swap, seed):
    starts = [1.5 + 4 * n for n in range(len(kinds))]
    said = [(start + 0.5, 1 - kind if swap else kind) for start, kind in zip(starts, kinds, strict=True)]
    audio = synthetic.sound(said, starts[-1] + 4.5, seed), synthetic.RATE
    return Arrays(audio=audio, hand=synthetic.path(zip(starts, kinds, strict=True), starts[-1] + 4.5, seed))


def test_a_corrected_robot_first_holds_still_and_then_does_the_right_thing():
    model = tutor.run(swapped_lessons([0, 1] * 5, swap=True, seed=0)).model
    told = Arrays(audio=(synthetic.sound([(1, 0), (3, 1)], 5, seed=9), synthetic.RATE))
    done = [tutor.run(told, load=model, frozen=True)["reply"]["symbol"].to_pylist()]
    for seed in range(1, 5):
        model = tutor.run(swapped_lessons([0, 1], swap=False, seed=seed), load=model).model
        done.append(tutor.run(told, load=model, frozen=True)["reply"]["symbol"].to_pylist())
    assert done == [[1, 0], [], [], [0, 1], [0, 1]]
    assert model.steps["concept"].summary[0] == "2 concepts"

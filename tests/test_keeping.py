"""Nothing that was taught is lost, and a model runs only as it was made. All input is synthetic."""

import numpy as np
import pytest
import synthetic

from wordbind import Model, Operator, Pipeline, Utterance, WordbindError
from wordbind.analysis import Repair
from wordbind.operators import Concepts, Lexicon, OverlapSynchronizer, VoiceFeatures
from wordbind.pipelines import actions, grounding, standard, thesis_actions, words
from wordbind.sinks import record
from wordbind.sources import Arrays

UNFED = Pipeline(
    (standard.utterances | Lexicon(name="word"), standard.movements | Lexicon(name="action"))
    | OverlapSynchronizer()
    | Concepts(name="concept")
)


def said(kinds, hand=False):
    seconds = 2 * len(kinds) + 2
    audio = synthetic.sound([(1 + 2 * n, kind) for n, kind in enumerate(kinds)], seconds), synthetic.RATE
    return Arrays(audio=audio, hand=synthetic.path([], seconds) if hand else None)


@pytest.mark.parametrize("pipeline", [grounding, UNFED], ids=["with feedback", "without"])
def test_what_was_paired_once_or_heard_twice_stays_and_a_scrap_is_counted(pipeline):
    small = pipeline.set({"word.capacity": 3})
    result = small.run(said([2, 2, 3, 1], hand=True), load=small.run(synthetic.lessons([0])).model)
    assert result.operators["word"].entries() == {0: 1, 1: 2, 3: 1}
    assert "1 scrap retired" in str(result.model)
    assert result.model.steps["concept"].summary[0] == "1 concept"


def test_a_full_lexicon_drops_scraps_first_and_then_says_so():
    small = words.set({"word.capacity": 2})
    model = Repair(small.run(said([0])).model).name("word", 0, "rare").model
    result = small.run(said([1, 3, 3, 2, 2, 0]), load=model)
    assert result["word"]["symbol"].to_pylist() == [1, 2, 2, None, None, 0]
    assert len(result["remark"]) == 1
    assert "word.capacity" in result["remark"]["text"][0].as_py()


def test_a_model_brings_its_parameters_unless_others_are_set(cli, tmp_path):
    recording, model = record(said([0, 1, 2]), tmp_path / "r").path, tmp_path / "m"
    cli(
        "replay",
        "words",
        recording,
        "--set",
        "word.capacity=600",
        "--set",
        "voice_features.pitch=true",
        "--save",
        model,
    )
    assert "word.capacity=600" in cli("replay", "words", recording, "--load", model, "--save", model).err
    assert Model.load(model).steps["word"].parameters["capacity"] == 600
    assert cli("replay", "words", recording, "--load", model, "--set", "voice_features.pitch=false").status
    assert words.set({"word.capacity": 256}).run(said([0]), load=model).operators["word"].capacity == 256
    lenient = Pipeline(standard.utterances | Lexicon(leniency=0.1, name="word"))
    assert lenient.run(said([0]), load=model).operators["word"].leniency == 0.1
    strict = thesis_actions.set({"action.threshold": 5}).run(synthetic.lessons([0])).model
    assert thesis_actions.run(synthetic.lessons([0]), load=strict).operators["action"].threshold == 5


class Reversed(Operator[Utterance, Utterance]):
    def process(self, utterance):
        return utterance.but(features=utterance.features[:, ::-1])


class OtherFeatures(VoiceFeatures):
    pass


def test_other_features_under_the_same_columns_are_refused():
    model = words.run(said([0])).model
    for features in (standard.utterances | Reversed(), standard.sounds | OtherFeatures(name="voice_features")):
        with pytest.raises(WordbindError, match="learned on features from VoiceFeatures, not from"):
            Pipeline(features | Lexicon(name="word")).run(said([0]), load=model)
    filtered = Pipeline(standard.utterances.filter(lambda each: each.whole) | Lexicon(name="word"))
    assert filtered.run(said([0]), load=model)["word"]["symbol"].to_pylist() == [0]


def arm(side="left", hardware="2"):
    times, hand = synthetic.path([(1.5, 0)], 6)
    return Arrays(joints=(times, synthetic.angles(hand)), side=side, hardware=hardware)


def test_a_model_knows_its_arm_also_after_a_recording_of_the_hand_alone():
    model = actions.run(arm()).model
    for each in (model, actions.run(Arrays(hand=synthetic.path([(1.5, 1)], 6)), load=model).model):
        assert actions.run(arm(hardware="2.5"), load=each)["action"]["symbol"].to_pylist() == [0]
        for other, reason in [
            (arm(side="right"), "side left"),
            (arm(hardware="3"), "hardware 2"),
            (arm(hardware="1.7"), "hardware 2"),
        ]:
            with pytest.raises(WordbindError, match=reason):
                actions.run(other, load=each)


def test_a_hand_beside_another_arms_joints_is_used():
    times, hand = synthetic.path([(1.5, 0)], 6)
    result = actions.run(Arrays(joints=(times, np.full((len(times), 7), 30.0)), hand=(times, hand)))
    assert result["action"]["symbol"].to_pylist() == [0]

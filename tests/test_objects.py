"""Words bound to objects that are seen as embeddings, with no arm. Both are synthetic."""

import numpy as np
from synthetic import RATE, same_grouping, sightings, sound

from wordbind import Pipeline
from wordbind.pipelines.standard import concepts, segments_of
from wordbind.sources import Arrays


def session(said, shown, seconds, seed):
    return Arrays(audio=(sound(said, seconds, seed), RATE), object=sightings(shown, seconds, seed))


def test_six_objects_are_recalled_from_a_word_alone_and_from_a_sight_alone():
    pipeline, kinds = Pipeline(concepts(object=segments_of("object"))), np.arange(6)
    lessons = list(zip(2 + 3 * np.arange(36), np.random.default_rng(0).permutation(np.repeat(kinds, 6)), strict=True))
    model = pipeline.run(session([(time + 0.4, kind) for time, kind in lessons], lessons, 112, seed=0)).model
    exam = session(zip(2 + 3 * kinds, kinds, strict=True), [(20 + 3 * kind, kind) for kind in range(7)], 42, seed=1)
    *recalled, untaught = pipeline.run(exam, load=model, frozen=True)["concept"]["symbol"].to_pylist()
    assert same_grouping(recalled, [*kinds, *kinds])
    assert untaught is None

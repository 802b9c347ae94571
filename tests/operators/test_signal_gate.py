"""The gate for any signal, on synthetic embeddings and forces."""

import numpy as np
import pytest
from synthetic import same_grouping, sightings

from wordbind import Pipeline
from wordbind.conformance import check
from wordbind.operators import Lexicon
from wordbind.pipelines.standard import segments_of
from wordbind.sources import Arrays

KINDS = [0, 1, 0, 2, 1, 2, 0, 1, 2]
STARTS = 2.0 + 3 * np.arange(len(KINDS))
PIPELINE = Pipeline(segments_of("seen") | Lexicon(name="thing"))


def pushes(noise=0.02, rate=200):
    """Half a sine on one of three axes, which sticks a little afterwards, over an offset that drifts."""
    rng, times = np.random.default_rng(0), np.arange(30 * rate) / rate
    force = [3, -9.8, 0] + rng.normal(0, noise, (len(times), 3)) + noise * times[:, None] / 5
    for start, kind in zip(STARTS, KINDS, strict=True):
        force[:, kind] += rng.uniform(9, 11) * np.sin(np.pi * np.clip((times - start) / 1.5, 0, 0.99))
    return times, force


def assert_found(times, values, within, kinds=KINDS, starts=STARTS):
    things = PIPELINE.run(Arrays(seen=(times, values)))["thing"].to_pydict()
    np.testing.assert_allclose([things["start"], things["end"]], [starts, starts + 1.5], atol=within)
    assert same_grouping(things["symbol"], kinds)


@pytest.mark.parametrize("rate", [4, 30])
def test_things_are_cut_out_where_rows_are_nan_or_stop_coming(rate):
    times, values = sightings(zip(STARTS, KINDS, strict=True), 30, rate=rate)
    assert_found(times, values, 1 / rate)
    there = ~np.isnan(values[:, 0])
    assert_found(np.append(times[there], 30), np.vstack([values[there], values[0]]), max(0.15, 2.5 / rate))


def test_a_thing_that_is_lost_for_a_moment_is_one_segment():
    times, values = sightings(zip(STARTS, KINDS, strict=True), 30)
    values[times % 3 == 2.5] = np.nan
    assert_found(times, values, 0.1)


def test_things_stand_out_from_an_empty_scene():
    times, values = sightings(zip(STARTS, KINDS, strict=True), 30)
    assert_found(times, np.where(np.isnan(values), np.random.default_rng(0).normal(1, 0.2, values.shape), values), 0.1)


@pytest.mark.parametrize("noise", [0, 0.02, 0.2])
def test_pushes_are_cut_out_by_activity_despite_a_dropout(noise):
    times, force = pushes(noise)
    force[(times > 13) & (times < 13.6)] = np.nan
    assert_found(times, force, 0.2)


def test_noise_alone_gives_nothing():
    times = np.arange(60_000) / 100
    noise = np.random.default_rng(0).normal(size=(len(times), 1))
    assert not len(PIPELINE.run(Arrays(seen=(times, noise)))["thing"])


def test_a_lasting_step_is_announced_and_becomes_rest():
    times, force = pushes()
    force[times > 1] += 50
    result = PIPELINE.set({"seen_gate.longest": 6}).run(Arrays(seen=(times, force)))
    assert "lasts over 6 s" in result["remark"]["text"][0].as_py()
    np.testing.assert_allclose(result["thing"]["start"][1:], STARTS[2:], atol=0.2)


@pytest.mark.parametrize("rate", [7, 200])
def test_it_conforms(rate):
    seen = pushes() if rate == 200 else sightings(zip(STARTS, KINDS, strict=True), 30, rate=rate)
    check(segments_of("seen"), Arrays(seen=tuple(part[: 8 * rate] for part in seen)))

"""Rows of zeros among poses."""

import numpy as np
import pytest
import synthetic

from wordbind import Facts, Input, Joints, Live, Pipeline
from wordbind.data.dropouts import FIRST_ROWS, Dropouts
from wordbind.sources import Arrays, Files, Pushed

TIMES, HAND = synthetic.path([(1, 0), (5, 1)], 9)
JOINTS = synthetic.angles(HAND)


def times_of(source, stream):
    return Pipeline(Input(stream)).run(source)[stream]["time"].to_numpy()


def with_zeros(values, rows):
    return np.where(np.isin(np.arange(len(values)), rows)[:, None], 0, values)


@pytest.mark.parametrize("rows", [[0], range(5), range(0, 900, 10), range(120, 200)])
@pytest.mark.parametrize(("stream", "values"), [("joints", JOINTS), ("hand", HAND + 0.5)])
def test_zeros_that_the_arm_jumps_to_are_left_out(stream, values, rows, tmp_path, caplog):
    values = with_zeros(values, rows)
    header = "time,x,y,z" if stream == "hand" else "time,a,b,c,d,e,f,g"
    np.savetxt(tmp_path / "a.csv", np.column_stack([TIMES, values]), delimiter=",", header=header)
    for source in (Files({stream: tmp_path / "a.csv"}), Arrays(**{stream: (TIMES, values)})):
        np.testing.assert_allclose(times_of(source, stream), np.delete(TIMES, rows))
    assert caplog.text.count(f"leaving out {len(rows)} row") == 2


def test_a_live_icub_has_them_left_out_row_by_row():
    arm, rows = Pushed(100, hardware="2"), [0, 1, 50, 51]
    live = Live({"joints": arm}, wall_clock=False)
    for time, row in zip(TIMES[:99], with_zeros(JOINTS, rows), strict=False):
        arm.push(row, time)
    arm.close()
    np.testing.assert_allclose(times_of(live, "joints"), np.delete(TIMES[:99], rows))


def test_a_fake_icub_rests_at_zero_and_steps_back_to_it():
    dropouts = Dropouts(Facts(100, tuple("abcdefg"), hardware="2"), live=True)
    angles = np.repeat([0.0, 10, 20, 10, 0], [100, 10, 10, 10, 20])[:, None] * np.ones(7)
    packets = zip(np.split(TIMES[:150], 30), np.split(angles, 30), strict=True)
    kept = [dropouts.remove(Joints(times=times, values=values)).values for times, values in packets]
    np.testing.assert_array_equal(np.vstack(kept), angles[FIRST_ROWS:])


def test_an_arm_may_rest_at_zero():
    swing = np.sin(np.pi * np.clip(TIMES - 3, 0, 1)).round(6)[:, None] * [40, 0, 10]
    assert len(times_of(Arrays(joints=(TIMES, swing)), "joints")) == len(TIMES)

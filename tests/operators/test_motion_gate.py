"""What the motion gate cuts out of synthetic movement."""

import pytest
import synthetic

from wordbind import Input, Pipeline
from wordbind.operators import MotionGate
from wordbind.sources import Arrays


def gated(times, hand, **options):
    return Pipeline(Input("hand") | MotionGate(**options)).run(Arrays(hand=(times, hand)), chunk=0.37)


def test_a_movement_that_is_too_long_is_remarked_on():
    result = gated(*synthetic.path([(2, 0), (3.5, 1), (5, 0), (10, 0)], 14), longest=3)
    assert result["motion_gate"]["whole"].to_pylist() == [False, True]
    (text,) = result["remark"]["text"].to_pylist()
    assert "began at 2.0" in text
    assert "motion_gate.longest" in text


@pytest.mark.parametrize("rows", [slice(0, 1), slice(0, 2), slice(40, 44), slice(0, None, 10)], ids=str)
@pytest.mark.parametrize("value", [0.0, 9.0])
def test_absurd_readings_do_not_make_the_gate_insensitive(rows, value):
    times, hand = synthetic.path([(4, 0), (9, 1)], 13)
    hand = synthetic.REST + 0.1 * (hand - synthetic.REST)
    clean = gated(times, hand)["motion_gate"].to_pylist()
    hand[rows] = value
    found = [each for each in gated(times, hand)["motion_gate"].to_pylist() if each["start"] > 2]
    for edge in ("start", "end"):
        assert [each[edge] for each in found] == pytest.approx([each[edge] for each in clean], abs=0.03)


def test_a_movement_that_the_recording_cuts_short_is_remarked_on():
    times, hand = synthetic.path([(2, 0)], 5)
    (text,) = gated(times[:280], hand[:280])["remark"]["text"].to_pylist()
    assert "not seen to begin and to end" in text

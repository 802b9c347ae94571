"""Joints that come with their arm's URDF."""

import numpy as np
import pytest

from wordbind.pipelines import actions
from wordbind.sources import Arrays, Recording

TIMES = np.arange(600) / 100
SWING = np.sin(np.pi * np.clip(TIMES - 2, 0, 1.5) / 1.5) ** 2
ANGLES = {"b": 0.3 + 0 * SWING, "a": 0.2 + SWING}
URDF = """<robot name="two"><link name="base"/><link name="upper"/><link name="hand"/>
  <joint name="a" type="revolute">
    <parent link="base"/><child link="upper"/><axis xyz="0 0 1"/><limit lower="-3" upper="3"/>
  </joint>
  <joint name="b" type="revolute">
    <parent link="upper"/><child link="hand"/><origin xyz="0.3 0 0"/><limit lower="-3" upper="3"/>
  </joint>
</robot>"""


@pytest.fixture
def imported(cli, tmp_path):
    def run(*options, scale=1.0, header="time,b,a"):
        (urdf := tmp_path / "two.urdf").write_text(URDF)
        rows = np.column_stack([TIMES, *(scale * each for each in ANGLES.values())])
        np.savetxt(tmp_path / "j.csv", rows, delimiter=",", header=header)
        outcome = cli("import", "--joints", tmp_path / "j.csv", "--urdf", urdf, *options, "--out", tmp_path / "r")
        urdf.unlink()
        return outcome

    return run


def assert_traces_an_arc(source):
    hand = actions.run(source, tap=["urdf"])["urdf"]
    np.testing.assert_allclose([hand["x"], hand["y"]], 0.3 * np.array([np.cos(ANGLES["a"]), np.sin(ANGLES["a"])]))


@pytest.mark.parametrize(("scale", "unit"), [(1, "rad"), (180 / np.pi, "deg")])
def test_a_recording_keeps_its_urdf_and_its_unit(imported, tmp_path, scale, unit):
    assert f"taken to be in {unit}" in imported("--tip", "hand", scale=scale).err
    assert Recording(tmp_path / "r").facts["joints"].units == unit
    assert_traces_an_arc(Recording(tmp_path / "r"))


def test_arrays_take_one_too(tmp_path):
    (tmp_path / "two.urdf").write_text(URDF)
    assert_traces_an_arc(Arrays(joints=(TIMES, ANGLES), units={"joints": "rad"}, urdf=tmp_path / "two.urdf"))


def test_what_does_not_fit_gets_one_line(imported):
    assert imported("--tip", "foot").refused("foot")
    assert imported("--tip", "hand", header="time,b,elbow").refused("elbow")
    assert imported("--angle-unit", "deg").refused("--angle-unit rad")
    assert imported("--angle-unit", "rad", scale=57).refused("far beyond its limit")
    assert imported("--hardware", "2").refused("--hardware")

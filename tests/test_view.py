import sys
from collections import Counter
from importlib.util import find_spec

import pytest
import synthetic

from wordbind import Input, Live, Pipeline
from wordbind.operators import MotionGate
from wordbind.sinks import Viewer
from wordbind.sources import Pushed


@pytest.mark.skipif(not find_spec("rerun"), reason="needs the view extra")
def test_the_view_of_a_replay_and_of_a_live_run(cli, session, tmp_path):
    from rerun.chunk import RrdReader

    def rows(path):
        counts = Counter()
        for chunk in RrdReader(path).stream():
            counts[str(chunk.entity_path)] += 0 if chunk.is_static else chunk.num_rows
        return counts

    arguments = ["replay", "grounding", session, "--end", 9, "--json"]
    assert cli(*arguments, "--rrd", tmp_path / "a.rrd").out == cli(*arguments).out
    found = rows(tmp_path / "a.rrd")
    assert [found[name] for name in ("/signals/audio", "/signals/joints", "/hand/kinematics")] == [900] * 3
    assert [found[name] for name in ("/log/word", "/events/word", "/events/motion_gate")] == [2, 4, 4]
    assert found["/levels/energy_gate"] > 500

    hand, (times, path) = Pushed(100), synthetic.path([(1.5, 0)], 6)
    hand.push(path, times)
    hand.close()
    Pipeline(Input("hand") | MotionGate()).run(
        Live({"hand": hand}, wall_clock=False), sinks=[Viewer(tmp_path / "b.rrd")]
    )
    assert rows(tmp_path / "b.rrd")["/events/motion_gate"] == 2


def test_the_view_names_its_extra(cli, session, monkeypatch):
    monkeypatch.setitem(sys.modules, "rerun", None)
    assert cli("replay", "words", session, "--view").refused("'view' extra")

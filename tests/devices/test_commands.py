"""Teaching by keys, live, on synthetic words."""

import signal

import rig
import synthetic
from rig import eventually

from wordbind.backends.yarp.network import network


def test_a_key_corrects_and_only_what_is_recognised_is_sent(pulse, names, start, cli, tmp_path):
    yarp = network()
    reader = yarp.BufferedPortBottle()
    reader.setStrict(True)
    reader.open("/robot")
    session = start("live", "commands", "--json", "--record", "taught", "--send", "/commands")
    assert yarp.Network.connect("/commands", "/robot")
    voice = rig.speak(synthetic.sound([(2, 0), (5, 3), (6.5, 0)], 8, noise=0.001))
    eventually(lambda: session.events("command"))
    session.press("a")
    voice.join()
    assert session.end(signal.SIGINT) == 0, session.err
    assert [event["symbol"] for event in session.events("command")] == [None, None, "left"]
    assert eventually(lambda: reader.read(False)).find("symbol").asString() == "left"
    assert not reader.getPendingReads()
    reader.close()
    assert cli("verify", tmp_path / "taught").status == 0

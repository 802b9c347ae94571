import queue
import runpy
import sys
from types import SimpleNamespace

from wordbind.backends import terminal


def test_on_windows_keys_come_from_the_console_and_reach_every_listener(monkeypatch):
    """Against a stand-in for msvcrt."""
    typed, first, second = list("old"), queue.Queue(), queue.Queue()
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        patch.setitem(sys.modules, "termios", None)
        patch.setitem(sys.modules, "msvcrt", SimpleNamespace(kbhit=lambda: bool(typed), getwch=lambda: typed.pop(0)))
        keys = runpy.run_path(terminal.__file__)["keys"]
    with keys.listening(first.put), keys.listening(second.put):
        typed += "a\xe0H"
        assert first.get(timeout=5) == second.get(timeout=5) == "a\x1bH"

"""Reaching YARP, the iCub's middleware. It is imported only when something that needs it opens."""

import os
import secrets
from functools import cache
from typing import Any

from wordbind.errors import WordbindError

INSTALL = "it is conda-forge's yarp-python, which wordbind's environment.yml installs"


@cache
def _module() -> Any:
    if quiet := not os.environ.get("YARP_VERBOSE"):  # it logs to standard output, where the events go
        os.environ["YARP_QUIET"] = "1"
    try:
        import yarp
    except ImportError as error:
        cause = "is not installed" if error.name == "yarp" else f"cannot be loaded ({error})"
        raise WordbindError(f"YARP {cause}; {INSTALL}. PyPI's `yarp` is something else") from error
    if not hasattr(yarp, "BufferedPortBottle"):
        raise WordbindError(f"the installed `yarp` is not the robot middleware; run `pip uninstall yarp`: {INSTALL}")
    yarp.Network.init()
    if quiet:
        yarp.Log.setMinimumPrintLevel(yarp.Log.FatalType)
    return yarp


def network() -> Any:
    """The `yarp` module, with a name server that answers."""
    yarp = _module()
    if not yarp.Network.checkNetwork(2.0):
        raise WordbindError(
            "no YARP name server answers; start `yarpserver`, or find the robot's with `yarp detect --write`"
        )
    return yarp


def local_name(purpose: str) -> str:
    """A port name that no other session has."""
    return f"/wordbind/{secrets.token_hex(3)}/{purpose}"

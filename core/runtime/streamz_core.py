"""streamz's `Stream`, without the half second that importing streamz takes wherever Dask is installed.

Only its core module is run, as a copy under a name of our own. The user's `import streamz` is the whole library.
"""

import builtins
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec
from typing import Any

_COPY = "_wordbind_streamz"


def _import_but_dask(name: str, *arguments: Any, **options: Any) -> Any:
    if name.partition(".")[0] in ("dask", "distributed"):
        raise ImportError(name)
    return __import__(name, *arguments, **options)


def _core() -> Any:
    if "streamz" in sys.modules or (installed := find_spec("streamz")) is None:
        return import_module("streamz.core")
    package = ModuleSpec(_COPY, None)
    package.submodule_search_locations = installed.submodule_search_locations
    sys.modules[_COPY] = module_from_spec(package)
    spec: Any = find_spec(f"{_COPY}.core")
    core = sys.modules[spec.name] = module_from_spec(spec)
    vars(core)["__builtins__"] = vars(builtins) | {"__import__": _import_but_dask}
    spec.loader.exec_module(core)
    return core


Stream = _core().Stream

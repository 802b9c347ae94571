"""Decorators that compile an inner loop with numba and keep the result on disk.

numba notices an edit to a kernel's own file, but not to that of a kernel that it calls: then delete the `*.nbi` files.
Kernels are plain loops: one that calls numpy's arithmetic makes every run import much of the compiler.
"""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any, TypeVar, cast

import numba
from numpy.typing import NDArray

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile with exact IEEE arithmetic."""
    return _compile(function, fastmath=False)


def fast_kernel(function: Function) -> Function:
    """Compile with sums free to be reordered, so that they vectorise. NaN and infinity still work.

    The order is fixed at compile time, so a sum of fixed length gives the same bits in any block.
    """
    return _compile(function, fastmath={"reassoc", "contract", "nsz"})


def _compile(function: Function, fastmath: bool | set[str]) -> Function:
    jit = partial(numba.njit, nogil=True, forceinline=True, error_model="numpy", fastmath=fastmath)
    dispatcher = jit()(function)
    try:
        if (quick := _quick_cache()) and hasattr(dispatcher, "_cache"):
            dispatcher._cache = quick(function)
        else:
            dispatcher = jit(cache=True)(function)
    except RuntimeError:
        _announce("no folder for compiled code is writable, so each run compiles; set NUMBA_CACHE_DIR to one")
    return cast(Function, dispatcher)


@cache
def _quick_cache() -> Any:
    """numba's own cache loads the whole compiler before it looks, which takes longer than replaying ten minutes.

    This one rests on numba's private parts, so it is None if any has gone.
    """
    try:
        from numba.core.caching import FunctionCache
        from numba.core.runtime import rtsys

        initialize, load, flush = rtsys.initialize, FunctionCache._load_overload, FunctionCache.flush
    except (ImportError, AttributeError):
        return None

    class Cache(FunctionCache):  # type: ignore[misc]
        def load_overload(self, sig: Any, target_context: Any) -> Any:
            try:
                initialize(target_context)
                compiled = load(self, sig, target_context)
            except Exception:  # a damaged file may raise anything, and compiling again always works
                compiled = None
                with suppress(OSError):
                    flush(self)
            if compiled is None:
                _announce("compiling the inner loops, which takes some seconds, once for each installation")
            return compiled

        def save_overload(self, sig: Any, data: Any) -> None:
            with suppress(Exception):  # neither a full disk nor a damaged index may stop a run
                super().save_overload(sig, data)

    return Cache


@cache
def _announce(news: str) -> None:
    logging.getLogger("wordbind").info(news)


@kernel
def mean(values: NDArray[Any]) -> float:
    """Of a one-dimensional array, for use inside kernels."""
    total = 0.0
    for value in values:
        total += value
    return total / len(values)

"""State as plain data: what JSON holds, plus numpy arrays. Annotations guide the way back, so no code is loaded."""

from copy import deepcopy
from typing import Any, get_origin

import msgspec
import numpy as np


def to_plain(value: Any) -> Any:
    """A deep copy, with dataclasses as dicts."""
    return deepcopy(msgspec.to_builtins(value, builtin_types=[np.ndarray], enc_hook=_python_scalar, str_keys=True))


def from_plain(plain: Any, hint: Any) -> Any:
    """Rebuild a value of the annotated type, sharing nothing with `plain`."""
    return msgspec.convert(plain, hint, dec_hook=_array, str_keys=True)


def _array(kind: type, value: Any) -> Any:
    if (get_origin(kind) or kind) is not np.ndarray:
        raise _not_plain(kind)
    return np.array(value)


def _python_scalar(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    raise _not_plain(type(value))


def _not_plain(kind: type) -> TypeError:
    return TypeError(f"state must be numbers, text, arrays, built-in containers and dataclasses, not {kind.__name__}")

"""Plain data in one file: an npz archive of a JSON document, and of its arrays laid end to end by dtype."""

import json
import math
from collections import Counter, defaultdict
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray


def write_archive(file: IO[bytes], document: Any) -> None:
    pools: dict[str, list[NDArray[Any]]] = defaultdict(list)
    sizes: Counter[str] = Counter()

    def refer(array: NDArray[Any]) -> dict[str, Any]:
        pool = array.dtype.name
        pools[pool].append(array.ravel())
        sizes[pool] += array.size
        return {"$array": pool, "offset": sizes[pool] - array.size, "shape": array.shape}

    text = np.frombuffer(json.dumps(document, default=refer).encode(), np.uint8)
    np.savez(file, json=text, allow_pickle=False, **{pool: np.concatenate(parts) for pool, parts in pools.items()})


def read_archive(file: IO[bytes]) -> Any:
    pools = dict(np.lib.npyio.NpzFile(file, allow_pickle=False))

    def resolve(entry: dict[str, Any]) -> Any:
        if "$array" not in entry:
            return entry
        return pools[entry["$array"]][entry["offset"] :][: math.prod(entry["shape"])].reshape(entry["shape"])

    return json.loads(pools["json"].tobytes(), object_hook=resolve)

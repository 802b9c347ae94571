"""Plain data in one file: an npz archive of a JSON document, and of its arrays laid end to end by dtype."""

import json
import math
import os
from collections import Counter, defaultdict
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

PACKING = 100  # more than compressing a model could gain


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
    size = file.seek(0, os.SEEK_END)
    archive: Any = np.lib.npyio.NpzFile(file, allow_pickle=False)
    if sum(member.file_size for member in archive.zip.infolist()) > PACKING * size:
        raise ValueError("it unpacks to far more than it can hold")
    try:
        pools = dict(archive)
    except (MemoryError, OverflowError) as error:
        raise ValueError("an array is larger than the file") from error

    def resolve(entry: dict[str, Any]) -> Any:
        if "$array" not in entry:
            return entry
        if not all(0 <= length <= PACKING * size for length in entry["shape"]):  # even if it has no columns
            raise ValueError("an array is larger than the file")
        return pools[entry["$array"]][entry["offset"] :][: math.prod(entry["shape"])].reshape(entry["shape"])

    return json.loads(pools["json"].tobytes(), object_hook=resolve)

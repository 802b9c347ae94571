"""Which wordbind this is."""

import hashlib
from functools import cache
from importlib import metadata
from pathlib import Path


@cache
def version() -> str:
    """The release and a digest of the code, such as 0.2.0+3fa85c1e, which tells any two checkouts apart."""
    root, digest = Path(__file__).parent, hashlib.sha256()
    for name in sorted(path.relative_to(root).as_posix() for path in root.rglob("*.py")):
        digest.update(name.encode() + (root / name).read_bytes().replace(b"\r\n", b"\n"))
    return f"{metadata.version('wordbind')}+{digest.hexdigest()[:8]}"

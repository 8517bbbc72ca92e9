"""The version of alienbench, and a hash of its source."""

import hashlib
from functools import cache
from pathlib import Path

VERSION = "0.2.0"


@cache
def source_digest() -> str:
    """Return a hash of the package's files, which can change while the version does not."""
    package = Path(__file__).parents[1]
    sources = (
        p for p in package.rglob("*") if p.suffix in (".py", ".md", ".j2", ".toml", ".alien")
    )
    texts = sorted(path.read_text(encoding="utf-8") for path in sources)
    return hashlib.sha256("\0".join(texts).encode("utf-8")).hexdigest()

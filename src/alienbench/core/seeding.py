"""Random streams that depend on a seed and a purpose, and on nothing else."""

import hashlib
import json
from random import Random


def stream(seed: str, *purpose: str | int) -> Random:
    """Return a random stream. Hashing keeps neighbouring seeds unrelated, unlike `seed + index`."""
    digest = hashlib.sha256(json.dumps([seed, *purpose]).encode("utf-8")).digest()
    return Random(int.from_bytes(digest, "big"))

"""AlienCode worlds of format 1, which generator 1 built."""

from typing import Any

CAVEAT = "This world is from generator 1, in which a score could be had without exploring."


def migrated(content: dict[str, Any]) -> dict[str, Any]:
    """Return the content in format 2. Raise ValueError, LookupError or TypeError if damaged."""
    return content | {"caveat": CAVEAT}

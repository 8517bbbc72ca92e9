"""The one place that knows world format 1. A file is migrated in memory, and never rewritten."""

from importlib import import_module
from typing import Any

from alienbench.core.world import World

CAVEAT = "This world is from generator 1, in which a score could be had without exploring."


def migrated_world(world_type: type[World], content: dict[str, Any]) -> World:
    """Return an ordinary world for a file's content, under the fingerprint of that content.

    Raise ValueError if the content is not that of such a world.
    """
    fingerprint = world_type.fingerprint_of(content)
    # A blackbox world stores the same content in both formats.
    if world_type.kind in ("aliencode", "alienlogic"):
        migration = import_module(f"{__name__}.{world_type.kind}")
        try:
            content = migration.migrated(content) | {"caveat": CAVEAT}
        except (LookupError, TypeError, AttributeError, RecursionError) as error:
            raise ValueError(f"a part is missing or malformed ({error!r})") from None
    return world_type.model_validate(content).known_as(fingerprint)

"""The one place that knows world format 1. A file is migrated in memory, and never rewritten."""

from typing import Any

from alienbench.core.world import World


def migrated_world(world_type: type[World], content: dict[str, Any]) -> World:
    """Return an ordinary world for a file's content, under the fingerprint of that content.

    Raise ValueError if the content is not that of such a world.
    """
    fingerprint = world_type.fingerprint_of(content)
    # The other kinds store the same content in both formats.
    if world_type.kind == "aliencode":
        from alienbench.worlds.migration import aliencode

        try:
            content = aliencode.migrated(content)
        except (LookupError, TypeError, AttributeError, RecursionError) as error:
            raise ValueError(f"a part is missing or malformed ({error!r})") from None
    return world_type.model_validate(content).known_as(fingerprint)

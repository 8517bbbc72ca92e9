"""A world as one row. All that a policy must not see is in `hidden`, except the world's name."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from alienbench.analysis.export.chat import chat_of
from alienbench.analysis.export.dataset import Schema, identity_of
from alienbench.core.errors import InputError
from alienbench.core.external import require_unguessable
from alienbench.core.formats import Format, Json
from alienbench.core.world import World
from alienbench.protocol.episode import Episode
from alienbench.protocol.settings import Settings
from alienbench.worlds.naming import names_a_file, parse_name, seed_range, world_files_in

WORLDS = Schema(
    Format("export-worlds", 1),
    {
        "generator": "int64",
        "rounds": "int64",
        "probes": "int64",
        "messages": "[json]",
        "tools": "[json]",
        "tasks": "[json]",
        "hidden": "json",
    },
    "One world a row. A policy is shown `messages` and `tools`, and each of `tasks` only once "
    "probing has closed. `hidden` holds the rules and the answers, and `world` the seed.",
)


def check_sources(sources: Iterable[str]) -> None:
    """Validate all sources first, so that a typo is not found after hours of building."""
    for source in sources:
        if names_a_file(source):
            if not (Path(source).is_file() or world_files_in(source)):
                raise InputError(f"{source} is neither a world file nor the folder of a run")
        elif not seed_range(source):
            parse_name(source)


def distinct(rows: Iterable[tuple[World, Json]]) -> Iterator[tuple[World, Json]]:
    """Yield each world once. Ranges may overlap, and a repeat would weigh double in training."""
    seen: set[str] = set()
    for world, row in rows:
        if world.fingerprint not in seen:
            seen.add(world.fingerprint)
            yield world, row


def world_row(world: World, settings: Settings) -> Json:
    require_unguessable(world)
    # No exam is taken here, so a blackbox with few inputs need not have enough for five.
    episode = Episode(world, settings.model_copy(update={"tasks": 1}))
    while episode.exploring and (move := episode.step()):
        episode.record(move)
    opening = chat_of(episode.conversation)
    # Also a task's family is hidden: in AlienLogic, it says whether the theorem is provable.
    secrets = {"id", "form", "family", "rules", "reference", "naive"}
    return identity_of(world) | {
        "generator": world.generator,
        "rounds": settings.rounds,
        "probes": settings.probes,
        "messages": opening.messages,
        "tools": opening.tools,
        "tasks": [{"id": task.id, "prompt": task.prompt} for task in world.tasks],
        "hidden": {
            "rules": [r.model_dump(include={"id", "altered", "statement"}) for r in world.rules],
            "tasks": [task.model_dump(include=secrets) for task in world.tasks],
            "floors": world.floors(world.tasks) if world.tasks else {},
        },
    }

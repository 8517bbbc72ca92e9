"""The worlds of a plan: built, or taken from the run's folder, and checked against it."""

from collections.abc import Sequence

from alienbench.core.errors import InputError
from alienbench.core.world import World
from alienbench.runs.folder import RunFolder
from alienbench.worlds.loading import load_for_trajectories, load_world, read_world
from alienbench.worlds.naming import names_a_file, parse_name

Lineup = Sequence[World]  # the world of each trajectory, by its index


def lineups_of(
    sources: Sequence[str], trajectories: int, folder: RunFolder, drawn: tuple[str, ...]
) -> tuple[list[Lineup], tuple[str, ...]]:
    """The lineups, and all the fresh names. A named world in the folder is not built again."""
    lineups: dict[str, Lineup] = {}
    worlds: dict[str, World] = {}
    unclaimed = list(drawn)
    for source in sources:
        if names_a_file(source):
            lineup = load_for_trajectories(source, trajectories)
        else:
            parsed = parse_name(source)
            kind, seed = parsed.series, parsed.seed
            earlier = next((name for name in unclaimed if name.startswith(f"{kind}:")), None)
            name = f"{kind}:{seed}" if seed else earlier
            if name and not seed:
                unclaimed.remove(name)
            stored = folder.world_path(name) if name else None
            world = read_world(stored) if stored and stored.exists() else load_world(name or source)
            if name is None:
                drawn += (world.name,)
            lineup = [world] * trajectories
        for world in lineup:
            _check(world, worlds.get(world.name), folder)
            worlds[world.name] = world
        lineups[lineup[0].name] = lineup
    return list(lineups.values()), drawn


def _check(world: World, namesake: World | None, folder: RunFolder) -> None:
    if not world.tasks:
        raise InputError(f"{world.name} has no tasks, so no agent can be measured in it")
    if namesake is None and (path := folder.world_path(world.name)).exists():
        namesake = read_world(path)
    if namesake and namesake.fingerprint != world.fingerprint:
        cause = ": its files, or what its command does, are not the same" * world.is_external
        raise InputError(f"this run already has a different world named {world.name}{cause}")

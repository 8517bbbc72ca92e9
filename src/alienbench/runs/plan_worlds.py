"""The worlds of a plan: built, or taken from the run's folder, and checked against it."""

from collections.abc import Sequence
from itertools import islice

from alienbench.core.errors import InputError
from alienbench.core.world import World
from alienbench.runs.building import build_worlds
from alienbench.runs.executors import Executor
from alienbench.runs.folder import RunFolder
from alienbench.worlds.loading import load_for_trajectories, read_world
from alienbench.worlds.naming import each_source, names_a_file, parse_name, with_a_seed

Lineup = Sequence[World]  # the world of each trajectory, by its index
_MOST_WORLDS = 20_000


def with_seeds(sources: Sequence[str], drawn: Sequence[str]) -> tuple[list[str], tuple[str, ...]]:
    """Each source as a path or a whole name; and all fresh names, with those `drawn` earlier."""
    named = list(islice(each_source(*sources), _MOST_WORLDS + 1))
    if len(named) > _MOST_WORLDS:
        raise InputError(f"a run holds its worlds in memory, and takes at most {_MOST_WORLDS:,}")
    unclaimed, fresh = list(drawn), list(drawn)
    for place, source in enumerate(named):
        if names_a_file(source):
            continue
        name = parse_name(source)
        if name.seed:
            named[place] = str(name)
        elif earlier := next((each for each in unclaimed if each.startswith(f"{name}:")), None):
            unclaimed.remove(earlier)
            named[place] = earlier
        else:
            named[place] = str(with_a_seed(name))
            fresh.append(named[place])
    return named, tuple(fresh)


def lineups_of(
    sources: Sequence[str], trajectories: int, folder: RunFolder, executor: Executor
) -> list[Lineup]:
    """A named world that is in the folder is not built again."""
    names = dict.fromkeys(source for source in sources if not names_a_file(source))
    unbuilt = (name for name in names if not folder.world_path(name).exists())
    built = {world.name: world for world in build_worlds(unbuilt, executor)}
    lineups: dict[str, Lineup] = {}
    worlds: dict[str, World] = {}
    for source in sources:
        if source in names:
            world = built.get(source) or read_world(folder.world_path(source))
            lineup: Lineup = [world] * trajectories
        else:
            lineup = load_for_trajectories(source, trajectories)
        for world in lineup:
            _check(world, worlds.get(world.name), folder)
            worlds[world.name] = world
        lineups[lineup[0].name] = lineup
    return list(lineups.values())


def _check(world: World, namesake: World | None, folder: RunFolder) -> None:
    if not world.tasks:
        raise InputError(f"{world.name} has no tasks, so no agent can be measured in it")
    if namesake is None and (path := folder.world_path(world.name)).exists():
        namesake = read_world(path)
    if namesake and namesake.fingerprint != world.fingerprint:
        cause = ": its files, or what its command does, are not the same" * world.is_external
        raise InputError(f"this run already has a different world named {world.name}{cause}")

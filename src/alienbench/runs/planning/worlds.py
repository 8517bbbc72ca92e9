"""The worlds of a plan: built, or taken from the run's folder, and checked against it."""

import os
from collections.abc import Iterator, Sequence
from itertools import filterfalse, islice
from pathlib import Path

from alienbench.core.errors import InputError
from alienbench.core.external import ExternalWorld
from alienbench.core.files import read_text
from alienbench.core.names import WorldName
from alienbench.core.world import World
from alienbench.protocol.schedule import require_measurable
from alienbench.runs.executors import Executor
from alienbench.runs.planning.building import build_worlds
from alienbench.runs.storage.folder import RunFolder
from alienbench.worlds.kinds import kind_named
from alienbench.worlds.loading import (
    is_world_file,
    load_for_trajectories,
    name_to_build,
    read_world,
)
from alienbench.worlds.naming import each_source, names_a_file, parse_name, with_a_seed

_MOST_WORLDS = 20_000


def expanded(sources: Sequence[str]) -> list[str]:
    """Return a name or a path for each world, with ranges and folders taken apart."""
    named = list(islice(each_source(*sources), _MOST_WORLDS + 1))
    if len(named) > _MOST_WORLDS:
        raise InputError(f"a run holds its worlds in memory, and takes at most {_MOST_WORLDS:,}")
    return named


def without_seeds(sources: Sequence[str]) -> list[str]:
    """Return a name with no seed in the place of each world, so that a fresh one is drawn."""
    series, seen = [], set()
    for source in expanded(sources):
        name = None if names_a_file(source) else parse_name(source)
        if name is None or (name.seed and not name.is_numbered):
            raise InputError(f"--fresh draws new seeds, and {source} has none to replace")
        if not name.seed or name not in seen:
            series.append(name.series)
        seen.add(name)
    return series


def generators_of(sources: Sequence[str], *folders: RunFolder | None) -> Iterator[tuple[str, int]]:
    """Yield the kind of each name, and the generator that its world has or will have."""
    for source in filterfalse(names_a_file, expanded(sources)):
        name = parse_name(source)
        stored = _stored_path(str(name), *folders) if name.seed else None
        yield name.kind, (read_world(stored) if stored else kind_named(name.kind)).generator


def with_seeds(sources: Sequence[str], drawn: Sequence[str]) -> tuple[list[str], tuple[str, ...]]:
    """Return each source as a path or a name with a seed, and all the names ever drawn.

    A name without a seed reuses one of those `drawn` earlier, if it can.
    """
    named = expanded(sources)
    unclaimed, fresh = list(drawn), list(drawn)
    for place, source in enumerate(named):
        if names_a_file(source):
            continue
        name = parse_name(source)
        if name.seed:
            named[place] = str(name)
        elif earlier := next((n for n in unclaimed if WorldName.of(n).series == name.series), None):
            unclaimed.remove(earlier)
            named[place] = earlier
        else:
            named[place] = str(with_a_seed(name))
            fresh.append(named[place])
    return named, tuple(fresh)


def worlds_by_trajectory(
    sources: Sequence[str],
    trajectories: int,
    folder: RunFolder,
    earlier: RunFolder | None,
    executor: Executor,
) -> dict[str, Sequence[World]]:
    """Return, for each source, the world of each trajectory.

    A world that `folder` or `earlier` has is not built again.
    """
    stored = {source: _stored_path(source, folder, earlier) for source in sources}
    unbuilt = (source for source, path in stored.items() if not (path or names_a_file(source)))
    built = build_worlds(unbuilt, executor)  # on demand, so that a refusal does not wait for all
    by_name: dict[str, tuple[str, Sequence[World]]] = {}
    worlds: dict[str, World] = {}
    first_of_kind: dict[str, World] = {}
    for source, path in stored.items():
        if path or not names_a_file(source):
            own: Sequence[World] = [read_world(path) if path else next(built)] * trajectories
        else:
            own = _with_older(load_for_trajectories(source, trajectories), folder, earlier)
        for world in own:
            _check(world, worlds.get(world.name), folder)
            if world.kind not in first_of_kind:
                first_of_kind[world.kind] = folder.any_world_of(world.kind) or world
            _check_generator(world, first_of_kind[world.kind], folder)
            worlds[world.name] = world
        by_name[own[0].name] = source, own
    return dict(by_name.values())


def identities_of(sources: Sequence[str], earlier: RunFolder | None) -> list[str]:
    """Return what tells these worlds from any others, whatever their order. None is built."""
    settled, fresh = set(), []
    for source in expanded(sources):
        if names_a_file(source):
            settled.add(_identity(source, earlier))
        elif (name := parse_name(source)).seed:
            settled.add(_identity(str(name), earlier))
        else:
            fresh.append(f"{name} {kind_named(name.kind).generator}")
    return sorted([*settled, *fresh])


def _identity(source: str, earlier: RunFolder | None) -> str:
    if is_world_file(source):
        return read_world(Path(source)).fingerprint
    if (name := name_to_build(source)) is None:  # a program, whose paths start from its file
        return f"{os.path.relpath(source)} {read_text(Path(source))}"
    if stored := _stored_path(source, earlier):
        return f"{name} {read_world(stored).generator}"
    return f"{name} {kind_named(WorldName.of(name).kind).generator}"


def _stored_path(source: str, *folders: RunFolder | None) -> Path | None:
    """Return the first stored file of a name or a recipe, which may now build another world."""
    name = name_to_build(source)
    return None if name is None else _first_file_of(name, folders)


def _first_file_of(name: str, folders: Sequence[RunFolder | None]) -> Path | None:
    paths = (folder.world_path(name) for folder in folders if folder)
    return next(filter(Path.exists, paths), None)


def _with_older(worlds: Sequence[World], *folders: RunFolder | None) -> list[World]:
    """Return the worlds, each replaced by its stored form if an older generator built that."""
    settled = {world.name: world for world in worlds}
    for name, world in settled.items():
        if isinstance(world, ExternalWorld) and (path := _first_file_of(name, folders)):
            stored = read_world(path)
            settled[name] = world.resuming(stored) if stored.generator < world.generator else world
    return [settled[world.name] for world in worlds]


def _check_generator(world: World, other: World, folder: RunFolder) -> None:
    if world.generator != other.generator:
        raise InputError(
            f"{folder.path} cannot hold both {other.name}, of generator {other.generator}, and "
            f"{world.name}, of generator {world.generator}: give each generator its own --out"
        )


def _check(world: World, namesake: World | None, folder: RunFolder) -> None:
    require_measurable(world)
    if namesake is None and (path := folder.world_path(world.name)).exists():
        namesake = read_world(path)
    if namesake and namesake.fingerprint != world.fingerprint:
        raise InputError(
            f"this run already has a different world named {world.name}: its files, or what "
            "its command does, are not the same; choose another --out"
        )

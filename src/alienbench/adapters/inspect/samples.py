"""A sample for each world. A bad name or file is refused before any call is paid for."""

from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from inspect_ai.dataset import Sample

from alienbench.core.errors import InputError
from alienbench.core.world import World
from alienbench.protocol.schedule import require_measurable
from alienbench.worlds.kinds import kind_named
from alienbench.worlds.loading import is_world_file, load_world, name_to_build
from alienbench.worlds.naming import each_source, names_a_file, parse_name, with_a_seed

MAX_WORLDS = 100_000  # Inspect holds every sample in memory


def samples_of(kind: str, sources: Sequence[str]) -> list[Sample]:
    expanded = list(islice(each_source(*sources), MAX_WORLDS + 1))
    if not 0 < len(expanded) <= MAX_WORLDS:
        raise InputError(f"a task takes from 1 to {MAX_WORLDS:,} worlds")
    worlds: dict[str, dict[str, Any]] = {}
    for source in expanded:
        found = _described(kind, source)
        first = worlds.setdefault(found["world"], found)
        if first != found and world_of(first).fingerprint != world_of(found).fingerprint:
            raise InputError(f"two different worlds are named {found['world']}")
    # The input is only a label in the log: the model is never told a world's name.
    return [Sample(id=name, input=name, metadata=found) for name, found in worlds.items()]


def world_of(metadata: Mapping[str, Any]) -> World:
    world = _loaded(metadata["source"])
    now = {"generator": world.generator, "fingerprint": world.fingerprint}
    if any(metadata.get(key, value) != value for key, value in now.items()):
        raise InputError(f"{metadata['source']} has changed since the eval began")
    return world


def _described(kind: str, source: str) -> dict[str, Any]:
    if names_a_file(source):
        return _opened(kind, str(Path(source).absolute()))
    name = parse_name(source)
    _check_kind(kind, name.kind, source)
    if name.seed is None:
        # A retry makes the task again, and would draw another.
        raise InputError(f"{source} needs a seed here. A fresh one: {with_a_seed(name)}")
    if not name.is_numbered:
        return _opened(kind, str(name))
    # Built only when its sample runs, since --limit may leave out most of a range.
    return {"world": str(name), "source": str(name), "generator": kind_named(kind).generator}


def _opened(kind: str, source: str) -> dict[str, Any]:
    world = _loaded(source)
    _check_kind(kind, world.kind, source)
    require_measurable(world)
    return {
        "world": world.name,
        "source": source,
        "generator": world.generator,
        "fingerprint": world.fingerprint,
    } | ({"caveat": world.caveat} if world.caveat else {})


def _loaded(source: str) -> World:
    """Load a world, but refuse a blackbox recipe: a retry takes its sources from a log.

    A log is data, and must not be able to run a command.
    """
    if names_a_file(source) and not is_world_file(source) and name_to_build(source) is None:
        raise InputError(f"{source} is a blackbox, which no Inspect task takes: use alienbench run")
    return load_world(source)


def _check_kind(wanted: str, given: str, source: str) -> None:
    if given != wanted:
        raise InputError(f"alienbench/{wanted} takes {wanted} worlds, and {source} is {given}")

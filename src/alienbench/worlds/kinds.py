"""The kinds of world that installed packages offer. Each is imported on first use.

So a broken package is in nobody's way until one of its own kinds is named.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from inspect import isabstract

from alienbench.core.errors import InputError, described, unknown
from alienbench.core.wording import clipped
from alienbench.core.world import Kind, World

GROUP = "alienbench.kinds"


@cache
def installed_kinds() -> Mapping[str, list[EntryPoint]]:
    """Return the entry points for each name. No other package can take a built-in kind's."""
    found: dict[str, list[EntryPoint]] = {}
    for point in sorted(entry_points(group=GROUP), key=lambda point: point.name):
        found.setdefault(point.name, []).append(point)
    if not found:
        raise InputError("no kind of world is registered: install alienbench again")
    return {name: [*filter(_is_ours, points)] or points for name, points in found.items()}


def kind_named(name: str) -> Kind:
    if name not in installed_kinds():
        installed_kinds.cache_clear()  # a notebook may have installed it since
    if name not in installed_kinds():
        raise unknown("kind of world", clipped(name), installed_kinds())
    point, *others = installed_kinds()[name]
    if others:
        packages = " and ".join(sorted(map(_package, [point, *others])))
        raise InputError(f"the packages {packages} each offer the kind {name}: uninstall one")
    with blaming_plugin(name):
        kind: Kind = point.load()
        _check(name, kind)
    return kind


def build_world(name: str, kind_name: str) -> World:
    """Build the world of a whole name. A plug-in's is checked before anything is paid for."""
    kind = kind_named(kind_name)
    with blaming_plugin(kind_name):
        world = kind.build(name)
        if _is_plugin(kind_name):
            _check_built(world, name, kind)
    return world


@contextmanager
def blaming_plugin(kind: str) -> Iterator[None]:
    """Turn what a plug-in's code raises into a `PluginError` that names its package."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if isinstance(error, PluginError) or not _is_plugin(kind):
            raise
        cause = error if isinstance(error, InputError) else described(error)
        package = _package(installed_kinds()[kind][0])
        raise PluginError(f"the kind {kind} of the package {package} failed: {cause}") from error


class PluginError(InputError):
    """Another package's kind of world is broken."""


def _is_plugin(kind: str) -> bool:
    return not all(map(_is_ours, installed_kinds().get(kind, ())))


def _is_ours(point: EntryPoint) -> bool:
    return _package(point) == "alienbench"


def _package(point: EntryPoint) -> str:
    return point.dist.name if point.dist else point.value


def _check(name: str, kind: object) -> None:
    if not re.fullmatch("[a-z][a-z0-9_]*", name):
        raise InputError("a kind's name has only small letters, digits and underscores")
    if not isinstance(kind, Kind) or not issubclass(kind.world_type, World):
        raise InputError("its entry point must be an alienbench.Kind, of a subclass of World")
    if getattr(kind.world_type, "kind", None) != name:
        raise InputError(f'{kind.world_type.__name__} must have kind = "{name}"')
    if isabstract(kind.world_type) or not hasattr(kind.world_type, "tool"):
        raise InputError(f"{kind.world_type.__name__} must have tool, probe and grade")


def _check_built(world: World, name: str, kind: Kind) -> None:
    if type(world) is not kind.world_type:
        raise InputError(f"build must return a {kind.world_type.__name__}")
    if (world.name, world.generator) != (name, kind.generator):
        raise InputError(f"build must return a world named {name}, of generator {kind.generator}")
    if not world.tool.argument:
        raise InputError("its tool must name its argument")
    if len({task.id for task in world.tasks}) < len(world.tasks):
        raise InputError(f"two tasks of {name} have one id")
    stored = kind.world_type.model_validate(world.content())
    if dict(stored) != dict(world):
        raise InputError(f"{name} is not the same once stored: give each field its exact type")
    if kind.build(name).fingerprint != world.fingerprint:
        raise InputError(f"{name} is not the same when built twice: seed all that is random")
    if problems := world.verify():
        raise InputError(f"{name} breaks a guarantee: {problems[0]}")

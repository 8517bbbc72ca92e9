"""The kinds of world that installed packages offer. Each is imported on first use.

So a broken package is in nobody's way until one of its own kinds is named.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from alienbench.core.errors import InputError, described, unknown
from alienbench.core.wording import clipped
from alienbench.core.world import Kind, World
from alienbench.worlds.plugin_checks import check_kind, check_world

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
        check_kind(name, kind)
    return kind


def build_world(name: str, kind_name: str) -> World:
    """Build the world of a whole name. A plug-in's is checked before anything is paid for."""
    kind = kind_named(kind_name)
    with blaming_plugin(kind_name):
        world = kind.build(name)
        if _is_plugin(kind_name):
            check_world(world, name, kind)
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

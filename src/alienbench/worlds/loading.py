"""World names and world files."""

import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from alienbench.core.bounded import read_file, require_few_values
from alienbench.core.discovery import CatalogKind
from alienbench.core.errors import InputError, first_problem
from alienbench.core.external import ExternalKind, ExternalWorld
from alienbench.core.files import write_text
from alienbench.core.formats import Format
from alienbench.core.names import WorldName
from alienbench.core.recipes import Picks, Recipe
from alienbench.core.wording import clipped
from alienbench.core.world import MAX_FILE_BYTES, MAX_FILE_VALUES, Tool, World
from alienbench.worlds import migration
from alienbench.worlds.kinds import build_world, installed_kinds, kind_named
from alienbench.worlds.naming import names_a_file, parse_name, with_a_seed

WORLD_FILE = Format("world", 2)


def load_world(source: str | os.PathLike[str]) -> World:
    """Build the world with this name, such as `aliencode:7`, or open this world file or recipe.

    A name without a seed, such as `aliencode-tiny`, draws a fresh seed, which `world.name` records.
    Opening a world file runs nothing. A blackbox's can be probed if ALIENBENCH_TRUST_COMMANDS is 1.
    """
    if _is_recipe(source):
        return _from_recipe(source, 0)
    if not isinstance(source, str) or names_a_file(source):
        return read_world(Path(source))
    name = with_a_seed(parse_name(source))
    return build_world(str(name), name.kind)


def load_for_trajectories(source: str, count: int) -> Sequence[World]:
    """Return the world of each trajectory."""
    if is_seeded_program(source):
        return [load_for_trajectory(source, index) for index in range(count)]
    return [load_for_trajectory(source, 0)] * count


def load_for_trajectory(source: str, index: int) -> World:
    """Return one trajectory's world. Unlike opening a file, this runs a stored command."""
    if _is_recipe(source):
        return _from_recipe(source, index)
    world = load_world(source)
    if isinstance(world, ExternalWorld) and (drift := world.drift()):
        raise InputError(f"{source} no longer behaves as it was stored: {drift}")
    return world


def is_seeded_program(source: str) -> bool:
    """Return whether a source is a recipe that gives each trajectory a world of its own."""
    if not _is_recipe(source):
        return False
    recipe, kind = _read_recipe(source)
    return isinstance(kind, ExternalKind) and kind.is_seeded(recipe)


def load_for_probing(source: str) -> World:
    """Load a world as `load_world` does, but perhaps without its tasks."""
    if _is_recipe(source):
        recipe, kind = _read_recipe(source)
        if isinstance(kind, ExternalKind):
            return kind.for_probing(recipe)
    return load_world(source)


def tool_of(source: str) -> Tool:
    """Return a tool with the name and the argument of this world's, without a slow build."""
    if name := name_to_build(source):
        kind = WorldName.of(name).kind
        if isinstance(kind_named(kind), CatalogKind):
            return load_world(f"{kind}:manual").tool
    elif _is_recipe(source) and isinstance(external := _read_recipe(source)[1], ExternalKind):
        return external.tool
    return load_for_probing(source).tool


def name_to_build(source: str) -> str | None:
    """Return the name of the world that a name or a recipe of rules gives, without building it.

    Return None for a world file, and for a program, which may have changed under its name.
    """
    if not _is_recipe(source):
        return None if names_a_file(source) else source
    recipe, kind = _read_recipe(source)
    if isinstance(kind, ExternalKind):
        return None
    return str(WorldName(recipe.kind, recipe.checked(Picks).full_seed))


def is_world_file(source: str) -> bool:
    return names_a_file(source) and not _is_recipe(source)


def _is_recipe(source: str | os.PathLike[str]) -> bool:
    return Path(source).suffix.lower() == ".toml"


def _from_recipe(source: str | os.PathLike[str], index: int) -> World:
    recipe, kind = _read_recipe(source)
    if isinstance(kind, ExternalKind):
        return kind.for_trajectory(recipe, index if kind.is_seeded(recipe) else 0)
    return kind.from_recipe(recipe)


def _read_recipe(source: str | os.PathLike[str]) -> tuple[Recipe, CatalogKind | ExternalKind]:
    # A run's folder stores names, and one must not pass for a TOML file that the user named.
    kinds = "|".join(map(re.escape, installed_kinds()))
    if isinstance(source, str) and re.match(rf"({kinds})[\w-]*:", source):
        raise InputError(f"{source} begins as a world's name does: for a file, write ./ before it")
    recipe = Recipe.read(Path(source))
    try:
        kind = kind_named(recipe.kind)
    except InputError as error:
        raise recipe.error(error) from None
    if not isinstance(kind, CatalogKind | ExternalKind):
        raise recipe.error(f"{recipe.kind} has no recipes: name a world such as {recipe.kind}:7")
    return recipe, kind


def save_world(world: World, path: str | os.PathLike[str]) -> None:
    """Write a self-contained world file. It holds the rules and the answers."""
    write_text(Path(path), world_file_text(world))


def save_for_publishing(world: World, path: Path) -> None:
    """Write a world file that names no local folder."""
    save_world(world.without_paths() if isinstance(world, ExternalWorld) else world, path)


def world_file_text(world: World) -> str:
    document = WORLD_FILE.stamp() | {
        "kind": world.kind,
        "fingerprint": world.fingerprint,
        "world": world.content(),
    }
    return json.dumps(document, separators=(",", ":")) + "\n"


def read_world(path: Path) -> World:
    text = read_file(path, MAX_FILE_BYTES)
    require_few_values(text, MAX_FILE_VALUES, path)
    try:
        return _world_in(text, path)
    except RecursionError:
        raise WORLD_FILE.damaged(path, "it is nested too deeply") from None


def _world_in(text: str, path: Path) -> World:
    document, version = WORLD_FILE.parse_with_version(text, path)
    kind, content = document.get("kind"), document.get("world")
    if not isinstance(kind, str) or not isinstance(content, dict):
        raise WORLD_FILE.damaged(path, "its kind or its content is missing")
    if kind not in installed_kinds():
        raise InputError(
            f"{path} has the unknown kind {clipped(kind)!r}: install the package that adds it. "
            "Or else the file is damaged or from a newer version"
        )
    world_type = kind_named(kind).world_type
    if world_type.fingerprint_of(content) != document.get("fingerprint"):
        raise WORLD_FILE.damaged(path, "its content does not match its fingerprint")
    try:
        if version < WORLD_FILE.version:
            return migration.migrated_world(world_type, content)
        return world_type.model_validate(content)
    except ValueError as error:
        raise InputError(f"{path} is damaged or from a newer version: {_cause(error)}") from None


def _cause(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    # To give the first problem, pydantic formats them all, which is slow.
    return first_problem(error) if error.error_count() < 10_000 else "most of it is malformed"


def save_new_world(world: World, path: Path) -> None:
    """Write a world file, but refuse to overwrite anything else."""
    if os.path.lexists(path):
        with suppress(InputError):
            if path.is_file() and read_world(path).fingerprint == world.fingerprint:
                return
        raise occupied(path)
    save_world(world, path)


def occupied(path: Path, detail: str = "") -> InputError:
    remedy = "remove it, or choose another --out"
    return InputError(f"{path} exists and holds something else{detail}: {remedy}")

"""World names and world files."""

import json
import os
import re
import secrets
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from alienbench.core.errors import InputError, first_problem, unknown
from alienbench.core.files import read_text, write_text
from alienbench.core.formats import Format
from alienbench.core.recipes import Recipe
from alienbench.core.world import World, fingerprint_of
from alienbench.worlds.kinds import KINDS, kind_named

WORLD_FILE = Format("world", 1)
MAX_SEED_DIGITS = 80


def load_world(source: str | os.PathLike[str]) -> World:
    """Build the world with this name, such as `aliencode:7`, or open this world file or recipe.

    A bare kind, such as `aliencode`, draws a fresh seed, which `world.name` records.
    """
    if not isinstance(source, str) or names_a_file(source):
        path = Path(source)
        return _from_recipe(path) if path.suffix.lower() == ".toml" else read_world(path)
    kind, seed = parse_name(source)
    return kind_named(kind).build(seed or str(secrets.randbits(128)))


def _from_recipe(path: Path) -> World:
    recipe = Recipe.read(path)
    if recipe.kind not in KINDS:
        raise recipe.error(unknown("kind of world", recipe.kind, KINDS))
    build = kind_named(recipe.kind).from_recipe
    assert build
    return build(recipe)


def names_a_file(source: str) -> bool:
    if source.partition(":")[0] in KINDS and not source.endswith((".json", ".toml")):
        return False
    return bool(re.search(r"[/\\.]", source)) or os.path.isfile(source)  # noqa: PTH113


def parse_name(name: str) -> tuple[str, str | None]:
    """The kind, and the seed in its one spelling."""
    kind, colon, seed = name.partition(":")
    named_seeds = kind_named(kind).named_seeds
    if not colon:
        return kind, None
    if seed in named_seeds:
        return kind, seed
    if re.fullmatch(r"[0-9]+", seed):
        if len(seed) > MAX_SEED_DIGITS:
            raise InputError(f"a seed has at most {MAX_SEED_DIGITS} digits")
        return kind, str(int(seed))
    raise InputError(f"{unknown('seed', seed, named_seeds)} (or a whole number, as in {kind}:7)")


def save_world(world: World, path: str | os.PathLike[str]) -> None:
    """Write a self-contained world file. It holds the rules and the answers."""
    document = WORLD_FILE.stamp() | {
        "kind": world.kind,
        "fingerprint": world.fingerprint,
        "world": world.content(),
    }
    write_text(Path(path), json.dumps(document, separators=(",", ":")) + "\n")


def read_world(path: Path) -> World:
    document = WORLD_FILE.parse(read_text(path), path)
    kind, content = document.get("kind"), document.get("world")
    if not isinstance(kind, str) or not isinstance(content, dict):
        raise WORLD_FILE.damaged(path, "its kind or its content is missing")
    if kind not in KINDS:
        raise InputError(f"{path} is damaged or from a newer version: unknown kind {kind!r}")
    if fingerprint_of(content) != document.get("fingerprint"):
        raise WORLD_FILE.damaged(path, "its content does not match its fingerprint")
    try:
        return kind_named(kind).world_type.model_validate(content)
    except ValidationError as error:
        raise InputError(
            f"{path} is damaged or from a newer version: {first_problem(error)}"
        ) from None


def save_new_world(world: World, path: Path) -> None:
    """Like `save_world`, but a file that holds anything else is left alone."""
    if path.exists():
        with suppress(InputError):
            if read_world(path).fingerprint == world.fingerprint:
                return
        raise InputError(
            f"{path} exists and holds something else: remove it, or choose another --out"
        )
    save_world(world, path)

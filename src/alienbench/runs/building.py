"""Building many worlds on an executor."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from alienbench.core.errors import InputError
from alienbench.core.files import write_text
from alienbench.core.world import World
from alienbench.runs.executors import Executor, Processes, in_order
from alienbench.runs.folder import slug
from alienbench.worlds.kinds import kind_named
from alienbench.worlds.loading import load_world, occupied, read_world, world_file_text
from alienbench.worlds.naming import names_a_file


@dataclass(frozen=True)
class Saved:
    path: Path
    fingerprint: str
    is_new: bool


def build_worlds(sources: Iterable[str], executor: Executor) -> Iterator[World]:
    """In order. A file is opened here, since a worker may not see it."""
    for are_files, alike in groupby(sources, names_a_file):
        yield from in_order(Processes(1) if are_files else executor, load_world, alike)


def save_worlds(names: Iterable[str], folder: Path, executor: Executor) -> Iterator[Saved]:
    """A world that the folder has is not built again. Files are written whole or not at all."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, and a range of seeds needs a folder")
    for are_there, alike in groupby(names, lambda name: path_in(folder, name).exists()):
        if are_there:
            yield from (_kept(name, path_in(folder, name)) for name in alike)
            continue
        for name, fingerprint, text in in_order(executor, _as_file, alike):
            write_text(path := path_in(folder, name), text)
            yield Saved(path, fingerprint, is_new=True)


def path_in(folder: Path, name: str) -> Path:
    return folder / f"{slug(name)}.json"


def _as_file(name: str) -> tuple[str, str, str]:
    """Text, so that the one process that writes has little else to do."""
    world = load_world(name)
    return name, world.fingerprint, world_file_text(world)


def _kept(name: str, path: Path) -> Saved:
    try:
        world = read_world(path)
    except InputError:
        raise occupied(path) from None
    if world.name != name:
        raise occupied(path)
    if world.generator != (installed := kind_named(world.kind).generator):
        raise occupied(path, f" ({name} of generator {world.generator}, not {installed})")
    return Saved(path, world.fingerprint, is_new=False)

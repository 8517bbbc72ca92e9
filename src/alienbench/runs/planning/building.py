"""Building many worlds on an executor."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import TypeVar

from alienbench.core.errors import InputError
from alienbench.core.files import write_text
from alienbench.core.world import World
from alienbench.runs.executors import Executor, Processes, in_order
from alienbench.runs.storage.folder import slug
from alienbench.worlds.kinds import kind_named
from alienbench.worlds.loading import load_world, occupied, read_world, world_file_text
from alienbench.worlds.naming import names_a_file

_T = TypeVar("_T")


@dataclass(frozen=True)
class Saved:
    path: Path
    fingerprint: str
    is_new: bool


def build_worlds(sources: Iterable[str], executor: Executor) -> Iterator[World]:
    """Yield the worlds in order. A file is opened here, since a worker may not see it."""
    return _each(load_world, sources, executor)


def build_worlds_with(
    derive: Callable[[World], _T], sources: Iterable[str], executor: Executor
) -> Iterator[tuple[World, _T]]:
    """Yield each world with `derive(world)`, computed in the process that builds it."""
    return _each(partial(_built_with, derive), sources, executor)


def _each(load: Callable[[str], _T], sources: Iterable[str], executor: Executor) -> Iterator[_T]:
    for are_files, alike in groupby(sources, names_a_file):
        yield from in_order(Processes(1) if are_files else executor, load, alike)


def _built_with(derive: Callable[[World], _T], source: str) -> tuple[World, _T]:
    world = load_world(source)
    return world, derive(world)


def save_worlds(names: Iterable[str], folder: Path, executor: Executor) -> Iterator[Saved]:
    """Build and save the worlds that the folder lacks, atomically. Yield a record of each."""
    _require_folder(folder)
    for are_there, alike in groupby(names, lambda name: os.path.lexists(path_in(folder, name))):
        if are_there:
            yield from (_kept(name, path_in(folder, name)) for name in alike)
            continue
        for name, fingerprint, text in in_order(executor, _as_file, alike):
            write_text(path := path_in(folder, name), text)
            yield Saved(path, fingerprint, is_new=True)


def path_for(name: str, out: Path) -> Path:
    """Return where one world is saved: `out` is its file if it ends in .json, or else a folder."""
    is_file = out.suffix.lower() == ".json" and not out.is_dir()
    _require_folder(out.parent if is_file else out)
    return out if is_file else path_in(out, name)


def _require_folder(folder: Path) -> None:
    nearest = next(filter(os.path.lexists, (folder, *folder.absolute().parents)))
    if not nearest.is_dir():
        raise InputError(f"{nearest} is a file, and a folder is needed: choose another --out")


def path_in(folder: Path, name: str) -> Path:
    return folder / f"{slug(name)}.json"


def _as_file(name: str) -> tuple[str, str, str]:
    """Return a world's name, fingerprint and file text, so the writer has little left to do."""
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

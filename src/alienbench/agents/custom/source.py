"""The source of a user's own agent: its module, and the user's modules that it imports.

Imports are read from the text, so one inside a method counts before it has run, and every process
finds the same files. Installed libraries do not count, unless the agent is part of one.
"""

import ast
import hashlib
import inspect
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module, invalidate_caches
from importlib.util import find_spec, resolve_name
from pathlib import Path
from types import ModuleType

import psutil

_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}
_SECONDS_OF_DOUBT = 2  # in the time at which a process began
# Each module's spec, which a reload replaces, and the hash of the file that it was imported from.
_IMPORTED: dict[str, tuple[object, str]] = {}


def hashes_of(module: str) -> dict[str, str]:
    """Return a hash of each file of an imported module's source, by the name of its module."""
    home = module.partition(".")[0]
    hashes: dict[str, str] = {}
    waiting, seen = [module], {""}
    while waiting:
        if (name := waiting.pop()) in seen:
            continue
        seen.add(name)
        waiting.append(name.rpartition(".")[0])
        if (path := _file_of(name, home)) is None:
            continue
        text = path.read_bytes().replace(b"\r\n", b"\n")
        hashes[name] = hashlib.sha256(text).hexdigest()
        package = name if path.stem == "__init__" else name.rpartition(".")[0]
        waiting += [*_imported_in(text, package), *_held_by(name)]
    return hashes


def import_current(module: str) -> tuple[ModuleType, dict[str, str]]:
    """Import a module as its files are now, and return it with the hashes of its source.

    A notebook or a cluster's worker outlives many edits. Its old code must not pass for the new.
    """
    invalidate_caches()
    hashes = hashes_of(module)
    if not all(_is_current(name, digest) for name, digest in hashes.items()):
        for name in hashes:
            _forget(name)
    imported = import_module(module)
    hashes = hashes_of(module)
    for name in hashes.keys() & sys.modules.keys():
        _IMPORTED[name] = sys.modules[name].__spec__, hashes[name]
    return imported, hashes


def _is_current(name: str, digest: str) -> bool:
    if (spec := getattr(sys.modules.get(name), "__spec__", None)) is None:
        return True
    if (known := _IMPORTED.get(name)) and known[0] is spec:
        return known[1] == digest
    # The user imported it, at some time since this process began.
    began: float = psutil.Process().create_time() - _SECONDS_OF_DOUBT
    return Path(spec.origin).is_file() and Path(spec.origin).stat().st_mtime < began


def _forget(name: str) -> None:
    """Make the next import run a module again. A compiled one cannot be."""
    if str(getattr(sys.modules.get(name), "__file__", "")).endswith(".py"):
        del sys.modules[name]
        parent, _, child = name.rpartition(".")
        getattr(sys.modules.get(parent), "__dict__", {}).pop(child, None)


def _file_of(name: str, home: str) -> Path | None:
    """Return the file of a module of the user's own, without importing anything."""
    top, *rest = name.split(".")
    try:
        spec = (
            None if top in ("alienbench", "__main__", *sys.stdlib_module_names) else find_spec(top)
        )
    except (ImportError, ValueError):
        spec = None
    if spec is None:
        return None
    files = [Path(spec.origin)] if spec.origin and not rest else []
    for folder in spec.submodule_search_locations or () if rest else ():
        files += [Path(folder, *rest, "__init__.py"), Path(folder, *rest[:-1], f"{rest[-1]}.py")]
    own = (file for file in files if top == home or _LIBRARY_FOLDERS.isdisjoint(file.parts))
    return next(filter(Path.is_file, own), None)


def _imported_in(text: bytes, package: str) -> Iterator[str]:
    """Yield each name that may be a module: `from a import b` gives both `a` and `a.b`."""
    with suppress(SyntaxError, ValueError):  # a compiled module, or one that cannot be imported
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                with suppress(ImportError):
                    base = resolve_name("." * node.level + (node.module or ""), package)
                    yield from (f"{base}.{alias.name}" for alias in node.names)


def _held_by(name: str) -> Iterator[str]:
    """Yield the modules of a module's globals, which it may have imported by a computed name."""
    module = sys.modules.get(name)
    for value in list(vars(module).values()) if module else ():
        if inspect.isclass(value):
            yield from (str(base.__module__) for base in value.__mro__)
        elif inspect.isfunction(value):
            yield str(value.__module__)
        # Not a package's own modules, which join it whenever anyone imports them.
        elif inspect.ismodule(value) and not value.__name__.startswith(f"{name}."):
            yield value.__name__

"""The source of a user's own agent: its module, and the user's modules that it imports.

Imports are read from the text, so one inside a method counts before it has run, and every process
finds the same files. Installed libraries do not count, unless the agent is part of one.
"""

import ast
import hashlib
import inspect
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec, resolve_name
from pathlib import Path

_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}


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


def is_outdated(name: str) -> bool:
    """Return whether a module's file is newer than the bytecode that its import wrote."""
    spec = getattr(sys.modules.get(name), "__spec__", None)
    if sys.dont_write_bytecode or not (spec and spec.cached and os.access(spec.cached, os.W_OK)):
        return False
    return Path(spec.origin).stat().st_mtime > Path(spec.cached).stat().st_mtime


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

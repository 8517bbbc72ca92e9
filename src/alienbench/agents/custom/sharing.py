"""What the instances of a user's class share: its modules, its body and its default arguments.

Notes that are kept there by mistake mix trajectories, and carry exam tasks to the probing.
"""

import ast
import inspect
import sys
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import suppress
from copy import deepcopy
from enum import Enum
from types import SimpleNamespace
from typing import Any

from alienbench.agents.custom.snapshots import SnapshotError

_MOST_OBJECTS = 20_000  # searched in each place, which may be a large table


class SharedPlaces:
    def __init__(self, modules: Collection[str]) -> None:
        """`modules` are the names of the user's own."""
        self._modules = [sys.modules[name] for name in modules if name in sys.modules]
        self._names = set(modules)
        self._read: set[str] = set()
        for module in self._modules:
            with suppress(OSError, TypeError, SyntaxError):  # it is empty, or compiled
                self._read.update(_names_read(ast.parse(inspect.getsource(module))))

    def unshare(self, instance: object, only_empty: bool) -> None:
        """Give an instance its own copy of the data in its class's body, such as `notes = []`."""
        agent, own = type(instance), getattr(instance, "__dict__", {})
        for owner in filter(self._is_own, agent.__mro__):
            for name, value in vars(owner).items():
                if isinstance(value, list | dict | set | deque):
                    is_data = not (only_empty and value)
                else:
                    is_data = not only_empty and self._is_record(value)
                is_used = name not in own and getattr(agent, name, None) is value
                if is_data and is_used and not name.startswith("__"):
                    try:
                        own[name] = deepcopy(value)
                    except TypeError as error:
                        cause = f"{agent.__name__}.{name} ({error}): keep that in the module"
                        raise SnapshotError(f"cannot have a copy of {cause}") from None

    def holding(self, text: str) -> set[str]:
        """Return the places that hold the text. A log that the code never reads is none."""
        places = ((name, value) for name, value in self._places() if name in self._read)
        return {name for name, value in places if self._holds(value, text)}

    def _places(self) -> Iterator[tuple[str, Any]]:
        named = [item for module in self._modules for item in list(vars(module).items())]
        classes = [value for _, value in named if inspect.isclass(value) and self._is_own(value)]
        named += [item for each in classes for item in list(vars(each).items())]
        for name, value in named:
            if inspect.isfunction(value) and self._is_own(value):
                parameters = inspect.signature(value).parameters.values()
                yield from ((each.name, each.default) for each in parameters)
            elif not name.startswith("__"):
                yield name, value

    def _holds(self, root: object, text: str) -> bool:
        waiting, seen = [root], set[int]()
        while waiting and len(seen) < _MOST_OBJECTS:
            if id(value := waiting.pop()) in seen:  # the newest entries of a list come first
                continue
            seen.add(id(value))
            if isinstance(value, str) and text in value:
                return True
            if isinstance(value, dict):
                waiting += [*value, *value.values()]
            elif isinstance(value, list | tuple | set | deque):
                waiting += value
            elif self._is_record(value):
                waiting += getattr(value, "__dict__", {}).values()
                slots = getattr(type(value), "__slots__", ())
                waiting += [getattr(value, slot, None) for slot in slots]
        return False

    def _is_own(self, definition: Any) -> bool:
        return definition.__module__ in self._names

    def _is_record(self, value: object) -> bool:
        """Return whether it is an object of the user's own that may hold notes."""
        is_special = isinstance(value, Enum) or hasattr(type(value), "__get__")
        return isinstance(value, SimpleNamespace) or (self._is_own(type(value)) and not is_special)


def _names_read(tree: ast.AST) -> Iterator[str]:
    """Yield the variables and attributes that code reads, and does not only add to."""
    written = set()
    for node in ast.walk(tree):  # which gives a node before its parts
        match node:
            case ast.Attribute(attr="append" | "extend" | "add") | ast.Subscript(ctx=ast.Store()):
                written.add(node.value)
            case ast.Name(id=name, ctx=ast.Load()) | ast.Attribute(attr=name, ctx=ast.Load()):
                yield from () if node in written else (name,)

"""The open benchmark for exploration: a seed builds a fresh, verified world."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from alienbench.core.errors import InputError
    from alienbench.core.explorer import Explorer
    from alienbench.core.world import Grade, Outcome, Result, Rule, Task, World
    from alienbench.worlds.loading import load_world, save_world
else:
    _HOMES = ("core.errors", "core.explorer", "core.world", "worlds.loading")

    def __getattr__(name):
        """On first use, since pydantic alone can take a quarter of a second to import."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        homes = (vars(import_module(f"{__name__}.{home}")) for home in _HOMES)
        globals()[name] = next(home[name] for home in homes if name in home)
        return globals()[name]

    def __dir__():
        return sorted({*globals(), *__all__})


__all__ = [
    "Explorer",
    "Grade",
    "InputError",
    "Outcome",
    "Result",
    "Rule",
    "Task",
    "World",
    "load_world",
    "save_world",
]

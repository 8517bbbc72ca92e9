"""The open benchmark for exploration: a seed builds a fresh, verified world."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from alienbench.agents.custom.meter import record_usage
    from alienbench.api import report, run
    from alienbench.core.answers.lines import final_answer
    from alienbench.core.errors import InputError
    from alienbench.core.explorer import Explorer
    from alienbench.core.world import (
        Example,
        Grade,
        Kind,
        Observation,
        Outcome,
        Result,
        Rule,
        Task,
        Tool,
        World,
    )
    from alienbench.worlds.curriculum import Curriculum
    from alienbench.worlds.loading import load_world, save_world
else:
    _HOMES = (
        "api",
        "core.errors",
        "core.explorer",
        "core.world",
        "core.answers.lines",
        "worlds.loading",
        "agents.custom.meter",
        "worlds.curriculum",
    )

    def __getattr__(name):
        """Import a public name on first use, since pydantic alone takes a quarter of a second."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        homes = (vars(import_module(f"{__name__}.{home}")) for home in _HOMES)
        globals()[name] = next(home[name] for home in homes if name in home)
        return globals()[name]

    def __dir__():
        return sorted({*globals(), *__all__})


__all__ = [
    "Curriculum",
    "Example",
    "Explorer",
    "Grade",
    "InputError",
    "Kind",
    "Observation",
    "Outcome",
    "Result",
    "Rule",
    "Task",
    "Tool",
    "World",
    "final_answer",
    "load_world",
    "record_usage",
    "report",
    "run",
    "save_world",
]

"""The open benchmark for exploration: a seed builds a fresh, verified world."""

from alienbench.core.errors import InputError
from alienbench.core.explorer import Explorer
from alienbench.core.world import Grade, Outcome, Result, Rule, Task, World
from alienbench.worlds.loading import load_world, save_world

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

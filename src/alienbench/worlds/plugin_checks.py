"""What another package's kind of world must keep to. Each fault would spoil a run or its score."""

import re
from inspect import isabstract

from alienbench.core.errors import InputError
from alienbench.core.world import Grade, Kind, Observation, Outcome, World

_WORD = re.compile(r"[A-Za-z_][\w-]{0,63}", re.ASCII)  # what providers take as a tool's name
_TOOLS_OF_A_SESSION = ("briefing", "history", "end_round", "tasks", "answer", "finish")


def check_kind(name: str, kind: object) -> None:
    if not re.fullmatch("[a-z][a-z0-9_]*", name):
        raise InputError("a kind's name has only small letters, digits and underscores")
    if not isinstance(kind, Kind) or not issubclass(kind.world_type, World):
        raise InputError("its entry point must be an alienbench.Kind, of a subclass of World")
    world_type, called = kind.world_type, kind.world_type.__name__
    if getattr(world_type, "kind", None) != name:
        raise InputError(f'{called} must have kind: ClassVar[str] = "{name}"')
    if isabstract(world_type) or not hasattr(world_type, "tool"):
        raise InputError(f"{called} must have probe, grade, and tool as a ClassVar")
    if private := world_type.__private_attributes__:
        raise InputError(f"{min(private)} would not be stored: make it a field, with no underscore")


def check_world(world: World, name: str, kind: Kind) -> None:
    if type(world) is not kind.world_type:
        raise InputError(f"build must return a {kind.world_type.__name__}")
    if (world.name, world.generator) != (name, kind.generator):
        raise InputError(f"build must return a world named {name}, of generator {kind.generator}")
    _check_storage(world, kind)
    _check_what_is_shown(world)
    _check_methods(world)
    # The usual guarantees hold also where a kind has a `verify` of its own.
    if problems := World.verify(world) or world.verify():
        raise InputError(f"{name} breaks a guarantee: {problems[0]}")
    if world.fingerprint_of(world.content()) != world.fingerprint:
        raise InputError("its methods change the world, which all trajectories share")


def _check_storage(world: World, kind: Kind) -> None:
    stored = kind.world_type.model_validate(world.content())
    for field, value in world.model_dump().items():
        if _holds_a_set(value):
            raise InputError(f"{field} holds a set, whose order varies: use a sorted tuple")
        if getattr(stored, field) != getattr(world, field):
            raise InputError(f"{field} is not the same once stored: declare its exact type")
    if kind.build(world.name).fingerprint != world.fingerprint:
        raise InputError(f"{world.name} is not the same when built twice: seed all that is random")


def _holds_a_set(value: object) -> bool:
    inside = [*value.values()] if isinstance(value, dict) else value
    return isinstance(value, set | frozenset) or (
        isinstance(inside, list | tuple) and any(map(_holds_a_set, inside))
    )


def _check_what_is_shown(world: World) -> None:
    tool = world.tool
    if not (_WORD.fullmatch(tool.name) and _WORD.fullmatch(tool.argument or "")):
        raise InputError("its tool's name and argument must each be one word of ASCII")
    if tool.name in _TOOLS_OF_A_SESSION:
        raise InputError(f"its tool cannot be named {tool.name}, as one of `serve` is")
    shown = [world.manual, tool.description, *(task.prompt for task in world.tasks)]
    if any(world.name in text for text in shown):
        raise InputError("it shows agents the world's name, from which they could build it")
    if len({task.id for task in world.tasks}) < len(world.tasks):
        raise InputError(f"two tasks of {world.name} have one id")
    needed = {rule for task in world.tasks for rule in task.rules}
    if unknown := needed - {rule.id for rule in world.rules}:
        raise InputError(f"a task needs {min(unknown)!r}, which is not among its rules")


def _check_methods(world: World) -> None:
    for text in ["", *(world.fixed_probes(1) or ())]:
        seen = world.probe(text)
        if not (isinstance(seen, Observation) and isinstance(seen.text, str)):
            raise InputError("probe must return an Observation of a text")
    for task in world.tasks:
        grade = world.grade(task, "")
        if not (isinstance(grade, Grade) and isinstance(grade.outcome, Outcome)):
            raise InputError("grade must return a Grade of an Outcome")
        if grade.correct:
            raise InputError(f"{task.id}: an empty reply is graded correct")
    if world.tasks and not all(0 <= each <= 100 for each in world.floors(world.tasks).values()):
        raise InputError("floors must be from 0 to 100")

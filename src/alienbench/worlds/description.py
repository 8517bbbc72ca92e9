"""A world in words, for a person."""

from textwrap import indent

from alienbench.core.external import ExternalWorld
from alienbench.core.wording import counted
from alienbench.core.world import Task, World


def remarks_on(world: World) -> list[str]:
    """Return what whoever measures an agent in this world should know. It is not for the agent."""
    return world.remarks() if isinstance(world, ExternalWorld) else []


def heading(world: World) -> str:
    sizes = [
        counted(len(world.rules), "target"),
        counted(len(world.tasks), "task"),
        counted(len(world.examples), "worked example"),
    ]
    lines = [f"{world.name}: {', '.join(sizes)}", f"Fingerprint {world.fingerprint}"]
    lines += [world.caveat] if world.caveat else []
    return "\n".join([*lines, *(f"{remark}." for remark in remarks_on(world))])


def describe(world: World, *, tasks: bool, rules: bool, answers: bool) -> str:
    """Return the manual and the examples, and the tasks, rules and answers if asked for."""
    parts = [heading(world), world.manual, "# Worked examples"]
    parts += [
        f"{_code(example.probe)}\n\ngives\n\n{_code(example.result)}" for example in world.examples
    ]
    if tasks or answers:
        parts += ["# Tasks", *(_task(task, answers) for task in world.tasks)]
    if rules:
        lines = (f"- {'altered' if r.altered else 'decoy'}: {r.statement}" for r in world.rules)
        parts += ["# Hidden rules", "\n".join(lines) or "None."]
    return "\n\n".join(parts)


def _task(task: Task, with_answer: bool) -> str:
    text = f"## {task.id}\n\n{task.prompt}"
    if with_answer:
        needs = ", ".join(task.rules) or "no rule"
        text += f"\n\nReference, which needs {needs}:\n\n{_code(task.reference)}"
    return text


def _code(text: str) -> str:
    return indent(text, "    ")

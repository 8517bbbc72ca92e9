"""What the catalog allows each slot to be, and which slots a program puts to the test."""

from functools import cache

from alienbench.worlds.aliencode.catalog import CATALOG, HARD_CATALOG
from alienbench.worlds.aliencode.dialect import Alteration, Dialect
from alienbench.worlds.aliencode.language import syntax as ast
from alienbench.worlds.aliencode.language.compiler import Program
from alienbench.worlds.aliencode.language.slots import SLOTS

Hypothesis = Alteration | None  # None: as the manual


@cache
def hypotheses_of(slot: str, hard: bool = False) -> tuple[Hypothesis, ...]:
    """The manual comes first. A split does not narrow them: no agent is told of it."""
    variants = (HARD_CATALOG if hard else CATALOG)[slot]
    return (None, *(Alteration(slot, each, k) for each in variants for k in each.parameters))


def formula_of(slot: str, hypothesis: Hypothesis, dialect: Dialect) -> str:
    """What the slot does under `hypothesis`, where the other slots are as in `dialect`."""
    if slot == "function_integer":
        hypothesis = hypothesis or dialect.get("integer")
    return hypothesis.formula if hypothesis else SLOTS[slot].manual


def slots_behind(program: Program) -> list[str]:
    """Every slot on which the program's result may depend."""
    slots = {slot for slot, _ in program.literals}
    if "function_integer" in slots:
        slots.add("integer")
    for node in ast.walk(program.tree):
        match node:
            case ast.Operation("EMIT", [_]):
                pass  # one argument alone is always shown as it is
            case ast.Operation(name):
                slots.add(name)
            case ast.Assign([_], [_]):
                pass
            case ast.Assign():
                slots.add("assignment")
    return [slot for slot in SLOTS if slot in slots]

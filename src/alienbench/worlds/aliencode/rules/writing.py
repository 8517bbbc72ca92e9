"""What to write for a literal or an argument list, so that a rule gives the wanted value."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from alienbench.worlds.aliencode.language.behaviours import OPERAND_FAULTS
from alienbench.worlds.aliencode.language.machine import Machine
from alienbench.worlds.aliencode.language.notation.evaluation import Code, compile_term
from alienbench.worlds.aliencode.language.slots import ARGS, LITERALS, SLOTS, Place
from alienbench.worlds.aliencode.rules.trees import Alteration, Effect

# The slots whose inverse is a way of writing, and not a helper function.
WRITTEN = (*LITERALS, "STRAND", "KNOT", "FUSE", "EMIT")

_INTEGERS = range(-20, 61)
_ARGUMENT_LISTS = tuple([*range(1, n)] for n in range(1, 9))
_MUST_BE_WRITABLE: dict[str, Sequence[Any]] = {
    "integer": _INTEGERS,
    "function_integer": _INTEGERS,
    "float": (0.0, 0.25, -0.5, 1.0, 1.5, -2.25, 6.5),
    "string": ["abcdefg"[:length] for length in range(8)],
    **dict.fromkeys(("STRAND", "KNOT", "FUSE", "EMIT"), _ARGUMENT_LISTS),
}


class Writing(NamedTuple):
    value: Any  # a literal's value, or a list of arguments in which 0 is padding
    fixup: str = "r"  # AlienCode that turns the result `r` into what was wanted


def writing_for(rule: Alteration | None, wanted: Any, place: Place) -> Writing | None:
    """Return what to write for `wanted`, or None if nothing gives it.

    It tries the inverse of each case, and keeps the first whose result falls under that case.
    """
    if rule is None:
        return Writing(wanted)
    for position, (_, effect) in enumerate(rule.cases):
        if (inverse := _inverse(effect)) is None:
            continue
        with suppress(*OPERAND_FAULTS):
            value = wanted
            for name, code in inverse[0]:
                value = code(Machine(), {name: value})
            arguments = value if SLOTS[rule.slot].operands == ARGS else [value]
            if len(rule.cases) == 1 or rule.case_for(arguments, place) == position:
                return Writing(value, inverse[1])
    return None


def fixup_of(effect: Effect) -> str | None:
    """Return the code that corrects the result of a written effect, or None without an inverse."""
    inverse = _inverse(effect)
    return inverse[1] if inverse else None


def can_write_all(rule: Alteration) -> bool:
    """Return whether every everyday value can be written. Cases may leave gaps between them."""
    places = {Place(): None} | {
        Place(**{guard.term.label: True}): None
        for guard, _ in rule.cases
        if guard and guard.is_of_place
    }
    wanted = _MUST_BE_WRITABLE.get(rule.slot, ())
    return all(writing_for(rule, value, place) for place in places for value in wanted)


@cache
def _inverse(effect: Effect) -> tuple[list[tuple[str, Code]], str] | None:
    """Return the formulas to apply in turn, each with the name of its operand, and the fixup."""
    if not effect.is_manual and not (effect.steps and all(s.family.inverses for s in effect.steps)):
        return None
    fixup = effect.base.family.inverses[0].code if effect.base else "r"
    if effect.wrapper and fixup != "r":
        return None
    formulas = []
    for name, step in (("r", effect.wrapper), (SLOTS[effect.slot].operands, effect.base)):
        if step:
            formulas.append(
                (name, compile_term(step.term(step.family.inverses[0].write), [name])[0])
            )
    return formulas, fixup

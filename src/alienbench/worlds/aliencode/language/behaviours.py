"""Turning a term, such as `s[i - 1]`, into the metered operation that a program calls."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from alienbench.core.wording import clipped, counted
from alienbench.worlds.aliencode.language.errors import RefusalError
from alienbench.worlds.aliencode.language.machine import Machine, kind_of
from alienbench.worlds.aliencode.language.notation.evaluation import Scope, compile_term
from alienbench.worlds.aliencode.language.notation.terms import Term
from alienbench.worlds.aliencode.language.slots import ARGS, BOUNDS, ITEMS, SLOTS
from alienbench.worlds.aliencode.language.values import size

Behaviour = Callable[..., Any]  # takes the machine, then the arguments

OPERAND_FAULTS = (TypeError, ValueError, LookupError, ArithmeticError, AttributeError)


def behaviour(slot: str, term: Term) -> Behaviour:
    code, cost = compile_term(term, SLOTS[slot].names)
    extra = max(cost - 1, 0)  # the program has paid for one primitive
    scope_of = binder(slot)

    def apply(m: Machine, *arguments: Any) -> Any:
        m.left -= extra
        try:
            return code(m, scope_of(arguments))
        except OPERAND_FAULTS as fault:
            raise _refusal(slot, fault, arguments) from None

    return apply


@cache
def by_the_manual(slot: str) -> Behaviour:
    return behaviour(slot, SLOTS[slot].term)


@cache
def binder(slot: str) -> Callable[[Sequence[Any]], Scope]:
    """Return the function that gives the arguments of a call the names of the slot's operands."""
    operands, names = SLOTS[slot].operands, SLOTS[slot].names
    if operands == ARGS:
        return lambda given: {ARGS: list(given)}
    if operands == ITEMS:
        return lambda given: {ITEMS: given[0] if len(given) == 1 else list(given)}
    if operands == BOUNDS:
        return lambda given: {"start": given[0] if len(given) == 2 else 0, "stop": given[-1]}
    first, last = names[0], names[-1]
    if len(names) < 3:
        return lambda given: {first: given[0], last: given[-1]}
    return lambda given: dict(zip(names, given, strict=True))


def _refusal(name: str, fault: Exception, arguments: Sequence[Any]) -> RefusalError:
    """Return an error that names only the program's arguments: the fault could reveal the rule."""
    if isinstance(fault, TypeError):
        return RefusalError(f"{name} cannot take {_listed(arguments, _kind_with_contents)}")
    return RefusalError(f"{name} has no result for {_listed(arguments, _outline)}")


def _listed(values: Sequence[Any], describe: Callable[[Any], str]) -> str:
    words = [describe(value) for value in values[:4]]
    if len(values) > 4:
        words.append(f"{len(values) - 4} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]])) or "no arguments"


def _kind_with_contents(value: Any) -> str:
    kinds = list(dict.fromkeys(map(kind_of, value))) if isinstance(value, list | tuple) else []
    mixed = f" (holding {', '.join(kinds)})" if len(kinds) > 1 else ""
    return kind_of(value) + mixed


def _outline(value: Any) -> str:
    if isinstance(value, str | list | tuple):
        unit = "character" if isinstance(value, str) else "item"
        return f"{kind_of(value)} of {counted(len(value), unit)}"
    if isinstance(value, int | float):
        return "a very large integer" if size(value) else clipped(repr(value))
    return kind_of(value)

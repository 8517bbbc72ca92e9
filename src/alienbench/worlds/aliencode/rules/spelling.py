"""Writing values and calls as AlienCode, for tasks, the fixed probes and the scientist."""

from collections.abc import Callable, Sequence
from typing import Any

from alienbench.worlds.aliencode.language import syntax as ast
from alienbench.worlds.aliencode.language.slots import LITERALS, MUTATING, Place, literal_slot
from alienbench.worlds.aliencode.rules.operands import ITSELF
from alienbench.worlds.aliencode.rules.trees import Alteration
from alienbench.worlds.aliencode.rules.writing import writing_for

RuleOf = Callable[[str], Alteration | None]
_X = ast.Name("x")


def spelt(value: Any, place: Place, rule_of: RuleOf) -> ast.Expression:
    """Return code that these rules read as `value`, as far as literals and STRAND can do that."""
    if value is ITSELF:
        return ast.Name(ITSELF.name)
    if isinstance(value, list):
        items = [spelt(item, place, rule_of) for item in value]
        return ast.Operation("STRAND", padded(_written("STRAND", items, place, rule_of)))
    return ast.Literal(_written(literal_slot(value, place.in_function), value, place, rule_of))


def padded(arguments: Sequence[ast.Expression | int]) -> list[ast.Expression]:
    """Make a literal of each 0 that an inverse put among some arguments."""
    return [ast.Literal(each) if isinstance(each, int) else each for each in arguments]


def _written(slot: str, wanted: Any, place: Place, rule_of: RuleOf) -> Any:
    writing = writing_for(rule_of(slot), wanted, place)
    return writing.value if writing else wanted


def calling(
    slot: str, operands: Sequence[ast.Expression], tag: str = ""
) -> tuple[list[ast.Statement], list[ast.Expression]]:
    """Return the statements that use a slot, and what shows the result. `tag` ends each name."""
    if slot in LITERALS:
        return [], list(operands)
    if slot == "assignment":
        names = [ast.Name(letter + tag) for letter in "abcdeg"[: len(operands)]]
        return [ast.Assign(names, operands)], [*names[:2]]
    if slot == "SWEEP":
        return [ast.Sweep([item := ast.Name("item")], operands[0], [emit(item)])], []
    if slot == "DELIVER":
        return [], [ast.Call(ast.Name(ITSELF.name), operands)]
    if slot == "EMIT":
        return [ast.Operation(slot, operands)], []
    if slot not in MUTATING:
        return [], [ast.Operation(slot, operands)]
    position = next((n for n, o in enumerate(operands) if isinstance(o, ast.Operation)), 0)
    xs = ast.Name(f"xs{tag}")
    holding = ast.Assign([xs], [operands[position]])
    call = ast.Operation(slot, [*operands[:position], xs, *operands[position + 1 :]])
    if slot != "EXPEL":
        return [holding, call], [xs]
    return [holding, ast.Assign([taken := ast.Name(f"taken{tag}")], [call])], [taken, xs]


def helpers_for(slot: str) -> list[ast.Statement]:
    """List the functions that a use of this slot needs."""
    return [ast.Craft(ITSELF.name, [_X], [ast.Deliver(_X)])] * (slot in ("STRAIN", "DELIVER"))


def emit(*values: ast.Expression) -> ast.Operation:
    return ast.Operation("EMIT", values)

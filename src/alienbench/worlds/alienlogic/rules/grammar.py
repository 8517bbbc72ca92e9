"""The grammar of side conditions: the guards that each inference rule can have, alone or in pairs.

An id reads `rule.slot.name`, and a world has at most one condition of a `rule.slot`. Recipes and
stored worlds name conditions by id, so an id never changes its meaning.
"""

from collections.abc import Collection, Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

from alienbench.worlds.alienlogic.kernel.conditions import Condition, Guard
from alienbench.worlds.alienlogic.kernel.formulas import ATOM, BINARY
from alienbench.worlds.alienlogic.kernel.inferences import INFERENCES

BINARY_RULES = ("AND_I", "AND_E1", "AND_E2", "OR_I1", "OR_I2", "OR_E", "IMPL_I", "IMPL_E")
SWITCHED = ("AND_E1", "AND_E2", "OR_I1", "OR_I2", "BOT_E", "DNE", "LEM")
USED_ONCE = ("BOT_E", "DNE", "LEM")

IN_A_BOX = Guard("deeper_than", (0,))
AT_TOP_LEVEL = Guard("deeper_than", (0,), negated=True)
NOT_ABOVE = Guard("stands", ("above",), negated=True)
NOT_BELOW = Guard("stands", ("below",), negated=True)
ONE_LINE_RANGE = Guard("one_line_range")
IDLE_ASSUMPTION = Guard("idle_assumption")

_COMPOUND = ("NOT", *BINARY)
_SIDES = ("left", "right")
_EVERYDAY = ("AND_I", "AND_E1", "AND_E2", "OR_I1", "OR_I2", "IMPL_E")
_CITING = tuple(rule for rule, inference in INFERENCES.items() if inference.cites)
_REACHES = {
    **dict.fromkeys(("AND_E1", "AND_E2", "OR_I1", "OR_I2", "DNE"), (1,)),
    **dict.fromkeys(("AND_I", "IMPL_E", "NOT_E"), (2, 4)),
    "OR_E": (4,),
}
_FORM_TESTS = ("major_is_cited", "stands", "one_line_range")


class _Option(NamedTuple):
    """A guard that an inference rule can have, with the `slot` and `name` of the condition's id.

    `name` says what the rule must then keep to.
    """

    slot: str
    name: str
    guard: Guard


def _shapes(rule: str) -> Iterator[_Option]:
    def refused(slot: str, path: str, ops: Collection[str]) -> Iterator[_Option]:
        return (_Option(slot, f"no_{op.lower()}", Guard("part_is", (path, op))) for op in ops)

    if rule in BINARY_RULES:
        for side in _SIDES:
            yield from refused(side, side, _COMPOUND)
    elif rule == "NOT_I":
        yield from refused("body", "left", BINARY)
    elif rule in ("DNE", "BOT_E"):
        yield from refused("result", "left.left" if rule == "DNE" else "whole", (ATOM, *_COMPOUND))
    elif rule == "LEM":
        yield _Option("body", "atoms_only", Guard("part_is", ("left", ATOM), negated=True))


def _deep_shapes(rule: str) -> Iterator[_Option]:
    if rule in BINARY_RULES:
        for test in ("same_connective", "both_compound", "shared_atom"):
            yield _Option("parts", test, Guard(test))
        for side in _SIDES:
            yield _Option("parts", f"{side}_larger", Guard("larger", (side,)))
        for side, op in product(_SIDES, _COMPOUND):
            yield _Option("nested", f"{side}_no_{op.lower()}", Guard("part_has", (side, op)))


def _depths(rule: str) -> Iterator[_Option]:
    if rule in (*_EVERYDAY, "OR_E", "NOT_I", *USED_ONCE):
        yield _Option("depth", "top", IN_A_BOX)
    if rule in _EVERYDAY:
        yield _Option("depth", "box", AT_TOP_LEVEL)


def _citations(rule: str) -> Iterator[_Option]:
    if rule not in _REACHES:
        return
    for reach in _REACHES[rule]:
        yield _Option("cites", f"within_{reach}", Guard("cites_beyond", (reach,)))
    yield _Option("cites", "no_premise", Guard("cites", ("premise",)))
    yield _Option("cites", "no_reit", Guard("cites", ("reit",)))
    if rule != "OR_E":
        yield _Option("cites", "apart", Guard("cites_previous"))
    if rule != "DNE":
        yield _Option("cites", "same_box", Guard("cites_outside"))
        yield _Option("cites", "no_assumption", Guard("cites", ("assume",)))


def _histories(rule: str) -> Iterator[_Option]:
    if rule in _EVERYDAY:
        yield _Option("cites", "not_running", Guard("follows_its_rule"))
    if rule in USED_ONCE:
        yield _Option("uses", "once", Guard("used_before"))
    if rule == "IMPL_I":
        yield _Option("assumption", "used", IDLE_ASSUMPTION)
    if rule == "assume":
        for limit in (2, 3):
            yield _Option("depth", str(limit), Guard("deeper_than", (limit,)))


def _forms(rule: str) -> Iterator[_Option]:
    if major := {"IMPL_E": "implication", "NOT_E": "negation"}.get(rule):
        for due, other in (("first", "second"), ("second", "first")):
            yield _Option("citation_order", f"{major}_{due}", Guard("major_is_cited", (other,)))
    if rule in ("AND_I", "IMPL_E", "NOT_E"):
        yield _Option("line_order", "above", NOT_ABOVE)
        yield _Option("line_order", "below", NOT_BELOW)
    if rule == "OR_E":
        yield _Option("box_order", "left_first", NOT_ABOVE)
        yield _Option("box_order", "right_first", NOT_BELOW)
    if rule in ("IMPL_I", "OR_E"):
        yield _Option("range", "two_lines", ONE_LINE_RANGE)


def _conditions_on(rule: str) -> Iterator[Condition]:
    def condition(slot: str, name: str, *guards: Guard) -> Condition:
        return Condition(f"{rule.lower()}.{slot}.{name}", (rule,), guards)

    shapes, depths, citations, forms = (
        list(part(rule)) for part in (_shapes, _depths, _citations, _forms)
    )
    for option in (*shapes, *_deep_shapes(rule), *depths, *citations, *_histories(rule), *forms):
        yield condition(*option)
    if rule in SWITCHED:
        yield condition("switch", "off")
    if rule not in BINARY_RULES:
        return
    for shape in shapes:
        yield condition("boxed", f"{shape.slot}_{shape.name}", shape.guard, IN_A_BOX)
    orders = [form for form in forms if form.guard != ONE_LINE_RANGE]
    unboxed = [depth for depth in depths if depth.guard == AT_TOP_LEVEL]
    # At top level nothing is outside, and no assumption is open.
    placed = [each for each in citations if each.name not in ("same_box", "no_assumption")]
    pairs = [*product(shapes, unboxed + citations + orders), *product(placed + orders, depths)]
    for one, other in pairs:
        slot, name = f"{one.slot}+{other.slot}", f"{one.name}+{other.name}"
        yield condition(slot, name, one.guard, other.guard)


@cache
def all_conditions() -> dict[str, Condition]:
    """Return every condition that the grammar yields, by id."""
    conditions = [each for rule in INFERENCES for each in _conditions_on(rule)]
    conditions += [
        Condition(f"{source}.cited.once", _CITING, (Guard("cites_again", (source,)),))
        for source in ("premise", "assume")
    ]
    return {each.id: each for each in conditions}


@cache
def conditions_of(families: tuple[str, ...]) -> tuple[Condition, ...]:
    return tuple(each for each in all_conditions().values() if family(each) in families)


def family(condition: Condition) -> str:
    tests = [guard.test for guard in condition.guards]
    if len(tests) > 1:
        return "boxed" if condition.shapes and condition.contexts == (IN_A_BOX,) else "mixed"
    if condition.contexts:
        return "form" if tests[0] in _FORM_TESTS else "context"
    return "shape" if tests in ([], ["part_is"]) else "relation"


def slot(condition: Condition) -> str:
    return condition.id.rpartition(".")[0]


def exclude_each_other(one: Condition, other: Condition) -> bool:
    """Return whether no world may have both conditions.

    A world has at most one condition for a slot, and no other on a rule that is switched off. Nor
    does it restrict one rule's depth twice, which could leave a step no place.
    """
    if slot(one) == slot(other):
        return True
    if one.rules != other.rules:
        return False
    return not (one.guards and other.guards) or (is_on_depth(one) and is_on_depth(other))


def is_on_depth(condition: Condition) -> bool:
    """Return whether its only guard on context is one on depth."""
    return len(condition.contexts) == 1 and condition.contexts[0].test == "deeper_than"


class Stance(NamedTuple):
    """Whether a condition demands or refuses a habit of writing, such as copying cited lines.

    A blind style keeps a habit for every rule, so it cannot satisfy both stances.
    """

    habit: str
    is_demanded: bool


def stance(condition: Condition) -> Stance | None:
    """Return a condition's stance, if any. Conditions with opposite stances oppose each other."""
    match condition.guards:
        case [Guard("cites", ("reit",)) | Guard("cites_previous")]:
            return Stance("copying", is_demanded=False)
        case [Guard("cites" | "cites_beyond" | "cites_outside")]:
            return Stance("copying", is_demanded=True)
        case [Guard("deeper_than", (0,), negated)]:
            return Stance("boxing", is_demanded=negated)
    return None

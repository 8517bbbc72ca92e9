"""The inverse of a rule: function bodies that recover the manual's meaning from an altered slot.

A body tests the rule's guards in order, and applies the inverse of the effect that would hold. It
is written for the manual, and is lowered in its turn.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from textwrap import dedent, indent

from alienbench.worlds.aliencode.language import syntax as ast
from alienbench.worlds.aliencode.language.parser import parse
from alienbench.worlds.aliencode.language.slots import ITEMS, SLOTS, Place
from alienbench.worlds.aliencode.rules.guards import CaseGuard
from alienbench.worlds.aliencode.rules.identities import EXTRA_MEANINGS
from alienbench.worlds.aliencode.rules.trees import Alteration, Effect, RuleCase, Step

MEANINGS = {slot.id: slot.operands for slot in SLOTS.values()} | EXTRA_MEANINGS
IN_A_HELPER = Place(in_function=True)
_VALUES = {"int": 0, "list": [0], "str": "a"}
_MOST_ALTERNATIVES = 3


def slot_of(meaning: str) -> str:
    return "DELIVER" if meaning.startswith("DELIVER") else meaning.removesuffix("_OF_TWO")


def meanings_of(slot: str) -> list[str]:
    return [meaning for meaning in MEANINGS if slot_of(meaning) == slot and meaning != "DELIVER"]


def inverses_of(rule: Alteration, sequences: type) -> Iterator[tuple[str, ast.Block]]:
    """Yield each meaning that the rule can give, with a body.

    No program can test a type, so a guard on one is settled as if all sequences were `sequences`.
    """
    offered = (meaning for _, effect in rule.cases for meaning, _ in _bodies(effect))
    for meaning in dict.fromkeys(offered):
        cases = cases_for(rule, meaning, sequences)
        guards = [case.guard for case in cases if case.guard]
        if meaning.endswith("_OF_TWO") and len(rule.cases_at(IN_A_HELPER)) > 1:
            asked = {ITEMS}
        else:
            asked = {name for guard in guards for name in guard.reads}
        options = [
            [b for m, b in _bodies(effect) if m == meaning and _keeps(b, rule.slot, meaning, asked)]
            for _, effect in cases
        ]
        if all(options) and all(guard.test for guard in guards):
            for n in range(min(max(map(len, options)), _MOST_ALTERNATIVES)):
                bodies = [each[min(n, len(each) - 1)] for each in options]
                yield meaning, _branched(guards, bodies)


def cases_for(rule: Alteration, meaning: str, sequences: type) -> list[RuleCase]:
    """List the cases that a helper function must still tell apart at run time."""
    if meaning.endswith("_OF_TWO") or rule.slot == "DELIVER":
        known = (0, 0) if rule.slot != "DELIVER" else (_VALUES.get(meaning.partition("_")[2]),)
        return [RuleCase(None, rule.cases[rule.case_for(known, IN_A_HELPER)].effect)]
    cases: list[RuleCase] = []
    for guard, effect in rule.cases_at(IN_A_HELPER):
        if guard is None or guard.name == sequences.__name__:
            return [*cases, RuleCase(None, effect)]
        if guard.name not in _VALUES:
            cases.append(RuleCase(guard, effect))
    return cases


def is_raw(node: ast.Node) -> bool:
    return isinstance(node, ast.Call) and getattr(node.function, "name", None) == "raw"


@cache
def body_of(code: str) -> ast.Block:
    """Parse an expression or several statements as the body of a function."""
    text = dedent(code).strip()
    text = text if "\n" in text else f"DELIVER {text}"
    (function,) = parse(f"CRAFT inverse():\n{indent(text, '    ')}")
    assert isinstance(function, ast.Craft)
    return function.body


def expression_of(body: ast.Block) -> ast.Expression | None:
    """Return the expression that is all of a body, if it is no more than that."""
    return body[0].value if len(body) == 1 and isinstance(body[0], ast.Deliver) else None


@cache
def _bodies(effect: Effect) -> list[tuple[str, ast.Block]]:
    if effect.base:
        inverses = effect.base.family.inverses
        found = [(i.meaning or effect.slot, _filled(i.code, effect.base)) for i in inverses]
    elif effect.is_manual or effect.wrapper:
        call = "s" if effect.slot == "SWEEP" else "raw({})"
        found = [(m, body_of(call.format(MEANINGS[m]))) for m in meanings_of(effect.slot)]
    else:
        found = []
    if not (wrapper := effect.wrapper):
        return found
    fixups = [_filled(inverse.code, wrapper) for inverse in wrapper.family.inverses]
    return [(meaning, _with_fixup(body, fixup)) for meaning, body in found for fixup in fixups]


def _filled(code: str, step: Step) -> ast.Block:
    if isinstance(k := step.k, int):
        code = re.sub(r"(-?)\bk\b", lambda sign: str(-k if sign[1] else k), code)
    return body_of(code)


def _with_fixup(body: ast.Block, fixup: ast.Block) -> ast.Block:
    """Undo a wrapper on every result of `raw`."""
    template = expression_of(fixup)
    assert template

    def around(node: ast.Node) -> ast.Node:
        if not is_raw(node):
            return node
        return ast.rewritten(template, lambda n: node if getattr(n, "name", None) == "r" else n)

    return ast.rewritten(body, around)


def _keeps(body: ast.Block, slot: str, meaning: str, asked: set[str]) -> bool:
    """Return whether every `raw` gets the `asked` operands, which guards read, unchanged."""
    for node in ast.walk(body) if asked else ():
        if isinstance(node, ast.Call) and is_raw(node):
            given = [each.name if isinstance(each, ast.Name) else "" for each in node.arguments]
            if SLOTS[slot].operands == ITEMS:
                if given != MEANINGS[meaning].split(", "):
                    return False
            elif any(n in asked and n != g for n, g in zip(SLOTS[slot].names, given, strict=True)):
                return False
    return True


def _branched(guards: Sequence[CaseGuard], bodies: Sequence[ast.Block]) -> ast.Block:
    tests = [expression_of(body_of(guard.test)) for guard in guards]
    branches = [ast.Branch(test, body) for test, body in zip([*tests, None], bodies, strict=True)]
    return [ast.Upon(branches)] if guards else bodies[0]

"""Rules as a world file holds them.

The stored trees alone decide what a rule does. The names beside them link a part to the grammar,
which knows its words, its inverse and its rivals.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

from pydantic import Field, model_validator

from alienbench.core.errors import unknown
from alienbench.core.world import Frozen, Rule
from alienbench.worlds.aliencode.language.lexicon import USUAL, Lexicon
from alienbench.worlds.aliencode.language.notation.printer import text_of
from alienbench.worlds.aliencode.language.notation.storage import term_from_json, term_to_json
from alienbench.worlds.aliencode.language.slots import LAZY, SLOTS, Place
from alienbench.worlds.aliencode.rules.dialect import Dialect
from alienbench.worlds.aliencode.rules.guards import CaseGuard, guard_named
from alienbench.worlds.aliencode.rules.trees import Alteration, Effect, RuleCase, effect_named

MAX_CASES = 8


class StoredPart(Frozen):
    name: str
    tree: Any


class StoredCase(Frozen):
    guard: StoredPart | None = None
    effect: StoredPart


class CodeRule(Rule):
    """A stored rule. `id` is the world's name for the slot. A decoy has no cases."""

    cases: tuple[StoredCase, ...] = Field(default=(), max_length=MAX_CASES)
    usual_id: str | None = None  # where `id` is a drawn name

    @model_validator(mode="after")
    def _is_a_rule(self) -> Self:
        if self.slot not in SLOTS:
            raise unknown("slot", self.slot, SLOTS)
        if self.altered != bool(self.cases):
            raise ValueError("an altered rule, and no other, has cases")
        if any((case.guard is None) != (case is self.cases[-1]) for case in self.cases):
            raise ValueError("every case of a rule but the last has a guard")
        _ = self.alteration
        return self

    @property
    def slot(self) -> str:
        return self.usual_id or self.id

    @cached_property
    def alteration(self) -> Alteration | None:
        cases = (
            RuleCase(
                _guard(self.slot, case.guard) if case.guard else None,
                _effect(self.slot, case.effect),
            )
            for case in self.cases
        )
        return Alteration(self.slot, tuple(cases)) if self.cases else None


def _guard(slot: str, part: StoredPart) -> CaseGuard:
    if part.tree in [["name", name] for name in Place._fields]:
        term = term_from_json(part.tree, Place._fields)
    elif slot in LAZY:  # their second operand may not have been worked out
        raise ValueError(f"a guard of {slot} may ask only for the place")
    else:
        term = term_from_json(part.tree, SLOTS[slot].names)
    known = guard_named(slot, part.name)
    return (
        known if known and known.term == term else CaseGuard(part.name, term, f"`{text_of(term)}`")
    )


def _effect(slot: str, part: StoredPart) -> Effect:
    term = term_from_json(part.tree, SLOTS[slot].names)
    known = effect_named(slot, part.name)
    if known and repr(known.term) == repr(term):  # == would take 1 for True
        return known
    return Effect(slot, part.name, term, f"gives `{text_of(term)}`")


def stored_cases(alteration: Alteration) -> tuple[StoredCase, ...]:
    def stored(part: CaseGuard | Effect) -> StoredPart:
        return StoredPart(name=part.name, tree=term_to_json(part.term))

    return tuple(
        StoredCase(guard=stored(guard) if guard else None, effect=stored(effect))
        for guard, effect in alteration.cases
    )


def rules_of(dialect: Dialect, decoys: Sequence[str]) -> tuple[CodeRule, ...]:
    targets = (slot for slot in SLOTS if slot in dialect or slot in decoys)
    return tuple(_rule(slot, dialect.get(slot), dialect.lexicon) for slot in targets)


def _rule(slot: str, alteration: Alteration | None, lexicon: Lexicon) -> CodeRule:
    words = "is read like any other" if slot == "function_integer" else "follows the manual"
    statement = alteration.statement if alteration else f"{SLOTS[slot].subject} {words}."
    name = lexicon.name(slot)
    return CodeRule(
        id=name,
        usual_id=None if name == slot else slot,
        altered=bool(alteration),
        statement=lexicon.spell(statement),
        cases=stored_cases(alteration) if alteration else (),
    )


def dialect_of(rules: Sequence[CodeRule], lexicon: Lexicon = USUAL) -> Dialect:
    return Dialect((rule.alteration for rule in rules if rule.alteration), lexicon)

"""A term as JSON: a list of its kind, its label and its parts."""

from collections.abc import Collection
from typing import Any

from alienbench.worlds.aliencode.language import primitives
from alienbench.worlds.aliencode.language.notation.printer import text_of
from alienbench.worlds.aliencode.language.notation.reader import NotationError, read
from alienbench.worlds.aliencode.language.notation.terms import Term

MAX_NODES = 200
MAX_DEPTH = 20
MAX_CONSTANT_CHARACTERS = 20
_OPERATORS = {*primitives.SYNTAX, "Not"}


def term_to_json(term: Term) -> list[Any]:
    label = list(term.label) if isinstance(term.label, tuple) else term.label
    return [term.kind, label, *map(term_to_json, term.parts)]


def term_from_json(data: Any, operands: Collection[str]) -> Term:
    """Return a stored tree as a term. Raise ValueError unless its text parses to the same tree."""
    term = _built(data, 1, [])
    try:
        known = {*operands, *primitives.FUNCTIONS, *primitives.TYPES}
        is_sound = read(text_of(term), known).parts == (term,)
    except (NotationError, LookupError, TypeError, ValueError):
        is_sound = False
    if not is_sound or not all(map(_can_be_worked_out, term.walk())):
        raise ValueError(f"a rule's tree is not an expression over {', '.join(operands)}")
    return term


def _built(data: Any, depth: int, seen: list[object]) -> Term:
    seen.append(data)
    if depth > MAX_DEPTH or len(seen) > MAX_NODES:
        raise ValueError(f"a rule's tree has at most {MAX_NODES} nodes, at most {MAX_DEPTH} deep")
    match data:
        case [str(kind), label, *parts] if not isinstance(label, dict):
            if kind == "constant" and len(str(label)) > MAX_CONSTANT_CHARACTERS:
                raise ValueError(
                    f"a rule's constant has at most {MAX_CONSTANT_CHARACTERS} characters"
                )
            built = tuple(_built(part, depth + 1, seen) for part in parts)
            return Term(kind, built, tuple(label) if isinstance(label, list) else label)
    raise ValueError("a node of a rule's tree is a list of a kind, a label and parts")


def _can_be_worked_out(term: Term) -> bool:
    """Return whether a rule may use this term's operator. Rule reports may use more."""
    if term.kind == "comparison":
        return term.label[0] in _OPERATORS
    return term.kind != "operator" or term.label in _OPERATORS

"""Printing a rule's term. Terms that only rule reports have, such as `lambda`, are not handled."""

from collections.abc import Sequence

from alienbench.worlds.aliencode.language.notation import terms
from alienbench.worlds.aliencode.language.notation.terms import Term

_BINARY = {name: (sign, strength) for sign, (strength, name) in terms.BINARY.items()}
_RELATIONS = {name: sign for sign, name in terms.RELATIONS.items()}


def text_of(term: Term, loosest: int = terms.CONDITIONAL) -> str:
    """Write a term, in brackets if it binds less tightly than `loosest`."""
    text, strength = _written(term)
    return text if strength >= loosest else f"({text})"


def _written(term: Term) -> tuple[str, int]:
    match term:
        case Term("constant", (), value):
            return repr(value), terms.SIGN if term.is_negative else terms.ATOM
        case Term("operator", (operand,), "Not"):
            return f"not {text_of(operand, terms.NOT)}", terms.NOT
        case Term("operator", (operand,), "USub"):
            return f"-{text_of(operand, terms.ATOM)}", terms.SIGN
        case Term("operator" | "connective", (left, right), name):
            sign, strength = _BINARY[name]
            first = text_of(left, terms.ATOM if name == "Pow" else strength)
            return f"{first} {sign} {text_of(right, strength + 1)}", strength
        case Term("comparison", (left, right), (relation,)):
            first, second = (text_of(side, terms.RELATION + 1) for side in (left, right))
            return f"{first} {_RELATIONS[relation]} {second}", terms.RELATION
        case Term("if", (test, then, otherwise)):
            first, condition = text_of(then, terms.OR), text_of(test, terms.OR)
            return f"{first} if {condition} else {text_of(otherwise)}", terms.CONDITIONAL
    return _atom(term), terms.ATOM


def _atom(term: Term) -> str:
    match term:
        case Term("name", (), str(name)):
            return name
        case Term("operator", (sequence, *bounds), "Slice"):
            inside = ":".join(
                "" if each == terms.constant(None) else text_of(each) for each in bounds
            )
            return f"{text_of(sequence, terms.ATOM)}[{inside.removesuffix(':')}]"
        case Term("item", (sequence, position)):
            return f"{text_of(sequence, terms.ATOM)}[{text_of(position)}]"
        case Term("call", (Term("name", (), name), *arguments)):
            return f"{name}({_listed(arguments)})"
        case Term("list", (Term("spread", (Term("each", (item, sequence, *tests), names),)),)):
            loop = f"for {', '.join(names)} in {text_of(sequence, terms.OR)}"
            filters = "".join(f" if {text_of(test, terms.OR)}" for test in tests)
            return f"[{text_of(item)} {loop}{filters}]"
        case Term("list", items):
            return f"[{_listed(items)}]"
        case Term("tuple", items):
            return f"({_listed(items)}{',' * (len(items) == 1)})"
    raise ValueError(f"a rule cannot hold this term of the kind {term.kind!r}")


def _listed(items: Sequence[Term]) -> str:
    return ", ".join(map(text_of, items))

"""Conditions in words. A statement covers every case, since an open-book arm relies on it."""

from alienbench.worlds.alienlogic.kernel.conditions import Condition, Guard
from alienbench.worlds.alienlogic.kernel.formulas import ATOM

_NOUNS: dict[object, str] = {
    ATOM: "an atom (BOT is no atom)",
    "NOT": "a negation",
    "AND": "a conjunction",
    "OR": "a disjunction",
    "IMPL": "an implication",
}
_STEPS = {
    "AND_I": "building AND(a, b)",
    "AND_E1": "taking a from AND(a, b)",
    "AND_E2": "taking b from AND(a, b)",
    "OR_I1": "building OR(a, b) from a",
    "OR_I2": "building OR(a, b) from b",
    "OR_E": "taking cases on OR(a, b)",
    "IMPL_I": "building IMPL(a, b)",
    "IMPL_E": "taking b from IMPL(a, b) and a",
    "NOT_I": "building NOT(a)",
    "NOT_E": "taking BOT from NOT(a) and a",
    "BOT_E": "giving a",
    "DNE": "taking a from NOT(NOT(a))",
    "LEM": "giving OR(a, NOT(a))",
}
_MAJORS = {"IMPL_E": "IMPL(a, b)", "NOT_E": "NOT(a)"}
_ORDERED = {
    "AND_I": ("the cited line of a", "that of b"),
    "IMPL_E": ("the cited line of IMPL(a, b)", "that of a"),
    "NOT_E": ("the cited line of NOT(a)", "that of a"),
    "OR_E": ("the box that assumes a", "the box that assumes b"),
}
_PLAIN = {
    "both_compound": "a and b each have a connective (an atom and BOT have none)",
    "same_connective": "a and b each have a connective, and their main connectives are the same",
    "shared_atom": "some atom occurs in both a and b (BOT is no atom)",
    "cites_previous": "it cites the line just above it",
    "follows_its_rule": "the line just above it has the same rule",
    "used_before": "any earlier line of the proof has the same rule",
    "idle_assumption": "its range has more than one line, and no line cites the range's assumption",
    "one_line_range": "it cites a range of a single line",
    "cites_outside": "it cites a line with fewer bars than its own",
}


def statement(condition: Condition) -> str:
    """Return the sentence for a condition of the grammar."""
    rule, guards = condition.rules[0], condition.guards
    if not guards:
        return f"{rule} is switched off."
    subject = rule if len(condition.rules) == 1 else "Any step, reit included,"
    if condition.shapes or any(guard.test in ("stands", "major_is_cited") for guard in guards):
        subject = f"{rule}, {_STEPS[rule]},"
    text = f"{subject} is refused when {', and '.join(_clause(rule, each) for each in guards)}."
    if "OR_E" in condition.rules and any(guard.test.startswith("cites") for guard in guards):
        text += " Ranges do not count."
    return text


def _clause(rule: str, guard: Guard) -> str:
    match guard:
        case Guard("part_is", (path, op), negated):
            return f"{_letter(path)} is {'not ' * negated}{_NOUNS[op]}"
        case Guard("part_has", (path, op)):
            return f"{_letter(path)} has an immediate subformula that is {_NOUNS[op]}"
        case Guard("larger", (side,)):
            other = "a" if side == "right" else "b"
            return f"{_letter(side)} has more connectives than {other}, counting NOT but not BOT"
        case Guard("deeper_than", (0,), negated):
            return "its own line has no bar" if negated else "its own line has one bar or more"
        case Guard("deeper_than", (depth,)):
            return f"its own line has more than {depth} bars"
        case Guard("cites", (source,)):
            return f"it cites a line whose rule is [{source}]"
        case Guard("cites_again", (source,)):
            again = "and either cites it twice or is not the first to cite it"
            return f"it cites a line whose rule is [{source}], {again}"
        case Guard("cites_beyond", (1,)):
            return "it cites any line but the one just above it"
        case Guard("cites_beyond", (reach,)):
            return f"it cites a line that is not among the {reach} just above it"
        case Guard("major_is_cited", (place,)):
            return f"the line of {_MAJORS[rule]} comes {place} in its citations"
        case Guard("stands", (where,)):
            one, other = _ORDERED[rule]
            return f"{one} does not stand strictly {where} {other}"
    return _PLAIN[guard.test]


def _letter(path: object) -> str:
    return "b" if path == "right" else "a"

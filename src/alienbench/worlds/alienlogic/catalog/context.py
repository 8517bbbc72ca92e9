"""Context: where a step stands and what came before. The remedy is to restructure the proof."""

from collections.abc import Iterator
from functools import partial

from alienbench.worlds.alienlogic.conditions import (
    Condition,
    DepthCondition,
    Habit,
    LineCondition,
    Trail,
    line_condition,
)
from alienbench.worlds.alienlogic.kernel import INFERENCES
from alienbench.worlds.alienlogic.proofs import Line

USE_LIMITS = {rule: f"{rule.lower()}.uses.once" for rule in ("BOT_E", "DNE", "LEM")}  # their ids

_context = partial(line_condition, "context")

_EVERYDAY = ("AND_I", "AND_E1", "AND_E2", "OR_I1", "OR_I2", "IMPL_E")
_CITING = tuple(rule for rule, inference in INFERENCES.items() if inference.cites)
_REACHES = {
    **dict.fromkeys(("AND_E1", "AND_E2", "OR_I1", "OR_I2", "DNE"), (1,)),
    **dict.fromkeys(("AND_I", "IMPL_E", "NOT_E"), (2, 4)),
    "OR_E": (4,),
}


def context_conditions() -> Iterator[Condition]:
    yield from _depths()
    yield from _citations()
    yield from _counts()


def _depths() -> Iterator[Condition]:
    for rule in (*_EVERYDAY, "OR_E", "NOT_I", "BOT_E", "DNE", "LEM"):
        slot = f"{rule.lower()}.depth"
        statement = f"{rule} works only at top level, outside every box."
        yield DepthCondition(f"{slot}.top", "context", slot, (rule,), statement, deepest=0)
        if rule in _EVERYDAY:
            statement = f"{rule} works only inside a box."
            yield DepthCondition(f"{slot}.box", "context", slot, (rule,), statement, shallowest=1)
    for limit in (2, 3):
        slot, statement = "assume.depth", f"An assumption cannot stand more than {limit} bars deep."
        yield DepthCondition(f"{slot}.{limit}", "context", slot, ("assume",), statement, 0, limit)


def _citations() -> Iterator[Condition]:
    for rule, reaches in _REACHES.items():
        for reach in reaches:
            where = "the line just above" if reach == 1 else f"among the {reach} lines just above"
            statement = f"Each single line that {rule} cites must be {where} the step."
            yield _context(rule, "cites", f"within_{reach}", statement, partial(_too_far, reach))
    for rule in (*_EVERYDAY, "NOT_E", "OR_E"):
        statement = f"{rule} cannot cite a line from outside the innermost box that holds the step."
        yield _context(rule, "cites", "same_box", statement, _from_outside)
        statement = f"{rule} cannot cite an [assume] line as a single line; a reit of it will do."
        yield _context(rule, "cites", "no_assumption", statement, partial(_cites_a, "assume"))
    for rule in (*_EVERYDAY, "NOT_E", "OR_E", "DNE"):
        statement = f"{rule} cannot cite a [premise] line; a reit of it will do."
        yield _context(rule, "cites", "no_premise", statement, partial(_cites_a, "premise"))
    for rule in _EVERYDAY:
        statement = f"{rule} cannot be used on two lines running."
        yield _context(rule, "cites", "not_running", statement, _twice_running)
    statement = "IMPL_I needs its assumption to be cited in its box, unless the range is one line."
    yield _context("IMPL_I", "assumption", "used", statement, _idle_box, Habit.CITE_ASSUMPTION)


def _counts() -> Iterator[Condition]:
    for rule in USE_LIMITS:
        statement = f"{rule} can be used at most once in a proof."
        yield _context(rule, "uses", "once", statement, _used_before)
    for source, habit in (("premise", Habit.COPY_PREMISES), ("assume", Habit.COPY_ASSUMPTIONS)):
        slot, test = f"{source}.cited", partial(_cited_again, source)
        statement = f"Each [{source}] line can be cited only once, reit included and ranges aside."
        yield LineCondition(f"{slot}.once", "context", slot, _CITING, statement, test, habit)


def _too_far(reach: int, line: Line, trail: Trail) -> bool:
    return line.number - min(line.cites) > reach


def _from_outside(line: Line, trail: Trail) -> bool:
    # A cited line is in an open box, and there is one open box at each depth.
    return any(trail[number].depth != line.depth for number in line.cites)


def _cites_a(source: str, line: Line, trail: Trail) -> bool:
    return any(trail[number].rule == source for number in line.cites)


def _twice_running(line: Line, trail: Trail) -> bool:
    return trail[line.number - 1].rule == line.rule


def _idle_box(line: Line, trail: Trail) -> bool:
    return any(first != last and not trail.citations[first] for first, last in line.ranges)


def _used_before(line: Line, trail: Trail) -> bool:
    return trail.uses[line.rule] > 0


def _cited_again(source: str, line: Line, trail: Trail) -> bool:
    return any(
        trail[number].rule == source and trail.citations[number] + line.cites.count(number) > 1
        for number in line.cites
    )

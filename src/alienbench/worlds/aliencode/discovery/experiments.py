"""Writing calls on known operands as one probe, for the fixed arm and the scientist."""

from collections.abc import Sequence
from typing import NamedTuple

from alienbench.worlds.aliencode.language import syntax as ast
from alienbench.worlds.aliencode.language.slots import LITERALS, OPERATIONS, Place
from alienbench.worlds.aliencode.rules.operands import ITSELF, Arguments
from alienbench.worlds.aliencode.rules.spelling import RuleOf, calling, emit, helpers_for, spelt

# The slots that can be tested only inside a function, or only outside one.
IN_FUNCTION = {"integer": False, "function_integer": True, "DELIVER": False}
_MAIN = ast.Name("main")


class Experiment(NamedTuple):
    slot: str
    place: Place
    arguments: Arguments

    @property
    def operations(self) -> int:
        """The number of operations that it executes, not counting the printing of its result."""
        lists = sum(isinstance(argument, list) for argument in self.arguments)
        return lists + (self.slot in OPERATIONS)


class Written(NamedTuple):
    statements: list[ast.Statement]
    shown: list[ast.Expression]


def written(experiment: Experiment, tag: str, rule_of: RuleOf) -> Written:
    """Write one experiment, with names that end in `tag`. Each call gets a line of its own."""
    slot, place, arguments = experiment
    operands = [ast.Literal(a) if slot in LITERALS else spelt(a, place, rule_of) for a in arguments]
    if slot == "SWEEP":
        statements, values = _sweeping(operands[0], tag)
    else:
        statements, values = calling(slot, operands, tag)
    shown: list[ast.Expression] = []
    for value in values:
        if isinstance(value, ast.Operation | ast.Call) or (slot in LITERALS and place.in_loop):
            statements.append(ast.Assign([name := ast.Name(f"r{tag}")], [value]))
            value = name
        shown.append(value)
    if place.in_loop:  # a function is true in every world
        statements = [ast.While(ast.Name(ITSELF.name), [*statements, ast.Word("CEASE")])]
    return Written(statements, shown)


def _sweeping(sequence: ast.Expression, tag: str) -> Written:
    """Write loops that keep the first two items and the last, using no operation."""
    s, first, second, last, seen = (ast.Name(n + tag) for n in ("s", "a", "b", "z", "seen"))
    cease = ast.Word("CEASE")
    once_more: ast.Block = [ast.Upon([ast.Branch(seen, [cease])]), ast.Assign([seen], [s])]
    statements: list[ast.Statement] = [
        ast.Assign([s], [sequence]),
        ast.Sweep([first], s, [cease]),
        ast.Assign([seen], [ast.Literal("")]),  # it is false in every world
        ast.Sweep([second], s, once_more),
        ast.Sweep([last], s, [ast.Word("IDLE")]),
    ]
    return Written(statements, [first, second, last])


def probe_of(groups: Sequence[Sequence[Written]], in_function: bool) -> ast.Block:
    """Join experiments. One EMIT prints what a group shows, before the next group can fail."""
    body: list[ast.Statement] = []
    for group in groups:
        body += [statement for each in group for statement in each.statements]
        if shown := [value for each in group for value in each.shown]:
            body.append(emit(*shown))
    names = {node.name for node in ast.walk(body) if isinstance(node, ast.Name)}
    helpers = helpers_for("DELIVER") if ITSELF.name in names else []
    main = [ast.Craft(_MAIN.name, [], body), ast.Call(_MAIN, [])] if in_function else body
    return [*helpers, *main]

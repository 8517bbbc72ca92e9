"""Compiling a checked syntax tree to Python code that is the same for every world.

None of the program's text is in that code: names become v0, v1, ..., literals c0, c1, ..., and each
slot at each place o0, o1, .... The interpreter fills these globals for a world, so one compiled
program can be run in many worlds. Python supplies scopes and closures.

Each turn of a loop, and each call of a function, pays at once for what is written in its body. A
comment `#7` in the code says that what follows comes from line 7 of the program.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType
from typing import Any

from alienbench.worlds.aliencode.language import syntax as ast
from alienbench.worlds.aliencode.language.lexicon import USUAL, Lexicon
from alienbench.worlds.aliencode.language.limits import MAX_CALL_DEPTH
from alienbench.worlds.aliencode.language.machine import callee, swept, unpacked
from alienbench.worlds.aliencode.language.parser import parse
from alienbench.worlds.aliencode.language.slots import LAZY, TOP, Place, literal_slot

FILENAME = "<aliencode>"
_RUNTIME = {"__builtins__": {}, "callee": callee, "swept": swept, "unpacked": unpacked}
_WORDS = {"CEASE": "break", "BYPASS": "continue", "IDLE": "pass"}

# Costs in quarters of a step, roughly as the time that each takes.
_LEAF, _STATEMENT, _OPERATION, _CALL, _DEFINITION = 1, 1, 6, 8, 24


@dataclass(frozen=True)
class Program:
    tree: ast.Block
    python: str
    code: CodeType
    names: Sequence[str]
    # Both by their names in the code.
    literals: Mapping[str, tuple[str, Place, ast.Scalar]]  # (slot, place, value as written)
    uses: Mapping[str, tuple[str, Place]]  # the slots of its operations and statements
    runtime: Mapping[str, Any]  # what the code calls, beyond a world's operations

    @property
    def slots(self) -> set[str]:
        """Every slot on which its result may depend."""
        slots = {slot for slot, _, _ in self.literals.values()}
        slots |= {slot for slot, _ in self.uses.values()}
        return slots | {"integer"} if "function_integer" in slots else slots

    def line_of(self, python_line: int) -> int | None:
        before = reversed(self.python.split("\n")[:python_line])
        return next((int(line[1:]) for line in before if line.startswith("#")), None)


def compile_program(source: str | ast.Block, lexicon: Lexicon = USUAL) -> Program:
    return Writer().program(parse(source, lexicon) if isinstance(source, str) else source, {})


@lru_cache(maxsize=64)
def _code_of(python: str) -> CodeType:
    """Programs that differ only in their literals, as a gap's fillings do, have the same code."""
    return compile(python, FILENAME, "exec", dont_inherit=True)


class Writer:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.names: dict[str, int] = {}
        self.literals: dict[tuple[str, Place, ast.Scalar, str], int] = {}
        self.uses: dict[tuple[str, Place], int] = {}
        self.place = TOP
        self.line = 0
        self.cost = 0  # of all that is written so far
        self.cost_in_loops = 0  # the part of it that loops pay for themselves

    def program(self, tree: ast.Block, runtime: Mapping[str, Any]) -> Program:
        self.block(tree, "")
        python = "\n".join(self.lines)
        code = _code_of(python)
        literals = {f"c{n}": literal[:3] for literal, n in self.literals.items()}
        names, uses = list(self.names), {f"o{n}": use for use, n in self.uses.items()}
        return Program(tree, python, code, names, literals, uses, {**_RUNTIME, **runtime})

    def write(self, indent: str, code: str) -> None:
        self.lines.append(indent + code)

    def at(self, line: int) -> None:
        self.line = line
        self.lines.append(f"#{line}")

    def block(self, statements: ast.Block, indent: str) -> None:
        for statement in statements:
            self.at(statement.line)
            self.cost += _STATEMENT
            self.statement(statement, indent)

    def statement(self, node: ast.Statement, indent: str) -> None:
        match node:
            case ast.Assign([target], [value]):
                self.write(indent, f"{self.bound([target])} = {self.expression(value)}")
            case ast.Assign(targets, values):
                self.cost += _CALL
                given = self.listed(values) if len(values) == 1 else f"({self.listed(values)})"
                arranged = self.arranged(given, len(targets))
                self.write(indent, f"{self.bound(targets)}, = {arranged}")
            case ast.Upon(branches):
                self.upon(branches, indent)
            case ast.Sweep() | ast.While():
                self.loop(node, indent)
            case ast.Craft():
                self.craft(node, indent)
            case ast.Deliver(value):
                self.write(indent, f"return {self.expression(value) if value else None}")
            case ast.Word(word):
                self.write(indent, _WORDS[word])
            case _:
                self.write(indent, self.expression(node))

    def upon(self, branches: Sequence[ast.Branch], indent: str) -> None:
        # Python's compiler recurses once for each elif, but not for each case.
        long_chain = len(branches) > 4
        if long_chain:
            self.write(indent, "match 0:")
            indent += " "
        for position, branch in enumerate(branches):
            self.at(branch.line)
            word = "case _ if" if long_chain else "elif" if position else "if"
            test = self.expression(branch.condition) if branch.condition else "True"
            self.write(indent, f"{word} {test}:")
            self.block(branch.body, indent + " ")

    def loop(self, node: ast.Sweep | ast.While, indent: str) -> None:
        inner = indent + " "
        sequence = self.swept(node.sequence) if isinstance(node, ast.Sweep) else ""
        self.cost += _OPERATION
        before = self.cost - self.cost_in_loops
        if isinstance(node, ast.While):
            # The test comes after the payment, so that a test that fails at once is paid for too.
            self.write(indent, "while True:")
            payment = self.reserve_line()
            self.write(inner, f"if not {self.expression(node.condition)}: break")
        elif len(node.targets) == 1:
            self.write(indent, f"for {self.bound(node.targets)} in {sequence}:")
            payment = self.reserve_line()
        else:
            self.cost += _OPERATION
            self.write(indent, f"for t in {sequence}:")
            payment = self.reserve_line()
            self.write(inner, f"{self.bound(node.targets)} = {self.spread('t', len(node.targets))}")
        outside, self.place = self.place, Place(self.place.in_function, in_loop=True)
        self.block(node.body, inner)
        self.place = outside
        own_cost = self.cost - self.cost_in_loops - before
        self.cost_in_loops += own_cost
        steps = 1 + own_cost // 4
        self.lines[payment] = f"{inner}m.left -= {steps}\n{inner}if m.left < 0: m.stop()"

    def craft(self, node: ast.Craft, indent: str) -> None:
        inner = indent + " "
        self.cost += _DEFINITION
        before, in_loops, outside = self.cost, self.cost_in_loops, self.place
        self.place = Place(in_function=True)
        name = self.variable(node.name)
        self.write(indent, f"@function({self.names[node.name]}, {len(node.parameters)})")
        self.write(indent, f"def {name}({self.bound(node.parameters)}):")
        payment = self.reserve_line()
        self.write(inner, f"if m.left < 0 or m.depth > {MAX_CALL_DEPTH}: m.stop()")
        self.write(inner, "try:")
        self.block(node.body, inner + " ")
        self.write(inner, "finally: m.depth -= 1")
        # Loops are counted here as well: their variables make the frame larger.
        self.lines[payment] = f"{inner}m.left -= {1 + (self.cost - before) // 4}; m.depth += 1"
        self.cost_in_loops, self.place = in_loops, outside

    def use(self, slot: str) -> str:
        return f"o{self.uses.setdefault((slot, self.place), len(self.uses))}"

    def swept(self, sequence: ast.Expression) -> str:
        # A stored rule may give anything, so its result is checked as its operand is.
        return f"swept({self.use('SWEEP')}(m, swept({self.expression(sequence)})))"

    def delivered(self, call: str) -> str:
        return f"{self.use('DELIVER')}(m, {call})"

    def spread(self, value: str, count: int) -> str:
        return f"unpacked({value}, {count})"

    def arranged(self, values: str, count: int) -> str:
        return f"unpacked({self.use('assignment')}(m, *unpacked({values}, {count})), {count})"

    def reserve_line(self) -> int:
        self.lines.append("")
        return len(self.lines) - 1

    def listed(self, nodes: Sequence[ast.Expression]) -> str:
        return ", ".join([self.expression(node) for node in nodes])

    def bound(self, names: Sequence[ast.Name]) -> str:
        self.cost += _LEAF * len(names)
        return ", ".join([self.variable(name.name) for name in names])

    def variable(self, name: str) -> str:
        return f"v{self.names.setdefault(name, len(self.names))}"

    def expression(self, node: ast.Expression) -> str:
        if isinstance(node, ast.Literal):
            self.cost += _LEAF
            return self.literal(node)
        if node.line != self.line:
            self.line = node.line
            return f"(\n#{node.line}\n{self.expression(node)})"
        if isinstance(node, ast.Name):
            self.cost += _LEAF
            return self.variable(node.name)
        if isinstance(node, ast.Call):
            self.cost += _CALL
            function = self.expression(node.function)
            call = f"callee({function}, {len(node.arguments)})({self.listed(node.arguments)})"
            return call if self.place.in_function else self.delivered(call)
        self.cost += _OPERATION
        return self.operation(node, [self.expression(argument) for argument in node.arguments])

    def literal(self, node: ast.Literal) -> str:
        # The repr keeps 0.0 apart from -0.0.
        slot = literal_slot(node.value, self.place.in_function)
        key = (slot, self.place, node.value, repr(node.value))
        return f"c{self.literals.setdefault(key, len(self.literals))}"

    def operation(self, node: ast.Operation, arguments: Sequence[str]) -> str:
        name = self.use(node.name)
        if node.name in LAZY:
            first, second = arguments
            settled = f"(not not t) is {name}_settled_by"
            return f"{name}(m, t := {first}, None if {settled} else {second})"
        return f"{name}(m, {', '.join(arguments)})"

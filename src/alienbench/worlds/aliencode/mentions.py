"""Which altered slots a solution will mention once it is lowered, without lowering it.

Each kind of literal and each operation is lowered once for a dialect, in a function of one line.
"""

from functools import cache

from alienbench.worlds.aliencode.dialect import Dialect
from alienbench.worlds.aliencode.fitness import slots_in
from alienbench.worlds.aliencode.language import syntax as ast
from alienbench.worlds.aliencode.language.parser import parse
from alienbench.worlds.aliencode.lowering import Lowering

_LITERALS = {int: "0", float: "0.0", str: '""', bool: "NO"}


class Mentions:
    def __init__(self, dialect: Dialect, lower: Lowering) -> None:
        self._altered = {alteration.slot for alteration in dialect}
        self._lower = lower
        self._of_line: dict[str, set[str]] = {}

    def __call__(self, solution: str) -> set[str]:
        slots = set()
        for line in _features(solution):
            if line not in self._of_line:
                self._of_line[line] = slots_in(self._lower(parse(f"CRAFT f(): {line}")))
            slots |= self._of_line[line] & self._altered
        # A solution's literals are all inside functions, where the inner rule wins.
        return slots - {"integer"} if "function_integer" in slots else slots


@cache
def _features(solution: str) -> frozenset[str]:
    lines = set()
    for node in ast.walk(parse(solution)):
        if isinstance(node, ast.Operation):
            lines.add(f"{node.name}({', '.join('x' for _ in node.arguments)})")
        elif isinstance(node, ast.Literal):
            lines.add(f"DELIVER {_LITERALS[type(node.value)]}")
        elif isinstance(node, ast.Assign) and len(node.targets) > 1:
            lines.add("SET a, b AS x")
    return frozenset(lines)

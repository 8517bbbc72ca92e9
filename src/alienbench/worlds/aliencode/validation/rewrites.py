"""Changes to the manual's solution that are the same in every world, and may be lucky in one."""

from collections.abc import Callable, Mapping
from typing import Any

from alienbench.worlds.aliencode.language import syntax as ast
from alienbench.worlds.aliencode.language.parser import parse

Rewrite = Callable[[ast.Block, str], ast.Block]  # from a program and the name of its function

_SYNONYMS = {
    "SHATTER": "DELIVER WEAVE(a, WEAVE(0, b))",
    "WEAVE": "DELIVER SHATTER(a, PARE(-1, b))",
    "OVER": "DELIVER UNDER(b, a)",
    "UNDER": "DELIVER OVER(b, a)",
    "RESIDUE": "DELIVER WEAVE(a, PARE(HALVE(a, b), b))",
}


def _without_an_offset(slot: str, one: str) -> str:
    return f"DELIVER WEAVE({slot}(a, b), {slot}(WEAVE(a, a), {one}))"


def _tested(slot: str, on_a_tie: str, low: str, high: str) -> str:
    """Return a body that detects a swapped or negated comparison, and corrects for it."""
    return f"""UPON {slot}({low}, {high}):
        SET c AS a
        SET a AS b
        SET b AS c
    UPON {on_a_tie}({slot}(a, a)):
        DELIVER {slot}(b, a)
    DELIVER NEGATE({slot}(a, b))"""


_CALIBRATING = {
    "SHATTER": _without_an_offset("SHATTER", "WEAVE(a, a)"),
    **{slot: _without_an_offset(slot, "b") for slot in ("PARE", "HALVE", "RESIDUE")},
    "UNDER": _tested("UNDER", "NEGATE", '"a"', '"b"'),
    "OVER": _tested("OVER", "NEGATE", '"b"', '"a"'),
    "BENEATH": _tested("BENEATH", "", '"a"', '"b"'),
    "ATOP": _tested("ATOP", "", '"b"', '"a"'),
    "AKIN": "UPON AKIN(a, a):\n        DELIVER BOND(AKIN(a, b), AKIN(b, a))\n"
    "    DELIVER NEGATE(RIFT(AKIN(a, b), AKIN(b, a)))",
}
_LONGEST_COUNT = 1000


def with_synonyms(program: ast.Block, function: str) -> ast.Block:
    """Write five operations in terms of others."""
    return _through_helpers(program, _SYNONYMS)


def self_calibrating(program: ast.Block, function: str) -> ast.Block:
    """Write integers as lengths of strings, cancel offsets, and test comparisons at run time."""

    def length(text: str) -> ast.Operation:
        return ast.Operation("GAUGE", [ast.Literal(text)])

    def counted(node: Any) -> Any:
        match node:
            case ast.Literal(int(n)) if type(n) is int and abs(n) <= _LONGEST_COUNT:
                return ast.Operation(
                    "WEAVE", [length("a" * (2 + n * (n > 0))), length("a" * (2 - n * (n < 0)))]
                )
        return node

    return _through_helpers(ast.rewritten(program, counted), _CALIBRATING)


def negated(program: ast.Block, function: str) -> ast.Block:
    """Deliver the opposite truth value."""
    (main,) = (node for node in program if isinstance(node, ast.Craft) and node.name == function)
    names = ", ".join(parameter.name for parameter in main.parameters)
    body = f"    UPON trusted({names}):\n        DELIVER NO\n    DELIVER YES"
    opposite = f"CRAFT {function}({names}):\n{body}"
    trusted = ast.Craft("trusted", main.parameters, main.body)
    return [*(trusted if node is main else node for node in program), *parse(opposite)]


def _through_helpers(program: ast.Block, bodies: Mapping[str, str]) -> ast.Block:
    helpers: dict[str, ast.Block] = {}

    def called(node: Any) -> Any:
        if not (isinstance(node, ast.Operation) and node.name in bodies):
            return node
        name = f"_{list(bodies).index(node.name)}"
        helpers[name] = parse(f"CRAFT {name}(a, b):\n    {bodies[node.name]}")
        return ast.Call(ast.Name(name), node.arguments)

    body = ast.rewritten(program, called)
    return [*(statement for helper in helpers.values() for statement in helper), *body]

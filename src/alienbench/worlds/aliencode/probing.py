"""The tool `run_aliencode`, and the caps on one call of it."""

from alienbench.core.world import Observation, Tool
from alienbench.worlds.aliencode.dialect import Dialect
from alienbench.worlds.aliencode.language import syntax as ast
from alienbench.worlds.aliencode.language.compiler import compile_program
from alienbench.worlds.aliencode.language.errors import ProgramError
from alienbench.worlds.aliencode.language.interpreter import result_of, run
from alienbench.worlds.aliencode.language.lexer import physical_lines
from alienbench.worlds.aliencode.language.lexicon import Lexicon
from alienbench.worlds.aliencode.language.parser import parse

MAX_UNITS = 5
UNITS_IN_LOOP = 3
MAX_LINES = 40
MAX_OUTPUT_LINES = 15
MAX_OUTPUT_CHARACTERS = 600


def tool(lexicon: Lexicon) -> Tool:
    return Tool(
        "run_aliencode",
        "code",
        "Run an AlienCode program and see what it prints. Nothing is kept from one call to the "
        f"next. A program may have {MAX_LINES} lines that are not blank, and cost {MAX_UNITS} "
        f"units: each argument of {_an_emit(lexicon)} in its source costs 1, or {UNITS_IN_LOOP} "
        "inside a loop. A program over either cap is not run, and the call is spent. Output is cut "
        f"at {MAX_OUTPUT_LINES} lines and {MAX_OUTPUT_CHARACTERS} characters.",
    )


def probe(source: str, dialect: Dialect) -> Observation:
    try:
        tree = parse(source, dialect.lexicon)
    except ProgramError as error:
        return Observation(str(error), ran=False, units=0)
    if excess := over_cap(source, tree, dialect.lexicon):
        return Observation(f"Not run: {excess}.", ran=False, units=0)
    result = run(compile_program(tree), dialect)
    return Observation(result_of(cut_output(result.output), result.error).text, True, units(tree))


def over_cap(source: str, tree: ast.Block, lexicon: Lexicon) -> str | None:
    lines = sum(1 for line in physical_lines(source) if line.strip())
    if lines > MAX_LINES:
        return f"the program has {lines} lines, and a call may have {MAX_LINES}"
    if (cost := units(tree)) > MAX_UNITS:
        return (
            f"the program costs {cost} units, and a call may cost {MAX_UNITS} "
            f"({_an_emit(lexicon)} argument costs 1, or {UNITS_IN_LOOP} inside a loop)"
        )
    return None


def units(tree: ast.Block) -> int:
    total = 0
    pending: list[tuple[ast.Node, int]] = [(node, 1) for node in tree]
    while pending:
        node, price = pending.pop()
        if isinstance(node, ast.Operation) and node.name == "EMIT":
            total += price * len(node.arguments)
        once = node.sequence if isinstance(node, ast.Sweep) else None
        inner_price = UNITS_IN_LOOP if isinstance(node, ast.Sweep | ast.While) else price
        pending += [
            (child, price if child is once else inner_price) for child in ast.children(node)
        ]
    return total


def cut_output(output: str) -> str:
    shown = "\n".join(output[:MAX_OUTPUT_CHARACTERS].split("\n")[:MAX_OUTPUT_LINES])
    if shown == output:
        return output
    return (
        f"{shown}\n[output cut at {MAX_OUTPUT_LINES} lines or {MAX_OUTPUT_CHARACTERS} characters]"
    )


def _an_emit(lexicon: Lexicon) -> str:
    name = lexicon.name("EMIT")
    return f"an {name}" if name[0] in "AEIOU" else f"a {name}"

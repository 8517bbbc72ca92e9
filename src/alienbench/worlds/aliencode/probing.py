"""The tool `run_aliencode`, and the limits on one call of it."""

from alienbench.core.world import Observation, Tool
from alienbench.worlds.aliencode.language import syntax as ast
from alienbench.worlds.aliencode.language.compiler import Program, compile_program
from alienbench.worlds.aliencode.language.errors import ProgramError
from alienbench.worlds.aliencode.language.interpreter import Run, attempt
from alienbench.worlds.aliencode.language.lexer import physical_lines
from alienbench.worlds.aliencode.language.lexicon import Lexicon
from alienbench.worlds.aliencode.language.limits import MAX_STEPS
from alienbench.worlds.aliencode.language.parser import parse
from alienbench.worlds.aliencode.language.semantics import Semantics
from alienbench.worlds.aliencode.limits import Limits, PrintPrice


class NotRunError(Exception):
    """The probe cannot be read, or is over a cap. The message is what the agent is shown."""


def tool(limits: Limits, lexicon: Lexicon) -> Tool:
    opening = "Run an AlienCode program and see what it prints."
    return Tool("run_aliencode", "code", f"{opening} {in_words(limits, lexicon)}")


def in_words(limits: Limits, lexicon: Lexicon) -> str:
    text = (
        "Nothing is kept from one call to the next. "
        f"A program may have {limits.lines} lines that are not blank"
    )
    if price := limits.printing:
        text += (
            f", and cost {price.units} units: each argument of {_an_emit(lexicon)} in its source "
            f"costs 1, or {price.in_a_loop} inside a loop. A program over either cap"
        )
    else:
        text += "; a longer one"
    text += " is not run, and the call is spent. "
    if limits.operations:
        text += (
            f"It may execute {limits.operations} operations, those that print included: at the "
            "next it stops, and shows what it has printed. Literals, statements and calls of your "
            "own functions are free. "
        )
    return f"{text}Output is cut at {_output_cap(limits, 'and')}."


def probe(source: str, semantics: Semantics, limits: Limits) -> Observation:
    try:
        program = compile_program(admitted(source, semantics.lexicon, limits))
    except NotRunError as error:
        return Observation(str(error), ran=False, units=0)
    run = metered_run(program, semantics, limits, MAX_STEPS)
    units = _printed(program.tree, limits.printing) if limits.printing else run.operations
    return Observation(run.result.text, ran=True, units=units)


def admitted(source: str, lexicon: Lexicon, limits: Limits) -> ast.Block:
    """Parse a probe. Raise NotRunError if it cannot be read or is over a cap."""
    try:
        tree = parse(source, lexicon)
    except ProgramError as error:
        raise NotRunError(str(error)) from None
    lines = sum(1 for line in physical_lines(source) if line.strip())
    if lines > limits.lines:
        raise NotRunError(
            f"Not run: the program has {lines} lines, and a call may have {limits.lines}."
        )
    if (price := limits.printing) and (cost := _printed(tree, price)) > price.units:
        raise NotRunError(
            f"Not run: the program costs {cost} units, and a call may cost {price.units} "
            f"({_an_emit(lexicon)} argument costs 1, or {price.in_a_loop} inside a loop)."
        )
    return tree


def metered_run(program: Program, semantics: Semantics, limits: Limits, steps: int) -> Run:
    """Run a probe, and cut its output as an agent sees it."""
    run = attempt(program, semantics, steps, operations=limits.operations)
    shown = "\n".join(run.output[: limits.output_characters].split("\n")[: limits.output_lines])
    if shown != run.output:
        run = run._replace(output=f"{shown}\n[output cut at {_output_cap(limits, 'or')}]")
    return run


def _printed(tree: ast.Block, price: PrintPrice) -> int:
    total = 0
    pending: list[tuple[ast.Node, int]] = [(node, 1) for node in tree]
    while pending:
        node, each = pending.pop()
        if isinstance(node, ast.Operation) and node.name == "EMIT":
            total += each * len(node.arguments)
        once = node.sequence if isinstance(node, ast.Sweep) else None
        inner = price.in_a_loop if isinstance(node, ast.Sweep | ast.While) else each
        pending += [(child, each if child is once else inner) for child in ast.children(node)]
    return total


def _output_cap(limits: Limits, conjunction: str) -> str:
    return f"{limits.output_lines} lines {conjunction} {limits.output_characters} characters"


def _an_emit(lexicon: Lexicon) -> str:
    name = lexicon.name("EMIT")
    return f"an {name}" if name[0] in "AEIOU" else f"a {name}"

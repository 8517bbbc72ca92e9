"""Solving a task for a dialect that is known, or believed. References and the scientist use it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from alienbench.worlds.aliencode.language.compiler import compile_program
from alienbench.worlds.aliencode.language.interpreter import attempt
from alienbench.worlds.aliencode.language.parser import parse
from alienbench.worlds.aliencode.language.printer import source_of
from alienbench.worlds.aliencode.rules.dialect import Dialect
from alienbench.worlds.aliencode.rules.lowering import Lowering
from alienbench.worlds.aliencode.tasks.bank.template import FunctionTemplate, Parameters
from alienbench.worlds.aliencode.tasks.prompts import HOLE

STEPS_OF_A_PROGRAM = 3000
_PLACEHOLDER = 987_654_321
_FURTHEST_FILLING = 500


def lowered_solution(template: FunctionTemplate, values: Parameters, lower: Lowering) -> str:
    tree = parse(template.solution_for(values))
    lowered = lower(tree, template.name, template.result, template.sequences)
    return source_of(lowered, lower.dialect.lexicon)


def fillings(program: str, output: str, dialect: Dialect, tried: Iterable[int]) -> Iterator[int]:
    """Yield those of the `tried` literals that make a program with a gap print `output`."""
    compiled = compile_program(program.replace(HOLE, str(_PLACEHOLDER)), dialect.lexicon)
    for literal in tried:
        literals = [(s, p, literal if v == _PLACEHOLDER else v) for s, p, v in compiled.literals]
        run = attempt(replace(compiled, literals=literals), dialect, STEPS_OF_A_PROGRAM)
        if not run.error and run.output == output:
            yield literal


def from_zero(furthest: int) -> Iterator[int]:
    """Yield 0, 1, -1, 2, -2, ... as far as `furthest`."""
    yield 0
    for size in range(1, furthest + 1):
        yield from (size, -size)


def filling_for(program: str, output: str, dialect: Dialect) -> int:
    """Return the smallest literal that fills a gap, or 0 if there is none near."""
    return next(fillings(program, output, dialect, from_zero(_FURTHEST_FILLING)), 0)

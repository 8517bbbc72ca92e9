"""Solving a task in a known or believed dialect, for reference answers and for the scientist."""

from collections.abc import Iterable, Iterator

from alienbench.worlds.aliencode.language.compiler import compile_program
from alienbench.worlds.aliencode.language.interpreter import attempt
from alienbench.worlds.aliencode.language.parser import parse
from alienbench.worlds.aliencode.language.preloading import Preloaded
from alienbench.worlds.aliencode.language.printer import source_of
from alienbench.worlds.aliencode.rules.dialect import Dialect
from alienbench.worlds.aliencode.rules.lowering import Lowering
from alienbench.worlds.aliencode.tasks.bank.template import FunctionTemplate, Parameters
from alienbench.worlds.aliencode.tasks.prompts import HOLE

STEPS_OF_A_PROGRAM = 3000
_PLACEHOLDER = 987_654_321
_TRIED = sorted(range(-400, 401), key=abs)


def lowered_solution(template: FunctionTemplate, values: Parameters, lower: Lowering) -> str:
    tree = parse(template.solution_for(values))
    lowered = lower(tree, template.name, template.result, template.sequences)
    return source_of(lowered, lower.dialect.lexicon)


def outputs_with(program: str, dialect: Dialect, literals: Iterable[int]) -> Iterator[str]:
    """Yield what a program with a gap shows with each of some literals."""
    compiled = compile_program(program.replace(HOLE, str(_PLACEHOLDER)), dialect.lexicon)
    loaded = Preloaded(compiled, dialect, None)
    for literal in literals:
        filled = loaded.rewritten(_PLACEHOLDER, literal)
        yield attempt(filled, dialect, STEPS_OF_A_PROGRAM).text


def filling_for(program: str, output: str, dialect: Dialect) -> int:
    """Return the literal nearest to 0 that fills a gap, or 0 if none up to 400 does."""
    shown = zip(_TRIED, outputs_with(program, dialect, _TRIED), strict=True)
    return next((literal for literal, text in shown if text == output), 0)

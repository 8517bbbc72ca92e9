"""Cutting a probe into segments, each with the part of the result that it alone explains.

A whole probe mixes too many rules to try all their combinations, but one of its EMITs rarely does.
An EMIT of one argument, outside any block, prints exactly one line. So the probe is cut after each
of these, until something else prints: from there on it is one piece. A segment is the shortest run
of pieces that sets every name that it reads.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from alienbench.worlds.aliencode.dialect import Dialect
from alienbench.worlds.aliencode.discovery.hypotheses import slots_behind
from alienbench.worlds.aliencode.discovery.sightings import Sighting, program_of, run_within
from alienbench.worlds.aliencode.language import syntax as ast
from alienbench.worlds.aliencode.language.compiler import Program, compile_program
from alienbench.worlds.aliencode.language.interpreter import NO_OUTPUT
from alienbench.worlds.aliencode.language.lexicon import USUAL, Lexicon

# The line before the notice of a cut may itself be cut short.
_AFTER_WHOLE_LINES = re.compile(r"^(.*\n\[output cut at |Error.*: the program used up its )", re.M)


@dataclass(frozen=True)
class Segment:
    program: Program
    shown: Sighting

    @cached_property
    def slots(self) -> list[str]:
        return slots_behind(self.program)

    def fits(self, dialect: Dialect, steps: int) -> bool:
        """It does unless it is sure not to."""
        seen = run_within(self.program, dialect, steps).shown(cut=False)
        return not _sighting(seen.text, seen.is_whole).contradicts(self.shown)


def segments_of(probe: str, result: str, lexicon: Lexicon = USUAL) -> Iterator[Segment]:
    if (program := program_of(probe, lexicon)) is None:
        return
    ending = _AFTER_WHOLE_LINES.search(result)
    lines = result[: ending.start()].split("\n")[:-1] if ending else result.split("\n")
    # An empty first line is not shown before an error, so a lone error may be the second piece's.
    is_lone_error = result.startswith("Error") and len(lines) == 1
    pieces = [program.tree] if is_lone_error else _pieces(program.tree)
    for last in range(min(len(pieces), len(lines))):
        runs = ((first, _joined(pieces[first : last + 1])) for first in range(last, -1, -1))
        first, block = next(run for run in runs if run[0] == 0 or _sets_what_it_reads(run[1]))
        is_the_rest = last == len(pieces) - 1
        text = "\n".join(lines[first : None if is_the_rest else last + 1])
        yield Segment(compile_program(block), _sighting(text, not (ending and is_the_rest)))


def _sighting(text: str, is_whole: bool) -> Sighting:
    """How empty lines are shown depends on what is printed around them, so they are left out."""
    lines = [line for line in text.split("\n") if line and line != NO_OUTPUT]
    return Sighting("\n".join(lines), is_whole)


def _joined(pieces: list[ast.Block]) -> ast.Block:
    return [statement for piece in pieces for statement in piece]


def _pieces(tree: ast.Block) -> list[ast.Block]:
    """Each but the last prints one line, if it does not fail."""
    if any(isinstance(node, ast.Literal) and "\n" in str(node.value) for node in ast.walk(tree)):
        return [tree]
    pieces: list[ast.Block] = []
    start = 0
    for end, statement in enumerate(tree, 1):
        operations = (node for node in ast.walk([statement]) if isinstance(node, ast.Operation))
        emits = [operation for operation in operations if operation.name == "EMIT"]
        if not emits:
            continue
        if len(emits) > 1 or emits[0] is not statement or len(emits[0].arguments) != 1:
            break
        pieces.append(tree[start:end])
        start = end
    return [*pieces, tree[start:]] if tree[start:] else pieces


def _sets_what_it_reads(block: ast.Block) -> bool:
    are_set: set[str] = set()
    for statement in block:
        if not _read_by(statement) <= are_set:
            return False
        if isinstance(statement, ast.Assign | ast.Craft):  # other statements may set nothing
            are_set |= _set_by(statement)
    return True


def _read_by(node: ast.Node) -> set[str]:
    """The names that it may read from the scope around it."""
    match node:
        case ast.Name(name):
            return {name}
        case ast.Assign(_, values):
            return _read_by_all(values)
        case ast.Sweep(targets, sequence, body):
            return _read_by(sequence) | (_read_by_all(body) - _names(targets))
        case ast.Craft(name, parameters, body):
            own = {name}.union(_names(parameters), *map(_set_by, body))
            return _read_by_all(body) - own
    return _read_by_all(ast.children(node))


def _read_by_all(nodes: Sequence[ast.Node]) -> set[str]:
    return {name for node in nodes for name in _read_by(node)}


def _set_by(node: ast.Node) -> set[str]:
    """The names that it may set in the scope around it."""
    if isinstance(node, ast.Craft):
        return {node.name}
    own = _names(node.targets) if isinstance(node, ast.Assign | ast.Sweep) else set()
    return own.union(*map(_set_by, ast.children(node)))


def _names(names: Sequence[ast.Name]) -> set[str]:
    return {name.name for name in names}

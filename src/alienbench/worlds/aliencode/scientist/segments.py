"""Cutting a probe into segments, each with the part of the result that it alone explains.

A whole probe mixes too many rules, but one printed value rarely does. A segment is one statement
that printed a line or failed, with the earlier statements that it depends on. Once the rule of EMIT
is known, a line of several values is cut into one segment for each.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from alienbench.worlds.aliencode.language import syntax as ast
from alienbench.worlds.aliencode.language.compiler import Program, compile_program
from alienbench.worlds.aliencode.language.errors import ProgramError
from alienbench.worlds.aliencode.language.interpreter import NO_OUTPUT
from alienbench.worlds.aliencode.language.lexicon import Lexicon
from alienbench.worlds.aliencode.language.machine import Machine
from alienbench.worlds.aliencode.language.parser import parse
from alienbench.worlds.aliencode.language.semantics import Semantics
from alienbench.worlds.aliencode.language.slots import MUTATING, Place

_ERROR = re.compile(r"Error on line (\d{1,9}): (?!the program used up)")
_STOP = re.compile(r"Error\b|Not run: ")
_CUT = "[output cut at "


@dataclass(frozen=True, eq=False)
class Segment:
    helpers: ast.Block | None  # with these, the statements are the body of a function
    before: ast.Block
    statement: ast.Statement
    text: str

    @cached_property
    def program(self) -> Program:
        body = [*_needed(self.before, self.statement), self.statement]
        if self.helpers is None:
            return compile_program(body)
        return compile_program(
            [*self.helpers, ast.Craft("_", [], body), ast.Call(ast.Name("_"), [])]
        )

    @property
    def values(self) -> Sequence[ast.Expression]:
        """The expressions that it prints, if it is an EMIT that did not fail."""
        is_emit = isinstance(self.statement, ast.Operation) and self.statement.name == "EMIT"
        return ast.children(self.statement) if is_emit and not _ERROR.match(self.text) else ()  # type: ignore[return-value]

    def by_value(self, semantics: Semantics) -> list["Segment"]:
        """Cut a line of several values, in the order and at the separator that EMIT gives them."""
        machine, marks = Machine(), [f"<{n}>" for n in range(len(self.values))]
        semantics.behaviour("EMIT", Place(self.helpers is not None))(machine, *marks)
        order = [int(n) for n in re.findall(r"<(\d+)>", machine.lines[0])]
        texts = _outside_brackets(self.text, re.split(r"<\d+>", machine.lines[0])[1])
        if len(texts) != len(order):
            return []
        return [
            replace(self, statement=ast.Operation("EMIT", [self.values[n]]), text=text)
            for n, text in zip(order, texts, strict=True)
        ]


def failing_line(result: str) -> int | None:
    """Return the line at which an operation or a statement failed, if one did."""
    error = _ERROR.match(result.rpartition("\n")[2])
    return int(error[1]) if error else None


def segments_of(probe: str, result: str, lexicon: Lexicon) -> Iterator[Segment]:
    try:
        helpers, block = _main_of(parse(probe, lexicon))
    except ProgramError:
        return
    lines = [] if result == NO_OUTPUT else result.split("\n")
    ending = lines.pop() if lines and _STOP.match(lines[-1]) else ""
    if lines and lines[-1].startswith(_CUT):
        del lines[-2:]  # the line before the notice may itself be cut short
    failed = failing_line(ending)
    silent: list[ast.Statement] = []
    for position, statement in enumerate(block, 1):
        is_last = position == len(block)
        if failed and (is_last or block[position].line > failed):
            yield Segment(helpers, silent, statement, ending)
            return
        emits = [
            n for n in ast.walk([statement]) if isinstance(n, ast.Operation) and n.name == "EMIT"
        ]
        if not emits:
            silent.append(statement)
        elif lines and is_last and not ending:
            yield Segment(helpers, silent, statement, "\n".join(lines))
        elif lines and len(emits) == 1 and _runs_once(statement):
            yield Segment(helpers, list(silent), statement, lines.pop(0))
        else:
            return


def _main_of(tree: ast.Block) -> tuple[ast.Block | None, ast.Block]:
    """Return the helpers and the main body of a probe that defines functions and calls the last.

    For any other probe, return None and the whole tree.
    """
    match tree:
        case [*helpers, ast.Craft(name, [], body), ast.Call(ast.Name(called), [])]:
            if name == called and all(isinstance(each, ast.Craft) for each in helpers):
                return helpers, body
    return None, tree


def _runs_once(statement: ast.Statement) -> bool:
    match statement:
        case ast.Operation() | ast.While(_, [ast.Operation(), ast.Word("CEASE")]):
            return True
    return False


def _needed(before: ast.Block, statement: ast.Statement) -> list[ast.Statement]:
    """Select the earlier statements that set or change a name which a statement depends on."""
    names, needed = _names_in(statement), []
    for earlier in reversed(before):
        if not names.isdisjoint(_changed_by(earlier)):
            needed.append(earlier)
            names |= _names_in(earlier)
    return needed[::-1]


def _names_in(node: ast.Node) -> set[str]:
    return {each.name for each in ast.walk([node]) if isinstance(each, ast.Name)}


def _changed_by(statement: ast.Statement) -> set[str]:
    if isinstance(statement, ast.Craft):
        return {statement.name}
    names: set[str] = set()
    for node in ast.walk([statement]):
        if isinstance(node, ast.Assign | ast.Sweep):
            names.update(target.name for target in node.targets)
        elif isinstance(node, ast.Operation) and node.name in MUTATING:
            names |= _names_in(node)
    return names


def _outside_brackets(text: str, separator: str) -> list[str]:
    parts: list[str] = []
    depth = 0
    for piece in text.split(separator):
        if depth > 0:
            parts[-1] += separator + piece
        else:
            parts.append(piece)
        depth += sum(map(piece.count, "[(")) - sum(map(piece.count, "])"))
    return parts

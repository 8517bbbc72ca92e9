"""Recursive descent over logical lines. It checks all that can be known before a run."""

from dataclasses import dataclass, replace

from alienbench.core.wording import clipped, counted
from alienbench.worlds.aliencode.language import syntax as ast
from alienbench.worlds.aliencode.language.errors import ProgramError
from alienbench.worlds.aliencode.language.lexer import (
    LogicalLine,
    number_value,
    string_value,
    tokenize,
)
from alienbench.worlds.aliencode.language.lexicon import USUAL, Lexicon
from alienbench.worlds.aliencode.language.limits import (
    MAX_BLOCK_NESTING,
    MAX_CALL_NESTING,
    MAX_FUNCTIONS,
    MAX_LOOP_NESTING,
)
from alienbench.worlds.aliencode.language.slots import OPERATIONS

_HEADERS = frozenset(("UPON", "LEST", "DEFAULT", "SWEEP", "WHILE", "CRAFT"))
STATEMENT_WORDS = _HEADERS | {"SET", "CEASE", "BYPASS", "IDLE", "DELIVER"}
KEYWORDS = STATEMENT_WORDS | {"AS", "IN", "YES", "NO"}
_ARITY = {slot.id: slot.arity for slot in OPERATIONS.values()}


def parse(source: str, lexicon: Lexicon = USUAL) -> ast.Block:
    return _Parser(tokenize(source), lexicon).program()


@dataclass(frozen=True)
class _Context:
    blocks: int = 0
    loops: int = 0  # within the innermost function
    in_function: bool = False


class _Parser:
    def __init__(self, lines: list[LogicalLine], lexicon: Lexicon) -> None:
        self.operations = lexicon.operations
        self.lines = lines[::-1]
        self.functions = 0
        self.tokens = iter([("end", "", 0)])
        self.kind, self.text, self.line = next(self.tokens)

    def program(self) -> ast.Block:
        if not self.lines:
            return []
        statements = self.block(self.lines[-1].indent, _Context())
        if self.lines:
            raise self.bad_indent()
        return statements

    def block(self, indent: int, context: _Context) -> ast.Block:
        statements = []
        while self.lines and self.lines[-1].indent == indent:
            self.next_line()
            statements.append(self.statement(indent, context))
        if self.lines and self.lines[-1].indent > indent:
            raise self.bad_indent()
        return statements

    def statement(self, indent: int, context: _Context) -> ast.Statement:
        line = self.line
        if self.text not in _HEADERS:
            return self.simple_statement(context)
        word = self.advance()
        if word == "UPON":
            return self.upon(indent, context, line)
        if word == "CRAFT":
            return self.craft(indent, context, line)
        if word in ("LEST", "DEFAULT"):
            raise ProgramError(f"{word} must follow an UPON or LEST block at its own depth", line)
        if context.loops == MAX_LOOP_NESTING:
            raise ProgramError(f"loops are nested more than {MAX_LOOP_NESTING} deep", line)
        inside = replace(context, loops=context.loops + 1)
        if word == "WHILE":
            return ast.While(self.expression(), self.body(indent, inside), line)
        targets = self.names()
        self.expect("IN")
        return ast.Sweep(targets, self.expression(), self.body(indent, inside), line)

    def simple_statement(self, context: _Context) -> ast.Statement:
        line, word = self.line, self.text
        statement: ast.Statement
        if self.accept("SET"):
            targets = self.names()
            self.expect("AS")
            values = [self.expression()]
            while self.accept(","):
                values.append(self.expression())
            statement = ast.Assign(targets, values, line)
        elif self.accept("DELIVER"):
            if not context.in_function:
                raise ProgramError("DELIVER is outside a function", line)
            statement = ast.Deliver(None if self.kind == "end" else self.expression(), line)
        elif word in ("CEASE", "BYPASS", "IDLE"):
            if word != "IDLE" and not context.loops:
                raise ProgramError(f"{word} is outside a loop", line)
            statement = ast.Word(self.advance(), line)
        else:
            call = self.expression()
            if not isinstance(call, ast.Operation | ast.Call):
                raise ProgramError(f"{clipped(word)!r} does not start a statement or a call", line)
            statement = call
        if self.kind != "end":
            raise self.expected("the end of the line")
        return statement

    def upon(self, indent: int, context: _Context, line: int) -> ast.Upon:
        branches = [ast.Branch(self.expression(), self.body(indent, context), line)]
        while branches[-1].condition and self.lines and self.lines[-1].indent == indent:
            _, word, at = self.lines[-1].tokens[0]
            if word not in ("LEST", "DEFAULT"):
                break
            self.next_line()
            condition = self.expression() if self.advance() == "LEST" else None
            branches.append(ast.Branch(condition, self.body(indent, context), at))
        return ast.Upon(branches, line)

    def craft(self, indent: int, context: _Context, line: int) -> ast.Craft:
        self.functions += 1
        if self.functions > MAX_FUNCTIONS:
            raise ProgramError(f"the program defines more than {MAX_FUNCTIONS} functions", line)
        name = self.name().name
        self.expect("(")
        parameters = []
        while self.kind != ")":
            parameters.append(self.name())
            if not self.accept(","):
                break
        self.expect(")")
        if len({parameter.name for parameter in parameters}) < len(parameters):
            raise ProgramError(f"{clipped(name)} has two parameters of one name", line)
        inside = replace(context, loops=0, in_function=True)
        return ast.Craft(name, parameters, self.body(indent, inside), line)

    def body(self, indent: int, context: _Context) -> ast.Block:
        self.expect(":")
        if context.blocks == MAX_BLOCK_NESTING:
            raise ProgramError(f"blocks are nested more than {MAX_BLOCK_NESTING} deep", self.line)
        inside = replace(context, blocks=context.blocks + 1)
        if self.kind != "end":
            return [self.simple_statement(inside)]
        if not self.lines or self.lines[-1].indent <= indent:
            raise ProgramError("an indented block must follow this line", self.line)
        return self.block(self.lines[-1].indent, inside)

    def expression(self) -> ast.Expression:
        return self.nested(0)[0]

    def nested(self, depth: int) -> tuple[ast.Expression, int]:
        """Parse an expression `depth` brackets down. Return it and the height of its tree."""
        self.check_nesting(depth)
        kind, text, line = self.kind, self.text, self.line
        node: ast.Expression
        height = 0
        if kind == "number":
            self.advance()
            return ast.Literal(number_value(text, line)), 0
        if kind == "string":
            self.advance()
            return ast.Literal(string_value(text, line)), 0
        if text in ("YES", "NO"):
            return ast.Literal(self.advance() == "YES"), 0
        if slot := self.operations.get(text):
            self.advance()
            if self.kind != "(":
                raise ProgramError(f"{text} is an operation, not a value: call it", line)
            arguments, height = self.arguments(depth)
            _check_arity(slot, text, len(arguments), line)
            node = ast.Operation(slot, arguments, line)
        elif self.accept("("):
            node, height = self.nested(depth + 1)
            self.expect(")")
        elif kind == "word" and text not in KEYWORDS:
            node = ast.Name(self.advance(), line)
        else:
            raise self.expected("a value")
        while self.kind == "(":
            arguments, own_height = self.arguments(depth)
            node, height = ast.Call(node, arguments, line), max(height + 1, own_height)
            self.check_nesting(height)
        self.check_nesting(height)
        return node, height

    def arguments(self, depth: int) -> tuple[list[ast.Expression], int]:
        self.advance()
        arguments, tallest = [], 0
        while self.kind != ")":
            argument, height = self.nested(depth + 1)
            arguments.append(argument)
            tallest = max(tallest, height)
            if not self.accept(","):
                break
        if not self.accept(")"):
            raise self.expected("',' or ')'")
        return arguments, tallest + 1

    def check_nesting(self, depth: int) -> None:
        if depth > MAX_CALL_NESTING:
            raise ProgramError(f"calls are nested more than {MAX_CALL_NESTING} deep", self.line)

    def names(self) -> list[ast.Name]:
        names = [self.name()]
        while self.accept(","):
            names.append(self.name())
        return names

    def name(self) -> ast.Name:
        if self.text in KEYWORDS or self.text in self.operations:
            raise ProgramError(f"{self.text} is a reserved word, not a name", self.line)
        if self.kind != "word":
            raise self.expected("a name")
        line = self.line
        return ast.Name(self.advance(), line)

    def next_line(self) -> None:
        self.tokens = iter(self.lines.pop().tokens)
        self.advance()

    def advance(self) -> str:
        text = self.text
        self.kind, self.text, self.line = next(self.tokens)
        return text

    def accept(self, text: str) -> bool:
        if self.text != text:
            return False
        self.advance()
        return True

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise self.expected(repr(text))

    def expected(self, wanted: str) -> ProgramError:
        found = "the end of the line" if self.kind == "end" else repr(clipped(self.text))
        return ProgramError(f"expected {wanted}, but found {found}", self.line)

    def bad_indent(self) -> ProgramError:
        line = self.lines[-1].tokens[0][2]
        return ProgramError("the indentation matches no open block", line)


def _check_arity(slot: str, name: str, count: int, line: int) -> None:
    fewest, most = _ARITY[slot]
    if fewest <= count and (most is None or count <= most):
        return
    wanted = counted(most or fewest, "argument")
    if fewest != most:
        wanted = f"{fewest} or {wanted}" if most else f"at least {wanted}"
    raise ProgramError(f"{name} takes {wanted}, not {count}", line)

"""A syntax tree back to source text."""

from collections.abc import Iterator, Sequence

from alienbench.worlds.aliencode.language import syntax as ast
from alienbench.worlds.aliencode.language.lexicon import USUAL, Lexicon

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"})


def source_of(block: ast.Block, lexicon: Lexicon = USUAL) -> str:
    return "\n".join(_Printer(lexicon).lines(block))


class _Printer:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon

    def lines(self, block: ast.Block) -> Iterator[str]:
        for statement in block:
            match statement:
                case ast.Assign(targets, values):
                    yield f"SET {self.listed(targets)} AS {self.listed(values)}"
                case ast.Upon(branches):
                    for position, branch in enumerate(branches):
                        word = "LEST" if position else "UPON"
                        test = branch.condition
                        header = f"{word} {self.expression(test)}" if test else "DEFAULT"
                        yield from self.indented(header, branch.body)
                case ast.Sweep(targets, sequence, body):
                    yield from self.indented(
                        f"SWEEP {self.listed(targets)} IN {self.expression(sequence)}", body
                    )
                case ast.While(condition, body):
                    yield from self.indented(f"WHILE {self.expression(condition)}", body)
                case ast.Craft(name, parameters, body):
                    yield from self.indented(f"CRAFT {name}({self.listed(parameters)})", body)
                case ast.Deliver(value):
                    yield f"DELIVER {self.expression(value)}" if value else "DELIVER"
                case ast.Word(word):
                    yield word
                case _:
                    yield self.expression(statement)

    def indented(self, header: str, body: ast.Block) -> Iterator[str]:
        yield f"{header}:"
        yield from (f"    {line}" for line in self.lines(body))

    def listed(self, expressions: Sequence[ast.Expression]) -> str:
        return ", ".join(map(self.expression, expressions))

    def expression(self, node: ast.Expression) -> str:
        match node:
            case ast.Literal(bool(value)):
                return "YES" if value else "NO"
            case ast.Literal(str(value)):
                return f'"{value.translate(_ESCAPES)}"'
            case ast.Literal(value):
                return repr(value)
            case ast.Name(name):
                return name
            case ast.Operation(name, arguments):
                return f"{self.lexicon.name(name)}({self.listed(arguments)})"
            case ast.Call(function, arguments):
                return f"{self.expression(function)}({self.listed(arguments)})"

"""A syntax tree back to source text."""

from collections.abc import Iterator, Sequence

from alienbench.worlds.aliencode.language import syntax as ast

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"})


def source_of(block: ast.Block) -> str:
    return "\n".join(_lines(block))


def _lines(block: ast.Block) -> Iterator[str]:
    for statement in block:
        match statement:
            case ast.Assign(targets, values):
                yield f"SET {_listed(targets)} AS {_listed(values)}"
            case ast.Upon(branches):
                for position, branch in enumerate(branches):
                    word = "LEST" if position else "UPON"
                    test = branch.condition
                    header = f"{word} {_expression(test)}" if test else "DEFAULT"
                    yield from _indented(header, branch.body)
            case ast.Sweep(targets, sequence, body):
                yield from _indented(f"SWEEP {_listed(targets)} IN {_expression(sequence)}", body)
            case ast.While(condition, body):
                yield from _indented(f"WHILE {_expression(condition)}", body)
            case ast.Craft(name, parameters, body):
                yield from _indented(f"CRAFT {name}({_listed(parameters)})", body)
            case ast.Deliver(value):
                yield f"DELIVER {_expression(value)}" if value else "DELIVER"
            case ast.Word(word):
                yield word
            case _:
                yield _expression(statement)


def _indented(header: str, body: ast.Block) -> Iterator[str]:
    yield f"{header}:"
    yield from (f"    {line}" for line in _lines(body))


def _listed(expressions: Sequence[ast.Expression]) -> str:
    return ", ".join(map(_expression, expressions))


def _expression(node: ast.Expression) -> str:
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
            return f"{name}({_listed(arguments)})"
        case ast.Call(function, arguments):
            return f"{_expression(function)}({_listed(arguments)})"

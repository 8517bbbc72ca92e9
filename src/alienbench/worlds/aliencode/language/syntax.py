"""The syntax tree. Nodes are never changed once built."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar, cast

Scalar = bool | int | float | str


@dataclass(slots=True)
class Literal:
    value: Scalar


@dataclass(slots=True)
class Name:
    name: str
    line: int = 0


@dataclass(slots=True)
class Operation:
    name: str
    arguments: Sequence["Expression"]
    line: int = 0


@dataclass(slots=True)
class Call:
    function: "Expression"
    arguments: Sequence["Expression"]
    line: int = 0


Expression = Literal | Name | Operation | Call


@dataclass(slots=True)
class Assign:
    targets: Sequence[Name]
    values: Sequence[Expression]
    line: int = 0


@dataclass(slots=True)
class Branch:
    condition: Expression | None  # None for DEFAULT
    body: "Block"
    line: int = 0


@dataclass(slots=True)
class Upon:
    branches: Sequence[Branch]
    line: int = 0


@dataclass(slots=True)
class Sweep:
    targets: Sequence[Name]
    sequence: Expression
    body: "Block"
    line: int = 0


@dataclass(slots=True)
class While:
    condition: Expression
    body: "Block"
    line: int = 0


@dataclass(slots=True)
class Craft:
    name: str
    parameters: Sequence[Name]
    body: "Block"
    line: int = 0


@dataclass(slots=True)
class Deliver:
    value: Expression | None
    line: int = 0


@dataclass(slots=True)
class Word:
    """CEASE, BYPASS or IDLE."""

    word: str
    line: int = 0


Statement = Assign | Upon | Sweep | While | Craft | Deliver | Word | Operation | Call
Block = Sequence[Statement]
Node = Expression | Statement | Branch
_Tree = TypeVar("_Tree", bound=Node | Block)
_BRANCHING = (
    "function",
    "arguments",
    "targets",
    "values",
    "branches",
    "condition",
    "sequence",
    "body",
)


def children(node: Node) -> Sequence[Node]:
    match node:
        case Operation(_, arguments):
            return arguments
        case Call(function, arguments):
            return [function, *arguments]
        case Assign(targets, values):
            return [*targets, *values]
        case Upon(branches):
            return branches
        case Branch(condition, body) | While(condition, body):
            return [condition, *body] if condition else body
        case Sweep(targets, sequence, body):
            return [*targets, sequence, *body]
        case Craft(_, parameters, body):
            return [*parameters, *body]
        case Deliver(value) if value:
            return [value]
    return ()


def walk(nodes: Sequence[Node]) -> Iterator[Node]:
    """Yield every node in and under `nodes`, in source order."""
    pending = list(reversed(nodes))
    while pending:
        node = pending.pop()
        yield node
        pending.extend(reversed(children(node)))


def rewritten(tree: _Tree, change: Callable[[Any], Any]) -> _Tree:
    """Copy a node or a block from the leaves up, with each node replaced by `change(node)`."""
    copy: Any
    if isinstance(tree, Sequence):
        copy = [rewritten(node, change) for node in tree]
    else:
        fields = ("value",) if isinstance(tree, Deliver) else _BRANCHING
        parts = {f: rewritten(part, change) for f in fields if (part := getattr(tree, f, None))}
        copy = change(replace(tree, **parts) if parts else tree)
    return cast(_Tree, copy)

"""`alienbench rules`"""

from typing import Annotated

import typer

from alienbench.cli.terminal import say
from alienbench.core.errors import InputError
from alienbench.worlds.kinds import kind_named


def rules(kind: Annotated[str, typer.Argument(help="aliencode or alienlogic.")]) -> None:
    """List the catalog of hidden rules, by the names that a hand-picked world uses."""
    catalog = kind_named(kind).catalog
    if catalog is None:
        raise InputError(f"{kind} has no catalog of rules")
    say("\n".join(f"{name}  {statement}" for name, statement in catalog().items()))

"""`alienbench rules`"""

from typing import Annotated

import typer

from alienbench.core.discovery import CatalogKind
from alienbench.core.errors import InputError
from alienbench.core.terminal import say
from alienbench.worlds.kinds import kind_named


def rules(kind: Annotated[str, typer.Argument(help="aliencode or alienlogic.")]) -> None:
    """List the catalog of hidden rules, by the names that a hand-picked world uses."""
    if not isinstance(found := kind_named(kind), CatalogKind):
        raise InputError(f"{kind} has no catalog of rules")
    say("\n".join(f"{name}  {statement}" for name, statement in found.catalog().items()))

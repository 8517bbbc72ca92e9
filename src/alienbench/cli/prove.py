"""`alienbench prove`"""

from typing import Annotated

import typer

from alienbench.core.errors import InputError
from alienbench.worlds.loading import load_world


def prove(
    world: Annotated[str, typer.Argument(help="An AlienLogic world: a name or a world file.")],
    sequent: Annotated[str, typer.Argument(help='Such as "IMPL(p, q), p |- q".')],
) -> None:
    """Print a proof, a certificate that there is none, or a classical countermodel."""
    # Imported on use, so that other commands start without the prover.
    from alienbench.worlds.alienlogic.world import LogicWorld

    loaded = load_world(world)
    if not isinstance(loaded, LogicWorld):
        raise InputError(f"{loaded.name} has no proofs: name a world such as alienlogic:7")
    print(loaded.explain(sequent))

"""`alienbench probe`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from alienbench.cli.world import WorldArgument, opened
from alienbench.core.bounded import MB, read_file, read_stream
from alienbench.core.terminal import say
from alienbench.core.world import Result
from alienbench.worlds.kinds import blaming_plugin

_MOST_BYTES = 4 * MB


def probe(
    world: WorldArgument,
    file: Annotated[str, typer.Argument(help="A program or a proof; - for standard input.")],
    as_agent: Annotated[
        bool, typer.Option("--as-agent", help="Apply the caps of one tool call.")
    ] = False,
) -> None:
    """Run one program, or check one proof, in a world. Exits 1 if it fails or is refused."""
    if file == "-":
        text = read_stream(sys.stdin.buffer, _MOST_BYTES, "the input")
    else:
        text = read_file(Path(file), _MOST_BYTES)
    loaded = opened(world)
    with blaming_plugin(loaded.kind):
        seen = loaded.probe(text) if as_agent else loaded.run(text)
    say(seen.text)
    raise typer.Exit(0 if (seen.ok if isinstance(seen, Result) else seen.ran) else 1)

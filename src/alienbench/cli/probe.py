"""`alienbench probe`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from alienbench.cli.world import WorldArgument, opened
from alienbench.core.bounded import MB, read_file, read_stream
from alienbench.core.terminal import say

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
    if as_agent:
        seen = opened(world).probe(text)
        shown, ok = seen.text, seen.ran
    else:
        result = opened(world).run(text)
        shown, ok = result.text, result.ok
    say(shown)
    raise typer.Exit(0 if ok else 1)

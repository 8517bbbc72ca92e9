"""`alienbench world new|show|verify`"""

from pathlib import Path
from typing import Annotated

import typer

from alienbench.cli.terminal import note, say
from alienbench.core.world import World
from alienbench.runs.folder import slug
from alienbench.worlds.description import describe, heading
from alienbench.worlds.loading import load_for_probing, load_world, save_new_world

app = typer.Typer(help="Build, show and verify worlds.", no_args_is_help=True)

WorldArgument = Annotated[
    str,
    typer.Argument(help="A name such as aliencode:7, a bare kind for a fresh seed, or a file."),
]


def opened(source: str) -> World:
    """For probing only: the world may lack its tasks."""
    world = load_for_probing(source)
    if source == world.kind:
        note(f"drew {world.name}")
    return world


@app.command()
def new(
    world: WorldArgument,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="The file, or a folder for it.")
    ] = None,
) -> None:
    """Build a world and save it as a world file, which holds its rules and answers."""
    built = load_world(world)
    path = out or Path()
    path = path / f"{slug(built.name)}.json" if path.is_dir() else path
    save_new_world(built, path)
    say(f"{heading(built)}\nSaved as {path}")


@app.command()
def show(
    world: WorldArgument,
    tasks: Annotated[bool, typer.Option("--tasks", help="Show the held-out tasks.")] = False,
    rules: Annotated[bool, typer.Option("--rules", help="Reveal the hidden rules.")] = False,
    answers: Annotated[bool, typer.Option("--answers", help="Reveal the answers.")] = False,
    reveal: Annotated[bool, typer.Option("--reveal", help="Reveal rules and answers.")] = False,
) -> None:
    """Show the manual and the worked examples. Rules and answers are shown only if asked for."""
    say(describe(load_world(world), tasks=tasks, rules=rules or reveal, answers=answers or reveal))


@app.command()
def verify(world: WorldArgument) -> None:
    """Check every guarantee of a world afresh. Exits 1 if one is broken."""
    checked = load_world(world)
    problems = checked.verify()
    say(heading(checked))
    say(
        "\n".join(f"Broken: {problem}" for problem in problems)
        or "Verified: every guarantee holds."
    )
    raise typer.Exit(1 if problems else 0)

"""`alienbench world new|show|verify`"""

from pathlib import Path
from typing import Annotated

import typer

from alienbench.cli.executor_options import Jobs, Scheduler
from alienbench.cli.stopping import interruptible
from alienbench.core.external import GuessableError, require_unguessable
from alienbench.core.terminal import note, say
from alienbench.core.wording import counted
from alienbench.core.world import World
from alienbench.runs.executors import Executor, open_executor
from alienbench.runs.planning.building import build_worlds, path_for, save_worlds
from alienbench.worlds.description import describe, heading
from alienbench.worlds.loading import load_for_probing, load_world, save_new_world
from alienbench.worlds.naming import SeedRange, names_a_file, seed_range

app = typer.Typer(help="Build, show and verify worlds.", no_args_is_help=True)

WorldArgument = Annotated[
    str,
    typer.Argument(
        help="A name such as aliencode:7, one without a seed for a fresh one, or a file."
    ),
]


def opened(source: str) -> World:
    """Load a world for probing, which may leave out its tasks. Note the name of a fresh one."""
    world = load_for_probing(source)
    if not names_a_file(source) and ":" not in source:
        note(f"drew {world.name}")
    return world


@app.command()
def new(
    world: Annotated[
        str,
        typer.Argument(
            help="A name such as aliencode:7, a range such as aliencode-tiny:0-999, "
            "a name without a seed for a fresh one, or a file."
        ),
    ],
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", help="A folder, or for one world a file that ends in .json."),
    ] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Build worlds, and save them with their rules and answers. The same command resumes."""
    path, names = out or Path(), seed_range(world)
    with open_executor(jobs, scheduler, note) as executor:
        if names is not None:
            _save_all(names, path, executor)
            return
        (built,) = build_worlds([world], executor)
    require_unguessable(built)
    path = path_for(built.name, path)
    save_new_world(built, path)
    say(f"{heading(built)}\nSaved as {path}")


def _save_all(names: SeedRange, folder: Path, executor: Executor) -> None:
    kept = 0
    with interruptible("The same command resumes."):
        for saved in save_worlds(names, folder, executor):
            say(f"{saved.fingerprint}  {saved.path}")
            kept += not saved.is_new
    note(f"{counted(len(names), 'world')} in {folder}: {len(names) - kept} built, {kept} kept")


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
    try:
        checked = load_world(world)
    except GuessableError as error:
        say(f"Broken: {error}")
        raise typer.Exit(1) from None
    problems = checked.verify()
    say(heading(checked))
    say(
        "\n".join(f"Broken: {problem}" for problem in problems)
        or "Verified: every guarantee holds."
    )
    raise typer.Exit(1 if problems else 0)

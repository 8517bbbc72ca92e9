"""`alienbench play`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from alienbench.cli import sitting_options as option
from alienbench.cli.terminal import note, say
from alienbench.cli.world import WorldArgument
from alienbench.runs.sitting import Registration, open_sitting


def play(
    world: WorldArgument,
    out: Annotated[
        Path | None,
        typer.Option(
            help="The run's folder. The same command resumes it. [default: one under runs/]"
        ),
    ] = None,
    name: option.Name = "player",
    trajectory: option.Trajectory = 0,
    rounds: option.Rounds = None,
    probes: option.Probes = None,
    tasks: option.Tasks = None,
) -> None:
    """Explore a world yourself, and then take one exam. Exits 1 if you leave before the end."""
    from alienbench.adapters import game, keyboard, wording
    from alienbench.analysis.finish import finish_run

    who = Registration(world, name, out, trajectory, rounds, probes, tasks)
    with open_sitting(who, game.PROTOCOL, game.ROUND_END) as sitting:
        if sitting.finished:
            note("This game is over. For a new one, choose another world or --out.")
        else:
            game.Game(sitting, keyboard.reader_for(sitting), _show).play()
        if not sitting.finished:
            note(f"Saved in {sitting.folder.path}. The same command resumes the game.")
            raise typer.Exit(1)
        _show(f"{wording.score(sitting, sitting.finish())}\n")
        for remark in sitting.remarks:
            note(remark)
        say(finish_run(sitting.folder))


def _show(text: str) -> None:
    say(text)
    sys.stdout.flush()  # whoever is at the other end of a pipe may be waiting for it

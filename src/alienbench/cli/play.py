"""`alienbench play`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from alienbench.adapters.interactive.session import SessionOptions, open_session
from alienbench.cli import session_options as option
from alienbench.cli.world import WorldArgument
from alienbench.core.terminal import note, say
from alienbench.protocol.settings import Arm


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
    arm: option.SessionArm = "autonomous",
) -> None:
    """Explore a world yourself, and then take one exam. Exits 1 if you leave before the end."""
    from alienbench.adapters.interactive import game, keyboard, texts
    from alienbench.analysis.report.finish import finish_run

    options = SessionOptions(world, name, out, trajectory, rounds, probes, tasks, Arm(arm))
    with open_session(options, game.PROTOCOL, game.ROUND_END) as session:
        if session.finished:
            note("This game is over. For a new one, choose another world or --out.")
        else:
            game.Game(session, keyboard.reader_for(session), _show).play()
        if not session.finished:
            note(f"Saved in {session.folder.path}. The same command resumes the game.")
            raise typer.Exit(1)
        _show(f"{texts.score(session, session.finish())}\n")
        for remark in session.remarks:
            note(remark)
        say(finish_run(session.folder).text)


def _show(text: str) -> None:
    say(text)
    sys.stdout.flush()  # whoever is at the other end of a pipe may be waiting for it

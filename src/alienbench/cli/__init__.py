"""The command line: one module a command, and no logic."""

import io
import os
import sys

import typer

from alienbench.cli import (
    check,
    export,
    play,
    probe,
    prove,
    regrade,
    report,
    rules,
    run,
    serve,
    world,
)
from alienbench.cli.repeats import RefusingRepeats
from alienbench.cli.terminal import note
from alienbench.core.errors import InputError

app = typer.Typer(
    cls=RefusingRepeats,
    help="Can an agent find out how an unfamiliar world works, and then use what it found?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they print local variables, which may hold keys
    rich_markup_mode=None,
)
app.command()(run.run)
app.command()(check.check)
app.command()(serve.serve)
app.command()(play.play)
app.command()(report.report)
app.command()(regrade.regrade)
app.command()(export.export)
app.add_typer(world.app, name="world")
app.command()(probe.probe)
app.command()(prove.prove)
app.command()(rules.rules)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="alienbench")
    except InputError as error:
        note(f"error: {' '.join(str(error).splitlines())}")
        sys.exit(2)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        note(f"error: {error}")
        sys.exit(1)

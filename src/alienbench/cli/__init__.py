"""The command line: one module a command, and no logic."""

import errno
import io
import os
import sys
from typing import Annotated

import typer

from alienbench.cli import (
    audit,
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
from alienbench.core import trust
from alienbench.core.errors import InputError
from alienbench.core.garbage import collect_rarely
from alienbench.core.reaper import reap_now
from alienbench.core.release import VERSION
from alienbench.core.terminal import note, say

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
app.command()(audit.audit)
app.command()(regrade.regrade)
app.command()(export.export)
app.add_typer(world.app, name="world")
app.command()(probe.probe)
app.command()(prove.prove)
app.command()(rules.rules)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        say(f"alienbench {VERSION}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
    trust_commands: Annotated[
        bool,
        typer.Option(
            "--trust-commands",
            help="Let blackbox world files run their stored commands, and load agents' states from "
            f"another machine, as {trust.VARIABLE}=1 does.",
        ),
    ] = False,
) -> None:
    if trust_commands:
        trust.trust_commands()


def main() -> None:
    collect_rarely()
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
        sys.exit(2 if error.errno == errno.ENAMETOOLONG else 1)
    finally:
        reap_now()

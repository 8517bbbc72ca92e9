"""`alienbench report`"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from alienbench.core.terminal import note, say

_FILES = "report.html, summary.json, answers.csv, figures/ and publish/"


def report(
    runs: Annotated[list[Path], typer.Argument(metavar="DIR...", help="The folders of runs.")],
    out: Annotated[
        Path | None,
        typer.Option(help=f"A folder for {_FILES}, which alone is safe to share."),
    ] = None,
    figures: Annotated[
        Literal["svg", "pdf"] | None,
        typer.Option(help="The format of the figures in --out. [default: svg]"),
    ] = None,
    without: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Leave an agent or model out. May be repeated."),
    ] = None,
) -> None:
    """Report on runs, and compare their agents and arms. Exits 1 if a run is incomplete."""
    from alienbench.analysis.report.text import as_text
    from alienbench.api.reporting import report_on

    results = report_on(runs, out, figures, without or ())
    say(as_text(results, full=True))
    written = f"wrote {_FILES} in {out}. Only publish/ is free of seeds, rules and answers"
    note(written if out else f"add --out DIR to write {_FILES}")
    raise typer.Exit(0 if results.summary.complete else 1)

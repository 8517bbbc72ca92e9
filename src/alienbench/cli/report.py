"""`alienbench report`"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from alienbench.core.terminal import note, say


def report(
    runs: Annotated[list[Path], typer.Argument(metavar="DIR...", help="The folders of runs.")],
    out: Annotated[
        Path | None,
        typer.Option(help="A folder for report.html, summary.json, answers.csv and figures/."),
    ] = None,
    figures: Annotated[
        Literal["svg", "pdf"] | None,
        typer.Option(help="The format of the figures in --out. [default: svg]"),
    ] = None,
) -> None:
    """Report on runs, and compare their agents and arms. Exits 1 if a run is incomplete."""
    from alienbench.analysis.report.text import as_text
    from alienbench.api.reporting import report_on

    results = report_on(runs, out, figures)
    say(as_text(results, full=True))
    files = "report.html, summary.json, answers.csv and figures/"
    note(f"wrote {files} in {out}" if out else f"add --out DIR to write {files}")
    raise typer.Exit(0 if results.summary.complete else 1)

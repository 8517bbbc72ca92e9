"""`alienbench report`"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from alienbench.cli.terminal import note, say
from alienbench.core.errors import InputError
from alienbench.runs.storage.folder import RunFolder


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
    from alienbench.analysis.scoring.results import analyse
    from alienbench.analysis.scoring.trajectory import read_runs

    folders = [RunFolder.existing(run) for run in runs]
    if out is None and figures:
        raise InputError("--figures needs --out, the folder to write them in")
    if out is None:
        results = analyse(read_runs(folders))
    else:
        from alienbench.analysis.report.files import claiming, write_report

        with claiming(out, folders):
            results = analyse(read_runs(folders))
            write_report(results, out, figures or "svg")
    say(as_text(results, full=True))
    files = "report.html, summary.json, answers.csv and figures/"
    note(f"wrote {files} in {out}" if out else f"add --out DIR to write {files}")
    raise typer.Exit(0 if results.summary.complete else 1)

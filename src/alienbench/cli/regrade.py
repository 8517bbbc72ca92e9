"""`alienbench regrade`"""

from pathlib import Path
from typing import Annotated

import typer

from alienbench.cli.stopping import interruptible
from alienbench.core.terminal import say
from alienbench.runs.storage.folder import RunFolder


@interruptible("Nothing was written.")
def regrade(
    run: Annotated[Path, typer.Argument(metavar="DIR", help="The folder of a run.")],
    out: Annotated[
        Path | None, typer.Option(help="A new folder for the copy. [default: DIR-regraded]")
    ] = None,
) -> None:
    """Grade a run's stored replies again, into a copy of it. No model is called."""
    from alienbench.analysis.report.finish import finish_run
    from alienbench.analysis.scoring import regrading

    copy = RunFolder(out or Path(f"{run.resolve()}-regraded"))
    changes = regrading.regrade(RunFolder.existing(run), copy.path)
    say(f"{finish_run(copy).text}\n\nRegraded {run} into {copy.path}\n{changes}")

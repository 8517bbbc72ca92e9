"""`alienbench audit`"""

from pathlib import Path
from typing import Annotated

import typer

from alienbench.cli.executor_options import Jobs
from alienbench.cli.stopping import interruptible
from alienbench.core.terminal import say
from alienbench.runs.storage.folder import RunFolder


@interruptible("Nothing was changed.")
def audit(
    run: Annotated[Path, typer.Argument(metavar="DIR", help="The folder of a run.")],
    jobs: Jobs = None,
) -> None:
    """Check a run's worlds, probes, verdicts, budget and closed book. Exits 1 for any fault."""
    from alienbench.analysis.audit.run import audit_run
    from alienbench.runs.executors import open_executor

    with open_executor(jobs, None) as executor:
        found = audit_run(RunFolder(run), executor)
    say(str(found))
    raise typer.Exit(1 if found.faults else 0)

"""The options that say where work is done."""

from typing import Annotated

import typer

from alienbench.runs.planning.limits import MOST_JOBS

Jobs = Annotated[
    int | None,
    typer.Option(
        "--jobs", "-j", min=1, max=MOST_JOBS, help="Local processes. [default: one for each core]"
    ),
]
Scheduler = Annotated[
    str | None,
    typer.Option(
        metavar="ADDRESS", help="Work on an existing Dask cluster, such as tcp://host:8786."
    ),
]

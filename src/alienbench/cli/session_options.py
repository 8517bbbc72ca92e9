"""The options that `serve` and `play` share."""

from typing import Annotated, Literal

import typer

Name = Annotated[str, typer.Option(help="Whom reports credit with the result.")]
Trajectory = Annotated[
    int, typer.Option(min=0, max=999, help="Another number is a further trajectory in the world.")
]
SessionArm = Annotated[
    Literal["autonomous", "direct"],
    typer.Option(help="direct is the control: the same exam with no probes, for a fresh context."),
]
Rounds = Annotated[int | None, typer.Option(min=0, help="Rounds of exploring. [default: 4]")]
Probes = Annotated[int | None, typer.Option(min=1, help="Probes in a round. [default: 12]")]
Tasks = Annotated[
    int | None, typer.Option(min=1, help="A stratified, seeded subset. [default: all]")
]

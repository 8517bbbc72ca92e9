"""`alienbench export`"""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from alienbench.analysis.export.dataset import TOO_LONG, write_dataset
from alienbench.analysis.export.sequences import SequenceType
from alienbench.analysis.export.trajectories import TRAJECTORIES, Filter, TrajectoryRows
from alienbench.analysis.export.worlds import WORLDS, check_sources, distinct, world_row
from alienbench.cli.executor_options import Jobs, Scheduler
from alienbench.cli.stopping import interruptible
from alienbench.core.errors import InputError
from alienbench.core.terminal import note, say
from alienbench.core.wording import counted
from alienbench.runs.executors import open_executor
from alienbench.runs.planning import defaults
from alienbench.runs.planning.building import build_worlds_with
from alienbench.worlds.naming import each_source, world_files_in


@interruptible("Nothing was written.")
def export(
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="SOURCE...",
            help="Worlds (names, ranges such as aliencode-tiny-train:0-99, files, folders of "
            "files), or the folders of runs.",
        ),
    ],
    out: Annotated[Path, typer.Option("--out", "-o", help="A new folder for the data set.")],
    types: Annotated[
        list[SequenceType] | None, typer.Option("--type", help="Runs: only such sequences.")
    ] = None,
    agent: Annotated[list[str] | None, typer.Option(help="Runs: only this agent.")] = None,
    arm: Annotated[list[str] | None, typer.Option(help="Runs: only this arm.")] = None,
    milestone: Annotated[
        list[int] | None, typer.Option(min=0, help="Runs: only this milestone.")
    ] = None,
    min_reward: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="Runs: only rows that have a reward, of at least this."),
    ] = None,
    rounds: Annotated[int | None, typer.Option(min=1, help="Worlds: as for run.")] = None,
    probes: Annotated[int | None, typer.Option(min=1, help="Worlds: as for run.")] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Export worlds, or the trajectories of runs, as JSON Lines in chat format."""
    arms = defaults.arms_from(arm) if arm else ()
    wanted = Filter(agent or (), arms, types or (), milestone or (), min_reward)
    folders = [Path(each) for each in sources if Path(each).is_dir() and not world_files_in(each)]
    if not folders:
        check_sources(sources)
        if wanted != Filter():
            raise InputError("--type, --agent, --arm, --milestone and --min-reward are for runs")
        settings = defaults.settings_from(False, None, rounds=rounds, probes=probes)
        with open_executor(jobs, scheduler, note) as executor:
            # A row's floors take about as long as its world, so the workers make both.
            row_of = partial(world_row, settings=settings)
            rows = distinct(build_worlds_with(row_of, each_source(*sources), executor))
            _tell(write_dataset(rows, WORLDS, out), out)
        return
    if other := [source for source in sources if Path(source) not in folders]:
        raise InputError(f"{other[0]} is not a run's folder: export worlds and runs separately")
    if rounds or probes or jobs or scheduler:
        raise InputError("--rounds, --probes, --jobs and --scheduler are for worlds")
    read = TrajectoryRows(folders, wanted)
    _tell(write_dataset(read, TRAJECTORIES, out), out)
    for line in read.left_out:
        note(f"warning: {line}")
    if read.incomplete:
        note(
            f"warning: {read.incomplete:,} of {read.trajectories:,} trajectories are unfinished: "
            "they and their missing answers have no reward. Resume the run to fill them in."
        )
        raise typer.Exit(1)


def _tell(counts: dict[str, int], out: Path) -> None:
    for file, count in counts.items():
        say(f"{out / file}: {counted(count, 'row')}")
        if file.endswith(TOO_LONG):
            note(f"warning: load_dataset will leave out {file}: it cannot read rows of over 1 MB")

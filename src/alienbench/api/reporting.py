"""A report on the folders of runs."""

from collections.abc import Collection, Sequence
from typing import Literal

from alienbench.analysis.scoring.groups import grouped
from alienbench.analysis.scoring.omissions import LEFT_OUT
from alienbench.analysis.scoring.results import Results, analyse
from alienbench.analysis.scoring.rows import is_built_in
from alienbench.analysis.scoring.trajectory import Trajectory, read_runs
from alienbench.api.options import as_path
from alienbench.core.errors import InputError, unknown
from alienbench.runs.storage.folder import RunFolder


def report_on(
    runs: Sequence[object], out: object, figures: Literal["svg", "pdf"] | None, without: object = ()
) -> Results:
    """Analyse runs together. With `out`, write the report's files there."""
    if not (folders := [RunFolder.existing(as_path(run)) for run in runs]):
        raise InputError("a report needs the folder of at least one run")
    if figures not in (None, "svg", "pdf"):
        raise InputError(f"figures is svg or pdf, not {figures!r}")
    names = [without] if isinstance(without, str) else without or ()
    if not isinstance(names, Collection) or not all(isinstance(name, str) for name in names):
        raise InputError(f"without is a name or a list of names, not {without!r}")
    if out is None:
        if figures:
            raise InputError("--figures needs --out, the folder to write them in")
        return analyse(_leaving_out(read_runs(folders), names), jobs=None)
    from alienbench.analysis.report.files import claiming, write_report

    path = as_path(out)
    if names and RunFolder(path).has_begun:
        raise InputError(
            f"{path} is a run, whose summary covers all its agents: choose another --out"
        )
    with claiming(path, folders):
        results = analyse(_leaving_out(read_runs(folders), names), jobs=None)
        write_report(results, path, figures or "svg")
    return results


def _leaving_out(trajectories: list[Trajectory], names: Collection[str]) -> list[Trajectory]:
    """Return the trajectories of all other agents. A name may also be a label, with brackets."""
    known = grouped(trajectories, lambda trajectory: trajectory.header.agent)
    if not known.keys() >= set(names):
        entries = analyse(trajectories, scores_only=True).entries
        members = [(e.group.label, m.trajectory) for e in entries for m in e.group.members]
        labelled = grouped(members, lambda pair: pair[0])
        known = {label: [pair[1] for pair in own] for label, own in labelled.items()} | known
    for name in names:
        if name not in known:
            raise unknown("agent", name, known)
    gone = {trajectory for name in names for trajectory in known[name]}
    if not (kept := [trajectory for trajectory in trajectories if trajectory not in gone]):
        raise InputError("every agent is left out: there is nothing to report")
    # A reader must be told if a rival is missing from "who leads".
    if not all(is_built_in(trajectory.header) for trajectory in gone):
        for trajectory in kept:
            trajectory.omissions = [*trajectory.omissions, LEFT_OUT]
    return kept

"""A report on the folders of runs."""

from collections.abc import Sequence
from typing import Literal

from alienbench.analysis.scoring.results import Results, analyse
from alienbench.analysis.scoring.trajectory import read_runs
from alienbench.api.options import as_path
from alienbench.core.errors import InputError
from alienbench.runs.storage.folder import RunFolder


def report_on(
    runs: Sequence[object], out: object, figures: Literal["svg", "pdf"] | None
) -> Results:
    """Analyse runs together. With `out`, write the report's files there."""
    if not (folders := [RunFolder.existing(as_path(run)) for run in runs]):
        raise InputError("a report needs the folder of at least one run")
    if figures not in (None, "svg", "pdf"):
        raise InputError(f"figures is svg or pdf, not {figures!r}")
    if out is None:
        if figures:
            raise InputError("--figures needs --out, the folder to write them in")
        return analyse(read_runs(folders), jobs=None)
    from alienbench.analysis.report.files import claiming, write_report

    with claiming(path := as_path(out), folders):
        results = analyse(read_runs(folders), jobs=None)
        write_report(results, path, figures or "svg")
    return results

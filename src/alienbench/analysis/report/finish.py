"""What is derived from the journals at the end of every run."""

from dataclasses import dataclass

from alienbench.analysis.report.text import as_text
from alienbench.analysis.scoring.results import Results, analyse
from alienbench.analysis.scoring.trajectory import read_runs
from alienbench.core.files import write_text
from alienbench.runs.storage.folder import SUMMARY_FILE, RunFolder

_PAGE = "report.html"


@dataclass(frozen=True)
class RunReport:
    folder: RunFolder
    results: Results
    failure: BaseException | None = None  # what kept the page from being written

    @property
    def files(self) -> str:
        """Where the summary and the page are, in two lines."""
        page, error = self.folder.path / _PAGE, self.failure
        outcome = f"Report:  {page}"
        if error is not None:
            outcome = f"{page} was not written: {type(error).__name__}: {error}"
        return f"Summary: {self.folder.path / SUMMARY_FILE}\n{outcome}"

    @property
    def text(self) -> str:
        return f"{as_text(self.results, full=False)}\n\n{self.files}"


def finish_run(folder: RunFolder, jobs: int | None = 1) -> RunReport:
    """Write `summary.json` and `report.html`.

    The scores are saved first, so that nothing that goes wrong in the slower work can lose them.
    """
    summary, trajectories = folder.path / SUMMARY_FILE, read_runs([folder])
    results = analyse(trajectories, scores_only=True)
    folder.discard_report()  # a part of an earlier one would contradict the new
    write_text(summary, results.summary.as_json())
    try:
        results = analyse(trajectories, jobs=jobs)
        write_text(summary, results.summary.as_json())
        from alienbench.analysis.report.page import as_page

        write_text(folder.path / _PAGE, as_page(results))
    except (Exception, KeyboardInterrupt) as error:
        return RunReport(folder, results, error)
    return RunReport(folder, results)

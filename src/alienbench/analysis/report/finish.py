"""What is derived from the journals at the end of every run."""

from alienbench.analysis.report.text import as_text
from alienbench.analysis.scoring.results import analyse
from alienbench.analysis.scoring.trajectory import read_runs
from alienbench.core.files import write_text
from alienbench.runs.storage.folder import SUMMARY_FILE, RunFolder


def finish_run(folder: RunFolder) -> str:
    """Write `summary.json` and `report.html`. Gives the text for the terminal.

    The scores are saved first, so that nothing that goes wrong in the slower work can lose them.
    """
    summary, page = folder.path / SUMMARY_FILE, folder.path / "report.html"
    trajectories = read_runs([folder])
    results = analyse(trajectories, scores_only=True)
    folder.discard_report()  # a part of an earlier one would contradict the new
    write_text(summary, results.summary.as_json())
    try:
        results = analyse(trajectories)
        write_text(summary, results.summary.as_json())
        from alienbench.analysis.report.page import as_page

        write_text(page, as_page(results))
        outcome = f"Report:  {page}"
    except (Exception, KeyboardInterrupt) as error:
        outcome = f"{page} was not written: {type(error).__name__}: {error}"
    return f"{as_text(results, full=False)}\n\nSummary: {summary}\n{outcome}"

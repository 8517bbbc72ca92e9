"""What is derived from the journals at the end of every run."""

from alienbench.analysis.results import analyse
from alienbench.analysis.text import as_text
from alienbench.analysis.trajectory import read_runs
from alienbench.core.files import write_text
from alienbench.runs.folder import RunFolder


def finish_run(folder: RunFolder) -> str:
    """Write `summary.json`. Gives the text for the terminal."""
    results = analyse(read_runs([folder]))
    write_text(folder.path / "summary.json", results.summary.as_json())
    return as_text(results, full=False)

"""The files of `alienbench report --out`."""

import re
from collections import Counter
from pathlib import Path

from alienbench.analysis.answers_csv import write_answers
from alienbench.analysis.figures import FileType, panels
from alienbench.analysis.page import as_page
from alienbench.analysis.results import Results
from alienbench.core.files import write_text


def write_report(results: Results, out: Path, file_type: FileType) -> None:
    write_text(out / "summary.json", results.summary.as_json())
    write_answers(results, out / "answers.csv")
    write_text(out / "report.html", as_page(results))
    figures = out / "figures"
    figures.mkdir(exist_ok=True)
    # A figure left over from an earlier report would pass for one of this.
    for topic in ("curves", "arms", "losses"):
        for stale in figures.glob(f"{topic}-[0-9][0-9]-*.{file_type}"):
            stale.unlink()
    made: Counter[str] = Counter()
    for panel in panels(results):
        made[panel.topic] += 1
        words = re.findall("[a-z0-9]+", panel.title.lower().removesuffix(panel.topic))
        name = f"{panel.topic}-{made[panel.topic]:02}-{'-'.join(words)[:80]}.{file_type}"
        (figures / name).write_bytes(panel.render(file_type))

"""The files of `alienbench report --out`. All are written before any replaces an earlier one."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from alienbench.analysis.report.answers_csv import write_answers
from alienbench.analysis.report.casebook import Casebook
from alienbench.analysis.report.figures import FileType, panels
from alienbench.analysis.report.headline_files import as_csv, as_latex, as_markdown
from alienbench.analysis.report.page import as_page, as_public_page
from alienbench.analysis.report.public import public_part
from alienbench.analysis.scoring.results import SUMMARY, Results
from alienbench.core.errors import InputError
from alienbench.core.files import is_unused, making_folder, naming, read_text, write_text
from alienbench.runs.storage.folder import SUMMARY_FILE, RunFolder, discard_beside_summary


def claiming(out: Path, runs: Sequence[RunFolder]) -> AbstractContextManager[None]:
    """Refuse a folder that is not free for a report on `runs`. Return its lock, if it has one."""
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file, not a folder for a report")
    if RunFolder(out).manifest():
        if {run.path.resolve() for run in runs} != {out.resolve()}:
            raise InputError(f"{out} is a run with a summary of its own: choose another --out")
        return RunFolder(out).locked()
    if not is_unused(out) and not _holds_a_report(out):
        raise InputError(f"{out} is not empty, and holds no earlier report: choose another --out")
    return nullcontext()


def _holds_a_report(folder: Path) -> bool:
    try:
        SUMMARY.parse(read_text(folder / SUMMARY_FILE), folder)
    except InputError:
        return False
    return True


def write_report(results: Results, out: Path, file_type: FileType) -> None:
    prefix = f".report.{os.getpid()}"
    with making_folder(out), TemporaryDirectory(".tmp", prefix, out) as drafts:
        names = []
        for name, write in _files(results, file_type):
            draft = Path(drafts, Path(name).name)
            with naming(out / name):
                write(draft)
                with draft.open("ab") as file:
                    os.fsync(file.fileno())
            names.append(name)
        for folder in ("figures", "publish"):
            (out / folder).mkdir(exist_ok=True)
        discard_beside_summary(out)
        for name in names:
            with naming(out / name):
                Path(drafts, Path(name).name).replace(out / name)


def _files(results: Results, file_type: FileType) -> Iterator[tuple[str, Callable[[Path], object]]]:
    """Yield each file's name and writer. The summary is first, since it identifies a report."""
    yield SUMMARY_FILE, partial(write_text, text=results.summary.as_json())
    casebook = Casebook(results)
    yield "answers.csv", partial(write_answers, results, on_read=casebook.offer)
    yield "report.html", partial(write_text, text=as_page(results, casebook))
    public = public_part(results)
    yield "publish/index.html", partial(write_text, text=as_public_page(public))
    for suffix, table in (("md", as_markdown), ("tex", as_latex), ("csv", as_csv)):
        yield f"publish/headline.{suffix}", partial(write_text, text=table(public.summary))
    made: Counter[str] = Counter()
    for panel in panels(results):
        made[panel.topic] += 1
        words = re.findall("[a-z0-9]+", panel.title.lower().removesuffix(panel.topic))
        name = f"{panel.topic}-{made[panel.topic]:02}-{'-'.join(words)[:80]}.{file_type}"
        yield f"figures/{name}", partial(Path.write_bytes, data=panel.render(file_type))

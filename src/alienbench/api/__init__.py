"""`alienbench.run` and `alienbench.report`. The command line is a shell over this package."""

import errno
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Literal


def run(
    study: Mapping[str, Any] | str | os.PathLike[str], out: str | os.PathLike[str] | None = None
) -> dict[str, Any]:
    """Run or resume a study, and return the content of its `summary.json`.

    `study` is a study file's path, or a mapping with the options of `alienbench run` as its keys:
    see docs/python.md. Progress goes to standard error. Bad input raises `InputError`, before any
    call is paid for. A run that ends early is no error: its `complete` is false, and the same call
    resumes it.
    """
    from alienbench.api.running import carry_out
    from alienbench.api.studies.layers import options_from
    from alienbench.core.terminal import note

    with _long_names_refused():
        ended = carry_out(options_from(study, out))
    note(ended.report.files)
    if ended.was_interrupted:
        raise KeyboardInterrupt
    return ended.report.results.summary.as_dict()


def report(
    *folders: str | os.PathLike[str],
    out: str | os.PathLike[str] | None = None,
    figures: Literal["svg", "pdf"] | None = None,
) -> dict[str, Any]:
    """Analyse runs together, and return the content of their `summary.json`.

    With `out`, also write that file, the page, `answers.csv` and the figures there.
    """
    from alienbench.api.reporting import report_on

    with _long_names_refused():
        return report_on(folders, out, figures).summary.as_dict()


@contextmanager
def _long_names_refused() -> Iterator[None]:
    from alienbench.core.errors import InputError

    try:
        yield
    except OSError as error:
        if error.errno == errno.ENAMETOOLONG:
            raise InputError(str(error)) from None
        raise

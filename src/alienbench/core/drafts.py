"""A folder that appears whole or not at all.

It is filled in `NAME.partial`. Only a kill leaves that behind, and the next command for the same
place clears it.
"""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from alienbench.core.errors import InputError
from alienbench.core.files import making_folder

_LOCK, _DRAFT = "draft.lock", "unfinished"


@contextmanager
def drafted(out: Path) -> Iterator[Path]:
    """Yield an empty folder, which is renamed to `out` unless the block fails."""
    _require_free(out)
    partial = out.with_name(f"{out.name}.partial")
    if partial.is_symlink() or (partial.exists() and not _is_ours(partial)):
        raise InputError(f"{partial} is in the way: move it, or choose another --out")
    with ExitStack() as cleanup:
        cleanup.enter_context(making_folder(partial))
        try:
            cleanup.enter_context(FileLock(partial / _LOCK, timeout=0))
        except Timeout:
            raise InputError(f"another process is writing {out}") from None
        cleanup.callback(shutil.rmtree, partial, ignore_errors=True)
        shutil.rmtree(draft := partial / _DRAFT, ignore_errors=True)
        draft.mkdir()
        yield draft
        _require_free(out)
        draft.rename(out)


def _require_free(out: Path) -> None:
    if out.exists() or out.is_symlink():
        raise InputError(f"{out} exists already: remove it, or choose another --out")
    if not (nearest := next(filter(Path.exists, out.absolute().parents))).is_dir():
        raise InputError(f"{nearest} is a file, so it cannot hold {out}")


def _is_ours(partial: Path) -> bool:
    return partial.is_dir() and {path.name for path in partial.iterdir()} <= {_LOCK, _DRAFT}

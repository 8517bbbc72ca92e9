"""The scratch folder of one call, and the user's files that are copied into it."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from alienbench.core.errors import InputError
from alienbench.core.process import COPYING_OR_STARTING, temporary_folder
from alienbench.core.world import Frozen


class Workspace(Frozen):
    """What each call finds in its folder. Paths start from the user's, and may go up from it."""

    folders: tuple[str, ...] = ()
    files: tuple[str, ...] = ()  # copied
    shared: tuple[str, ...] = ()  # linked

    @property
    def paths(self) -> tuple[str, ...]:
        return (*self.folders, *self.files, *self.shared)


@dataclass(frozen=True)
class Scratch:
    root: Path
    work: Path  # the command's current folder

    @property
    def home(self) -> Path:
        return self.root / "home"

    def anonymous(self, output: str) -> str:
        """Return output without this folder's name, which is new in each call."""
        return output.replace(str(self.work), ".").replace(str(self.root), "..")


@contextmanager
def scratch_folder(workspace: Workspace | None, source: str) -> Iterator[Scratch]:
    """Yield a new folder with the workspace's files from `source`, and then remove it.

    With no workspace only the home is new, and the command works in `source` itself.
    """
    with temporary_folder() as made:
        root = made.resolve()
        if workspace is None:
            work = Path(source).resolve()
        else:
            # It lies deep enough for a path such as ../data/t.db to stay inside.
            depth = max((path.split("/").count("..") for path in workspace.paths), default=0)
            (work := root.joinpath(*["alienbench-call"] * (depth + 1))).mkdir(parents=True)
            with COPYING_OR_STARTING:
                _fill(work, workspace, source)
        (scratch := Scratch(root, work)).home.mkdir()
        yield scratch


def _fill(work: Path, workspace: Workspace, source: str) -> None:
    parents = (os.path.dirname(path) for path in (*workspace.files, *workspace.shared))  # noqa: PTH120
    try:
        for path in filter(None, {*workspace.folders, *parents}):
            (work / path).mkdir(parents=True, exist_ok=True)
        for path in workspace.files:
            shutil.copy2(f"{source}/{path}", f"{work}/{path}")
        for path in workspace.shared:
            (work / path).symlink_to(Path(source, path).absolute())
    except OSError as error:
        raise InputError(f"cannot copy {path} from {source}: {error.strerror}") from None

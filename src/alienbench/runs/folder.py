"""A run's folder: `run.json`, `worlds/`, `journals/`, and what is derived from them."""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout
from pydantic import ValidationError

from alienbench.core.errors import InputError, first_problem
from alienbench.core.files import read_text, write_text
from alienbench.core.formats import Format
from alienbench.core.world import Frozen, World
from alienbench.protocol.settings import Arm, Settings
from alienbench.runs.journal import Header, Journal
from alienbench.worlds.loading import read_world

RUN_FILE = Format("run", 1)
# A word with at most one colon; or a series and a number, so the colon was the last hyphen.
# A digit is taken only in a level: stored runs file other such names under a hash.
_PLAIN_NAME = r"[a-z]+(:[a-z0-9]+)?|([a-z]+-[a-z]+|alien[a-z]+-hard[0-9])(-[a-z]+)?:[0-9]+"


class Manifest(Frozen):
    """What a resume must know beyond the journals."""

    settings: Settings
    fresh_worlds: tuple[str, ...] = ()  # the names drawn for bare kinds, in order
    replay: str | None = None  # which trajectories the replay arm repeats, once it has been run


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @classmethod
    def existing(cls, path: Path) -> Self:
        folder = cls(path)
        if folder.manifest() is None:
            raise InputError(f"{path} is not the folder of a run: it has no run.json")
        return folder

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system drops the lock when its process dies, so a killed run leaves none behind."""
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path} is a file, not a folder for a run")
        is_new = not self.path.exists()
        self.path.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.path / ".lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise InputError(f"another process is using {self.path}") from None
        try:
            yield
        finally:
            lock.release()
            if is_new and self.manifest() is None:  # the run was refused before it began
                with suppress(OSError):
                    (self.path / ".lock").unlink(missing_ok=True)
                    self.path.rmdir()

    def manifest(self) -> Manifest | None:
        path = self.path / "run.json"
        if not path.exists():
            return None
        try:
            return Manifest.model_validate(RUN_FILE.parse(read_text(path), path))
        except ValidationError as error:
            raise RUN_FILE.damaged(path, first_problem(error)) from None

    def save_manifest(self, manifest: Manifest) -> None:
        document = RUN_FILE.stamp() | manifest.model_dump(mode="json")
        write_text(self.path / "run.json", json.dumps(document, indent=2) + "\n")

    def world_path(self, name: str) -> Path:
        return self.path / "worlds" / f"{slug(name)}.json"

    def any_world_of(self, kind: str) -> World | None:
        """Return one stored world of a kind, or None. They are all of one generator."""
        worlds = map(read_world, sorted((self.path / "worlds").glob(f"{kind}*.json")))
        return next((world for world in worlds if world.kind == kind), None)

    def world_of(self, header: Header) -> World:
        path = self.world_path(header.world)
        world = read_world(path)
        if world.fingerprint != header.fingerprint:
            raise InputError(f"{path} is not the world in which this run's trajectories were made")
        return world

    def journal_path(self, world: str, agent: str, arm: Arm, index: int) -> Path:
        return self.path / "journals" / f"{slug(world)}.{slug(agent)}.{arm}.{index}.jsonl"

    def journals(self) -> list[Journal]:
        """Every trajectory that was ever planned here, begun or not."""
        journals = [Journal.open(path) for path in (self.path / "journals").glob("[!.]*.jsonl")]
        return sorted(journals, key=lambda journal: _place(journal.header))


def slug(name: str) -> str:
    """A file name on any system. Different names give different ones, even if case is ignored."""
    plain = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:70]
    if plain == name.replace(":", "-", 1) and re.fullmatch(_PLAIN_NAME, name):
        return plain
    return f"{plain}_{hashlib.sha256(name.encode('utf-8', 'replace')).hexdigest()[:8]}"


def _place(header: Header) -> tuple[str, int, str, str, int, int]:
    kind, _, seed = header.world.partition(":")
    return kind, len(seed), seed, header.agent, list(Arm).index(header.arm), header.index

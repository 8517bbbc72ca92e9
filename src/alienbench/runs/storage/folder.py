"""A run's folder: `run.json`, `worlds/`, `journals/`, and what is derived from them."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout
from pydantic import ValidationError

from alienbench.core.errors import InputError, first_problem
from alienbench.core.files import is_unused, making_folder, read_text, write_text
from alienbench.core.names import WorldName
from alienbench.core.world import World
from alienbench.protocol.episode import Episode
from alienbench.protocol.settings import STORED, Arm
from alienbench.runs.storage.journal import Header, Journal
from alienbench.runs.storage.manifest import RUN_FILE, Manifest, TrajectoryKey
from alienbench.worlds.loading import read_world

STUDY_FILE = "study.toml"
MAX_STUDY_BYTES = 2_000_000  # room for the most worlds that a run takes
SUMMARY_FILE = "summary.json"
# All else that a report is made of.
_BESIDE_A_SUMMARY = (
    "report.html",
    "answers.csv",
    *(
        f"figures/{topic}-[0-9][0-9]*-*.{file_type}"
        for topic in ("curves", "arms", "losses")
        for file_type in ("svg", "pdf")
    ),
)
# A word with at most one colon; or a series and a number, so the colon was the last hyphen.
# A digit is taken only in a level: stored runs file other such names under a hash.
_PLAIN_NAME = r"[a-z]+(:[a-z0-9]+)?|([a-z]+-[a-z]+|alien[a-z]+-hard[0-9])(-[a-z]+)?:[0-9]+"


@dataclass(frozen=True)
class RunFolder:
    path: Path
    # The names of journals that count in another folder, of which this one is a copy.
    copied: frozenset[str] = field(default=frozenset(), compare=False)

    @classmethod
    def existing(cls, path: Path) -> Self:
        folder = cls(path)
        if folder.manifest() is None:
            raise InputError(f"{path} is not the folder of a run: it has no run.json")
        return folder

    def refuse_foreign(self) -> None:
        """Refuse a path that holds anything but a run."""
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path} is a file, not a folder for a run")
        if not is_unused(self.path) and self.manifest() is None:
            raise InputError(
                f"{self.path} is not empty, and is not the folder of a run: choose another --out"
            )

    @contextmanager
    def locked(self, seconds_to_wait: float = 0) -> Iterator[None]:
        """Hold the folder's lock. The system drops it with its process, so a kill leaves none."""
        self.refuse_foreign()
        with making_folder(self.path):
            lock = FileLock(self.path / ".lock")
            try:
                lock.acquire(timeout=seconds_to_wait)
            except Timeout:
                raise InputError(f"another process is using {self.path}") from None
            try:
                yield
            finally:
                lock.release()
                if not self.has_begun:
                    with suppress(OSError):
                        (self.path / ".lock").unlink()

    @property
    def has_begun(self) -> bool:
        return (self.path / "run.json").exists()

    def manifest(self) -> Manifest | None:
        if not self.has_begun:
            return None
        path = self.path / "run.json"
        data, version = RUN_FILE.parse_with_version(read_text(path), path)
        try:
            manifest = Manifest.model_validate(data, context=STORED)
        except ValidationError as error:
            raise RUN_FILE.damaged(path, first_problem(error)) from None
        if version == 1:
            journals = map(Journal.open, self._journal_files())
            return manifest.migrated([j for j in journals if self._is_in_its_place(j)])
        return manifest

    def save_manifest(self, manifest: Manifest) -> None:
        document = RUN_FILE.stamp() | manifest.model_dump(mode="json")
        write_text(self.path / "run.json", json.dumps(document, indent=2) + "\n")

    def discard_report(self) -> None:
        """Remove all that was derived from the journals, before they change."""
        (self.path / SUMMARY_FILE).unlink(missing_ok=True)
        discard_beside_summary(self.path)

    def world_path(self, name: str) -> Path:
        return self.path / "worlds" / f"{slug(name)}.json"

    def any_world_of(self, kind: str) -> World | None:
        """Return one stored world of a kind, or None. They are all of one generator."""
        worlds = map(
            read_world, sorted((self.path / "worlds").glob(f"{kind.replace('_', '-')}*.json"))
        )
        return next((world for world in worlds if world.kind == kind), None)

    def world_of(self, header: Header) -> World:
        path = self.world_path(header.world)
        world = read_world(path)
        if world.fingerprint != header.fingerprint:
            raise InputError(f"{path} is not the world in which this run's trajectories were made")
        return world

    def journal_path(self, world: str, agent: str, arm: Arm, index: int) -> Path:
        return self.path / "journals" / f"{slug(world)}.{slug(agent)}.{arm}.{index}.jsonl"

    def path_of(self, key: TrajectoryKey) -> Path:
        return self.journal_path(key.world, key.agent, key.arm, key.index)

    def journal_at(self, key: TrajectoryKey, manifest: Manifest) -> Journal | None:
        """Return a trajectory's journal. None if its file is absent, or holds another's."""
        if not (path := self.path_of(key)).exists():
            return None
        journal = Journal.open(path)
        return (
            journal
            if TrajectoryKey.of(journal.header) == key and manifest.expects(journal.header)
            else None
        )

    def journals(self) -> list[Journal]:
        """Return a journal for every planned trajectory, begun or not. A lost one has no events."""
        if (manifest := self.manifest()) is None:
            return []

        @cache
        def episode_in(world: str, arm: Arm) -> Episode:
            return Episode(read_world(self.world_path(world)), manifest.settings, arm)

        def lost(key: TrajectoryKey) -> Journal:
            system, episode = manifest.systems[key.agent], episode_in(key.world, key.arm)
            header = Header.of(episode, key.agent, system.settings, key.index)
            return Journal(self.path_of(key), header, is_lost=True)

        due = (key for key in manifest.due if self.path_of(key).name not in self.copied)
        return [self.journal_at(key, manifest) or lost(key) for key in sorted(due, key=_order)]

    def strays(self, journals: Iterable[Journal]) -> list[str]:
        """Return the names of the files in `journals/` that are none of this run's `journals`."""
        own = {journal.path.name for journal in journals if not journal.is_lost} | self.copied
        return [path.name for path in self._journal_files() if path.name not in own]

    def _journal_files(self) -> list[Path]:
        return sorted((self.path / "journals").glob("[!.]*.jsonl"))

    def _is_in_its_place(self, journal: Journal) -> bool:
        return journal.path == self.path_of(TrajectoryKey.of(journal.header))


def discard_beside_summary(folder: Path) -> None:
    """Remove a report's page, answers and figures."""
    for pattern in _BESIDE_A_SUMMARY:
        for path in folder.glob(pattern):
            path.unlink()


def slug(name: str) -> str:
    """Return a portable file name. Different names give different ones, even if case is ignored."""
    plain = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:70]
    if plain == name.replace(":", "-", 1) and re.fullmatch(_PLAIN_NAME, name):
        return plain
    return f"{plain}_{hashlib.sha256(name.encode('utf-8', 'replace')).hexdigest()[:8]}"


def _order(key: TrajectoryKey) -> tuple[str, int, str, str, int, int]:
    name = WorldName.of(key.world)
    seed = name.seed or ""
    return name.series, len(seed), seed, key.agent, list(Arm).index(key.arm), key.index

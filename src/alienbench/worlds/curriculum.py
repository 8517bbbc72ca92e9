"""A source of worlds that moves up the levels as a learner gains over the blind floor.

Its state is an SQLite file, since every framework plays episodes in several processes. A seed
keeps the level at which it was first drawn, so a group shares its world while others move on.
"""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from alienbench.core.discovery import CatalogKind
from alienbench.core.errors import InputError, unknown
from alienbench.core.formats import Format
from alienbench.core.names import Level, WorldName
from alienbench.worlds.kinds import kind_named
from alienbench.worlds.naming import names_a_file, parse_name

CURRICULUM_FILE = Format("curriculum", 1)
LADDER = [level.value for level in Level]
_LOCK_SECONDS = 60
_TABLES = (
    "CREATE TABLE curriculum (header TEXT, level TEXT)",
    # `score` and `floor` are means over the world's episodes.
    "CREATE TABLE worlds (id INTEGER PRIMARY KEY, seed TEXT UNIQUE, level TEXT,"
    " episodes INTEGER DEFAULT 0, score REAL DEFAULT 0, floor REAL DEFAULT 0)",
    "CREATE INDEX by_level ON worlds (level)",
)


@dataclass(frozen=True)
class Curriculum:
    """Worlds of one kind and split, from the level of `series` up to `top`.

    It moves up when the last `window` worlds of a level have a mean score that is `gain` of the
    way from their floor to 1. Curricula with one `path` are one curriculum.
    """

    series: str
    path: str
    top: str = LADDER[-1]
    gain: float = 0.5
    window: int = 32

    def __post_init__(self) -> None:
        # A worker may have another working folder.
        object.__setattr__(self, "path", os.fspath(Path(self.path).absolute()))
        if not isinstance(self.series, str) or names_a_file(self.series) or ":" in self.series:
            raise InputError("a curriculum starts from a series, such as aliencode-tiny-train")
        start = parse_name(self.series)
        if not isinstance(kind_named(start.kind), CatalogKind):
            raise InputError(f"{start.kind} has no levels, so it has no curriculum")
        object.__setattr__(self, "series", start.series)
        if self.top not in LADDER:
            raise unknown("level", str(self.top), LADDER)
        if LADDER.index(self.top) < LADDER.index(start.level):
            raise InputError(f"the top level, {self.top}, is below that of {self.series}")
        if not isinstance(self.gain, int | float) or not 0 < self.gain <= 1:
            raise InputError(f"gain must be above 0 and at most 1, not {self.gain!r}")
        if type(self.window) is not int or self.window < 1:
            raise InputError(f"window must be a whole number from 1, not {self.window!r}")

    @property
    def level(self) -> str:
        """The level of the next new seed."""
        with self._transaction() as file:
            return self._level_in(file)

    def name_at(self, seed: int | str) -> str:
        """Return the name of a seed's world. A seed that is new gets the current level."""
        name = parse_name(f"{self.series}:{seed}")
        with self._transaction() as file:
            row = (name.seed, self._level_in(file))
            file.execute("INSERT OR IGNORE INTO worlds (seed, level) VALUES (?, ?)", row)
            [level] = file.execute("SELECT level FROM worlds WHERE seed = ?", row[:1]).fetchone()
        return str(replace(name, level=Level(level)))

    def record(self, world: str, score: float, floor: float) -> None:
        """Count an episode in the world of this name, and move up if the gain is enough."""
        if not (0 <= score <= 1 and 0 <= floor <= 1):
            raise InputError(f"a score and a floor are from 0 to 1, not {score} and {floor}")
        name = WorldName.of(world)
        is_ours = replace(name, level=WorldName.of(self.series).level).series == self.series
        with self._transaction() as file:
            updated = file.execute(
                "UPDATE worlds SET episodes = episodes + 1,"
                " score = score + (? - score) / (episodes + 1),"
                " floor = floor + (? - floor) / (episodes + 1) WHERE seed = ? AND level = ?",
                (float(score), float(floor), name.seed, name.level.value),
            )
            if not (is_ours and updated.rowcount):
                raise InputError(f"the curriculum in {self.path} has not given the world {world}")
            level = self._level_in(file)
            if level != self.top and self._is_mastered(level, file):
                file.execute("UPDATE curriculum SET level = ?", [LADDER[LADDER.index(level) + 1]])

    def _is_mastered(self, level: str, file: sqlite3.Connection) -> bool:
        # Worlds are counted, not episodes: a whole group can be lucky in one world.
        worlds, gained, room = file.execute(
            "SELECT count(*), total(score - floor), total(1 - floor) FROM"
            " (SELECT * FROM worlds WHERE level = ? AND episodes ORDER BY id DESC LIMIT ?)",
            (level, self.window),
        ).fetchone()
        return bool(worlds == self.window and room > 0 and round(gained / room, 9) >= self.gain)

    def _level_in(self, file: sqlite3.Connection) -> str:
        reached: str = file.execute("SELECT level FROM curriculum").fetchone()[0]
        return min(reached, self.top, key=LADDER.index)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        """Lock the file, which is made if it is new. No connection is kept, so a fork is safe."""
        try:
            Path(self.path).parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, _LOCK_SECONDS)) as file, file:
                file.execute("BEGIN IMMEDIATE")
                self._prepare(file)
                yield file
        except (sqlite3.Error, OSError) as error:
            raise InputError(f"cannot keep a curriculum in {self.path}: {error}") from None

    def _prepare(self, file: sqlite3.Connection) -> None:
        if not file.execute("SELECT 1 FROM sqlite_master").fetchone():
            for table in _TABLES:
                file.execute(table)
            header = json.dumps(CURRICULUM_FILE.stamp() | {"series": self.series})
            start = WorldName.of(self.series).level.value
            file.execute("INSERT INTO curriculum VALUES (?, ?)", (header, start))
        [header] = file.execute("SELECT header FROM curriculum").fetchone()
        if (series := CURRICULUM_FILE.parse(header, self.path)["series"]) != self.series:
            raise InputError(f"{self.path} holds a curriculum of {series}: choose another path")

"""The names that users type: one world, a bare series for a fresh seed, or a range of seeds."""

import os
import re
import secrets
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from alienbench.core.discovery import CatalogKind
from alienbench.core.errors import InputError, unknown
from alienbench.core.external import ExternalKind
from alienbench.core.names import MAX_NAME_LENGTH, MAX_SEED_DIGITS, Level, Split, WorldName
from alienbench.worlds.kinds import installed_kinds, kind_named

MAX_SEEDS_IN_A_RANGE = 10**9
_RANGE = re.compile(r"([0-9]+)(?:-|\.\.)([0-9]+)")


@dataclass(frozen=True)
class SeedRange:
    """The names of a series with each of `seeds`, made on use."""

    series: str
    seeds: range

    def __iter__(self) -> Iterator[str]:
        return (f"{self.series}:{seed}" for seed in self.seeds)

    def __len__(self) -> int:
        return len(self.seeds)


def names_a_file(source: str) -> bool:
    series, colon, _ = source.partition(":")
    if source.endswith((".json", ".toml")):
        return True
    # A folder may well be named after the series that it holds, and must not shadow it.
    kinds = installed_kinds()
    if series.partition("-")[0] in kinds and (colon or not re.search(r"[/\\.]", source)):
        return not colon and series not in kinds and os.path.isfile(source)  # noqa: PTH113
    return bool(re.search(r"[/\\.]", source)) or os.path.lexists(source)


def parse_name(text: str) -> WorldName:
    """Check a name as a user typed it, and return it in its one spelling."""
    series, colon, seed = text.partition(":")
    if not seed.isdigit():  # a number has a limit and a message of its own
        _require_short(text)
    name = _parse_series(series)
    if not colon:
        return name
    kind = kind_named(name.kind)
    named_seeds = kind.named_seeds if isinstance(kind, CatalogKind) else ()
    if seed in named_seeds:
        if name.series != name.kind:
            raise InputError(f"{name.kind}:{seed} is one world, with no level and no split")
        return replace(name, seed=seed)
    if re.fullmatch(r"[0-9]+", seed):
        return replace(name, seed=str(_number(seed)))
    if _RANGE.fullmatch(seed):
        raise InputError(f"{text} is a range of seeds, and one world is needed here")
    if name.series != name.kind or not named_seeds:
        raise InputError(f"unknown seed {seed!r}: give a whole number, as in {name}:7")
    raise InputError(f"{unknown('seed', seed, named_seeds)} (or a whole number, as in {name}:7)")


def with_a_seed(name: WorldName) -> WorldName:
    return name if name.seed else replace(name, seed=str(secrets.randbits(128)))


def seed_range(source: str) -> SeedRange | None:
    """Return the range that a name such as `aliencode:0-99` gives, ends included, or None."""
    series, _, seeds = source.partition(":")
    if names_a_file(source) or not (ends := _RANGE.fullmatch(seeds)):
        return None
    first, last = map(_number, ends.groups())
    if last < first:
        raise InputError(f"the range in {source} ends before it begins")
    if last - first >= MAX_SEEDS_IN_A_RANGE:
        raise InputError(f"a range has at most {MAX_SEEDS_IN_A_RANGE:,} seeds")
    return SeedRange(_parse_series(series).series, range(first, last + 1))


def each_source(*sources: str) -> Iterator[str]:
    """Yield names and paths, expanding each range of seeds and each folder of world files."""
    for source in sources:
        yield from seed_range(source) or world_files_in(source) or [source]


def world_files_in(source: str) -> list[str]:
    """Return the files of a folder such as `world new` fills, by seed. Otherwise return none."""
    if not (names_a_file(source) and os.path.isdir(source)):  # noqa: PTH112
        return []
    files = {path.name: str(path) for path in Path(source).glob("[!.]*.json")}
    return [] if "run.json" in files else sorted(files.values(), key=lambda f: (len(f), f))


def _parse_series(series: str) -> WorldName:
    _require_short(series)
    kind, *words = series.split("-")
    if series in installed_kinds():  # if a plug-in's name has a hyphen, report that
        kind_named(series)
    found = kind_named(kind)
    if words and isinstance(found, ExternalKind):
        raise InputError(f"a {kind} world is made from a TOML file: give the path of that file")
    if words and not isinstance(found, CatalogKind):
        raise InputError(f"{kind} has no levels and no splits: name a world such as {kind}:7")
    for word in words:
        if word not in (known := [each.value for each in (*Level, *Split)]):
            raise unknown("level or split", word, known)
    name = WorldName.from_words(kind, words)
    if len(words) > any(level in words for level in Level) + bool(name.split):
        raise InputError(f"a name has at most one level and one split, as in {kind}-tiny-train:7")
    return name


def _require_short(name: str) -> None:
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(f"a name has at most {MAX_NAME_LENGTH} characters")


def _number(digits: str) -> int:
    if len(digits) > MAX_SEED_DIGITS:
        raise InputError(f"a seed has at most {MAX_SEED_DIGITS} digits")
    return int(digits)

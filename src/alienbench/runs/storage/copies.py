"""Journals that several folders hold because one run is a copy of another."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from alienbench.runs.storage.folder import RunFolder

_CHUNK = 1 << 20


def copies_among(runs: Mapping[str, RunFolder]) -> dict[str, dict[str, str]]:
    """Return, for each run, the journals that another holds too, each with that other's name.

    A journal that only one run has continued counts in the run where it is longer.
    """
    copies: dict[str, dict[str, str]] = {name: {} for name in runs}
    manifests = {name: found for name, folder in runs.items() if (found := folder.manifest())}
    sizes = {name: len(manifest.due) for name, manifest in manifests.items()}
    namesakes: dict[tuple[str | None, str], list[tuple[str, Path]]] = defaultdict(list)
    for name, manifest in manifests.items():
        for path in map(runs[name].path_of, manifest.due):
            namesakes[manifest.id, path.name].append((name, path))
    for alike in (alike for alike in namesakes.values() if len(alike) > 1):
        kept: list[tuple[str, Path]] = []
        for name, path in sorted(alike, key=lambda each: (-_size(each[1]), -sizes[each[0]])):
            if holder := next((run for run, other in kept if _begins(other, path)), None):
                copies[name][path.name] = holder
            else:
                kept.append((name, path))
    return copies


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _begins(whole: Path, start: Path) -> bool:
    """Return whether one file begins with all of another, which may be absent."""
    if not start.exists():
        return True
    with whole.open("rb") as ours, start.open("rb") as theirs:
        return all(ours.read(len(part)) == part for part in iter(lambda: theirs.read(_CHUNK), b""))

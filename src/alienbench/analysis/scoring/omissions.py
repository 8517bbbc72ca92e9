"""Warnings about files and lines of a run that are not counted, or are missing."""

from collections.abc import Iterator, Mapping, Sequence

from alienbench.core.errors import listed
from alienbench.runs.storage.journal import Journal

LEFT_OUT = "Some agents are left out of this report, and of its total cost."


def of_strays(run: str, names: Sequence[str]) -> Iterator[str]:
    if names:
        yield f"Not counted in {run}, as copies or as journals of another run: {listed(names)}."


def of_gaps(run: str, journals: Sequence[Journal]) -> Iterator[str]:
    if lost := [journal.path.name for journal in journals if journal.is_lost]:
        yield f"Due in {run}, and missing: {listed(lost)}."


def of_repeats(run: str, journal: Journal, lines: Sequence[int]) -> Iterator[str]:
    if lines:
        yield (
            f"Not counted in {run}, as a second answer or another repeat: "
            f"{journal.path.name}, line {listed([str(line) for line in lines])}."
        )


def of_copies(run: str, holders: Mapping[str, str]) -> Iterator[str]:
    """Yield warnings about copied journals. `holders` maps each to the run in which it counts."""
    for holder in dict.fromkeys(holders.values()):
        names = [name for name, its_holder in holders.items() if its_holder == holder]
        yield f"Not counted in {run}, as copies of those in {holder}: {listed(names)}."

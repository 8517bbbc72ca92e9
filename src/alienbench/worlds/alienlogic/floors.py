"""What an agent scores with no probe and no knowledge of the world."""

from collections.abc import Sequence

from alienbench.core.names import Level
from alienbench.core.world import Task
from alienbench.worlds.alienlogic.conditions import Rulebook, Trail
from alienbench.worlds.alienlogic.proofs import Line
from alienbench.worlds.alienlogic.reader import read_proof
from alienbench.worlds.alienlogic.records import UNPROVABLE


def floors(tasks: Sequence[Task], rulebook: Rulebook, level: Level) -> dict[str, float]:
    """Declining, and whatever beats it on these tasks.

    Copying often does in a tiny world. There it is always given, so that it can be averaged.
    """
    if not tasks:
        return {}
    naive = [read_proof(task.naive).lines for task in tasks]
    counts = {
        "trusting": sum(not rulebook.broken_by(lines) for lines in naive),
        "declining": sum(task.family == UNPROVABLE for task in tasks),
        "copying": sum(not rulebook.broken_by(with_copies(lines)) for lines in naive),
    }
    always = ("declining", "copying") if level is Level.TINY else ("declining",)
    return {
        name: 100 * count / len(tasks)
        for name, count in counts.items()
        if name in always or count > counts["declining"]
    }


def with_copies(lines: Sequence[Line]) -> list[Line]:
    """Each step cites fresh copies, just above it. That one habit meets many conditions."""
    trail = Trail()
    moved: dict[int, int] = {}
    for line in lines:
        cites = tuple(moved[number] for number in line.cites)
        if line.rule != "reit":
            cites = tuple(trail.copy(line.depth, number) for number in cites)
        ranges = tuple((moved[first], moved[last]) for first, last in line.ranges)
        moved[line.number] = trail.add(line.depth, line.formula, line.rule, cites, ranges)
    return trail.lines

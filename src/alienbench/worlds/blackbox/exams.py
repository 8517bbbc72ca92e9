"""Which inputs are asked at which exam.

The inputs have one seeded order. The fixed probes come from its front, blind to what the command
does with them, and tasks from its back. The end point's exam is dealt first, so that it is the
same in every arm, however many exams come before it.
"""

from collections.abc import Callable, Collection, Sequence
from itertools import cycle, islice

from alienbench.core.wording import counted
from alienbench.worlds.blackbox.predictions import Prediction

EXAM_SIZE = 10
DIFFERS, AGREES, UNSEEN = "differs", "agrees", "unseen"
_FAMILY_DESCRIPTIONS = {
    DIFFERS: "on which the command differs from `documented`",
    AGREES: "on which the command agrees with `documented`",
    UNSEEN: "for tasks",
}


class ShortageError(Exception):
    """There are too few inputs for the exams. The message says how many are needed."""


def deal(
    tasks: Sequence[Prediction],
    families: Sequence[str],
    exams: int,
    size: int,
    fixed: Sequence[str],
) -> list[list[Prediction]]:
    """Return the exams, first to last. All have the same number of tasks of each family."""
    places = list(islice(cycle(families), size))
    set_aside = set(fixed)
    piles = {f: [t for t in tasks if t.family == f and t.input not in set_aside] for f in families}
    for family, pile in piles.items():
        if len(pile) < (needed := exams * places.count(family)):
            raise ShortageError(
                f"{counted(needed, 'input')} {_FAMILY_DESCRIPTIONS[family]} are needed, "
                f"and there are {len(pile):,} besides the {len(fixed):,} set aside for probes"
            )
    dealt = [[piles[family].pop(0) for family in places] for _ in range(exams)]
    return [_by_id(exam) for exam in reversed(dealt)]


def unprobed(
    planned: Sequence[Prediction],
    spares: Sequence[Prediction],
    probes: Collection[str],
    identity: Callable[[str], str],
) -> list[Prediction]:
    """Return the exam with each probed task replaced by a spare, of its family if possible."""
    seen = set(map(identity, probes))
    left = [spare for spare in spares if identity(spare.input) not in seen]
    exam = []
    for task in planned:
        if identity(task.input) in seen:
            task = next((spare for spare in left if spare.family == task.family), left[0])
            left.remove(task)
        exam.append(task)
    return _by_id(exam)


def _by_id(exam: Sequence[Prediction]) -> list[Prediction]:
    """Sort tasks by id, which follows the seeded order, so that position reveals no family."""
    return sorted(exam, key=lambda task: (len(task.id), task.id))

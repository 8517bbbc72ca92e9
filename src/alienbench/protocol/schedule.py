"""The tasks of each exam of one trajectory: the same ones every time, or fresh ones."""

from collections import Counter
from collections.abc import Collection, Sequence

from alienbench.core.errors import InputError
from alienbench.core.external import ExternalWorld, require_unguessable
from alienbench.core.seeding import stream
from alienbench.core.world import Task, World
from alienbench.protocol.settings import Arm, Settings


class ExamSchedule:
    """The tasks of each exam. They are provisional until it is reached, but its size is fixed."""

    def __init__(self, world: World, settings: Settings, arm: Arm) -> None:
        self._world = world
        self.is_fresh = isinstance(world, ExternalWorld)
        milestones = settings.milestones_of(arm)
        exams = _planned(world, settings, len(milestones))
        self.exams: dict[int, Sequence[Task]] = dict(zip(milestones, exams, strict=True))
        self._taken = set(self.tasks)

    @property
    def tasks(self) -> dict[str, Task]:
        return {task.id: task for exam in self.exams.values() for task in exam}

    def choose(self, milestone: int, probes: Collection[str]) -> tuple[str, ...] | None:
        """Return the ids of a fresh exam after these probes, or None if exams are not fresh."""
        if not isinstance(self._world, ExternalWorld) or milestone not in self.exams:
            return None
        spares = [task for task in self._world.tasks if task.id not in self._taken]
        return tuple(t.id for t in self._world.unprobed(self.exams[milestone], spares, probes))

    def settle(self, milestone: int, ids: Sequence[str]) -> None:
        known = {task.id: task for task in self._world.tasks}
        self.exams[milestone] = [known[task] for task in ids]
        self._taken.update(ids)


def require_measurable(world: World) -> None:
    if not world.tasks:
        raise InputError(f"{world.name} has no tasks, so no agent can be measured in it")
    require_unguessable(world)


def final_exam(world: World, settings: Settings) -> Sequence[Task]:
    """Return the tasks that are planned for the end point, which are the same in every arm."""
    return _planned(world, settings, 1)[0]


def _planned(world: World, settings: Settings, exams: int) -> Sequence[Sequence[Task]]:
    if isinstance(world, ExternalWorld):
        return world.fresh_exams(exams, settings.tasks, settings.most_probes)
    return [world.tasks if settings.tasks is None else _subset(world, settings.tasks)] * exams


def _subset(world: World, size: int) -> Sequence[Task]:
    """Return tasks that the world's name picks, with each family near its share of the whole."""
    rng = stream(world.name, "task subset")
    sizes = Counter(task.family for task in world.tasks)
    seen: Counter[str] = Counter()
    places = {}
    for task in rng.sample(world.tasks, len(world.tasks)):
        places[task.id] = (seen[task.family] + 0.5) / sizes[task.family]
        seen[task.family] += 1
    chosen = set(sorted(places, key=places.__getitem__)[:size])
    return tuple(task for task in world.tasks if task.id in chosen)

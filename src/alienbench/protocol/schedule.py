"""The tasks of each exam of one trajectory: the same ones every time, or fresh ones."""

from collections.abc import Collection, Sequence

from alienbench.core.world import Task, World
from alienbench.protocol.settings import Arm, Settings


class ExamSchedule:
    """An exam that has not been reached has its planned tasks. Its size never changes."""

    def __init__(self, world: World, settings: Settings, arm: Arm) -> None:
        self._world = world
        milestones = settings.milestones_of(arm)
        fresh = world.fresh_exams(len(milestones), settings.tasks, settings.most_probes)
        self._is_fresh = fresh is not None
        exams = fresh or [settings.tasks_of(world)] * len(milestones)
        self.exams: dict[int, Sequence[Task]] = dict(zip(milestones, exams, strict=True))
        self._taken = set(self.tasks)

    @property
    def tasks(self) -> dict[str, Task]:
        return {task.id: task for exam in self.exams.values() for task in exam}

    def choose(self, milestone: int, probes: Collection[str]) -> tuple[str, ...] | None:
        """The ids of a fresh exam after these probes. None where there is nothing to choose."""
        if not self._is_fresh or milestone not in self.exams:
            return None
        spares = [task for task in self._world.tasks if task.id not in self._taken]
        return tuple(t.id for t in self._world.unprobed(self.exams[milestone], spares, probes))

    def settle(self, milestone: int, ids: Sequence[str]) -> None:
        known = {task.id: task for task in self._world.tasks}
        self.exams[milestone] = [known[task] for task in ids]
        self._taken.update(ids)

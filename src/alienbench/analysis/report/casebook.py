"""The worlds that the page shows in full, each with its rules, its tasks and some trajectories."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import TypeVar

from alienbench.analysis.report.links import Evidence, RuleLinks
from alienbench.analysis.report.story import Story, story_of
from alienbench.analysis.scoring.groups import Member, grouped
from alienbench.analysis.scoring.metrics import Metrics
from alienbench.analysis.scoring.results import Results
from alienbench.analysis.scoring.trajectory import Trajectory
from alienbench.core.world import Task, World
from alienbench.protocol.events import Event

T = TypeVar("T")
# With hundreds of worlds, a page that held them all could not be read or opened.
_MOST_WORLDS = 20  # of one kind
_MOST_STORIES, _LEAST_STORIES = 30, 3  # of one group: over all its worlds, and in each
# The bytes that all replies may take, which bounds the page, and those of one reply.
_ALL_ROOM, _MOST_ROOM, _LEAST_ROOM = 6_000_000, 12_000, 400


@dataclass(frozen=True)
class Told:
    anchor: str
    group: Metrics
    story: Story

    @cached_property
    def name(self) -> str:
        return f"{self.group.name} #{self.story.member.row.index}"

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence(self.anchor, self.story.member.row)


@dataclass(frozen=True)
class Case:
    """One world, with the trajectories that are shown in it."""

    anchor: str
    fingerprint: str
    world: World
    told: Sequence[Told]

    @cached_property
    def tasks(self) -> list[Task]:
        """The tasks of the last exams."""
        stories = (each.story for each in self.told)
        asked = {task for s in stories for task in s.member.trajectory.outcomes[s.end]}
        return [task for task in self.world.tasks if task.id in asked]

    @cached_property
    def links(self) -> RuleLinks:
        return RuleLinks(self.anchor, self.world.rules)

    def answering(self, task: Task) -> list[Told]:
        return [told for told in self.told if task.id in told.story.answers]

    def losing(self, task: Task) -> int:
        return sum(task.id in told.story.lost for told in self.told)


class Casebook:
    def __init__(self, results: Results) -> None:
        self._chosen = {kind: list(_chosen(results, kind)) for kind in results.kinds}
        self._members = {
            member.trajectory: member
            for worlds in self._chosen.values()
            for world in worlds
            for _, member in world
        }
        replies = sum(member.row.tasks for member in self._members.values()) or 1
        self._room = min(max(_ALL_ROOM // replies, _LEAST_ROOM), _MOST_ROOM)
        self._stories: dict[Trajectory, Story] = {}

    def offer(self, trajectory: Trajectory, events: Iterable[Event]) -> None:
        """Take the events of a journal that was read for another file, to spare a reading."""
        if member := self._members.get(trajectory):
            self._stories[trajectory] = story_of(member, events, self._room)

    def cases(self) -> dict[str, list[Case]]:
        """Return the worlds by kind."""
        for trajectory in self._members.keys() - self._stories.keys():
            self.offer(trajectory, trajectory.journal.events())
        cases: dict[str, list[Case]] = {kind: [] for kind in self._chosen}
        for kind, worlds in self._chosen.items():
            for world in worlds:
                anchor = f"w{sum(map(len, cases.values()))}"
                told = [
                    Told(f"{anchor}s{place}", group, self._stories[member.trajectory])
                    for place, (group, member) in enumerate(world)
                ]
                first = world[0][1]
                cases[kind].append(
                    Case(anchor, first.row.fingerprint, first.trajectory.world, told)
                )
        return cases


def _chosen(results: Results, kind: str) -> Iterator[list[tuple[Metrics, Member]]]:
    """Yield the trajectories to show, world by world. Those that never began are left out."""
    entries = sorted(results.kinds[kind], key=lambda entry: entry.metrics.built_in)
    begun = [(e.metrics, m) for e in entries for m in e.group.members if m.trajectory.reached]
    worlds = list(grouped(begun, lambda pair: pair[1].row.fingerprint).values())
    worlds = _sampled(worlds, _MOST_WORLDS, lambda world: fmean(map(_score, world)))
    for world in worlds:
        most = max(_LEAST_STORIES, _MOST_STORIES // len(worlds))
        by_group = grouped(world, lambda pair: pair[0].name).values()
        yield [pair for own in by_group for pair in _sampled(own, most, _score)]


def _score(pair: tuple[Metrics, Member]) -> float:
    return (pair[1].row.curve or [-1])[-1]


def _sampled(items: list[T], most: int, score: Callable[[T], float]) -> list[T]:
    """Return all items, or so many at even steps from the lowest score to the highest."""
    if len(items) <= most:
        return items
    ordered = sorted(items, key=score)
    return [ordered[n * (len(items) - 1) // (most - 1)] for n in range(most)]

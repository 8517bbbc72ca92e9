"""Which trajectories may be pooled, and names that show what keeps the others apart."""

import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

from alienbench.analysis.scoring.marks import Mark, on_end_point
from alienbench.analysis.scoring.rows import Row, marks_on
from alienbench.analysis.scoring.trajectory import Trajectory
from alienbench.core.names import Level, Split, WorldName
from alienbench.core.wording import printable
from alienbench.protocol.settings import Arm, Settings
from alienbench.runs.storage.journal import STANDARD
from alienbench.worlds.series import edition_of

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)


def grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups: dict[K, list[T]] = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


@dataclass(frozen=True)
class Member:
    trajectory: Trajectory
    row: Row


@dataclass(frozen=True)
class GroupKey:
    """What trajectories must agree in to be pooled."""

    kind: str  # of world, with its level and split; a world with a named seed is a kind of its own
    system: str  # the agent, with any settings that tell it from another of the same name
    protocol: str
    arm: Arm
    replays_best: bool
    settings: Settings
    run: str | None = None  # set where runs repeat each other: those are compared, not pooled


@dataclass(frozen=True)
class Group:
    key: GroupKey
    label: str  # the system, with the settings and the run if another group differs in them
    worlds: Mapping[str, Sequence[Member]]  # by fingerprint

    @property
    def members(self) -> list[Member]:
        return [member for members in self.worlds.values() for member in members]

    @property
    def runs(self) -> set[str]:
        return {member.row.run for member in self.members}

    @property
    def scored(self) -> dict[str, list[Row]]:
        """The trajectories that statistics are made of, in the worlds that have any."""
        rows = {w: [m.row for m in members if m.row.curve] for w, members in self.worlds.items()}
        return {world: scored for world, scored in rows.items() if scored}

    @cached_property
    def marks(self) -> tuple[Mark, ...]:
        return marks_on(member.trajectory for member in self.members if member.row.curve)

    @property
    def marked(self) -> bool:
        """Whether its end point is starred (see `marks`)."""
        return bool(on_end_point(self.marks, self.members[0].row.milestone_numbers[-1]))

    @property
    def arm_name(self) -> str:
        return "replay of best" if self.key.replays_best else self.key.arm.value

    def values(self, metric: Callable[[Row], float | None]) -> list[list[float]]:
        return [[v for v in map(metric, rows) if v is not None] for rows in self.scored.values()]


def groups_of(members: Sequence[Member]) -> list[Group]:
    namesakes = _distinct((_agent_name(m.row), m.row.agent_settings) for m in members)
    editions = _distinct((_kind_of(m), edition_of(m.trajectory.world)) for m in members)
    protocols = _distinct(("", m.row.settings.model_dump()) for m in members)[""]

    def key_of(member: Member) -> GroupKey:
        row, kind = member.row, _kind_of(member)
        return GroupKey(
            kind=_named(kind, _differing(edition_of(member.trajectory.world), editions[kind])),
            system=_named(
                _agent_name(row), _differing(row.agent_settings, namesakes[_agent_name(row)])
            ),
            protocol=row.protocol,
            arm=row.arm,
            replays_best=member.trajectory.replays_best,
            settings=row.settings,
        )

    groups = []
    for shared, alike in grouped(members, key_of).items():
        visits = {(member.row.fingerprint, member.row.run) for member in alike}
        repeats = len(visits) > len({fingerprint for fingerprint, _ in visits})
        parts = grouped(alike, lambda member: member.row.run) if repeats else {}
        for run, part in parts.items() or [(None, alike)]:
            marks = _differing(shared.settings.model_dump(), protocols)
            label = _named(shared.system, marks + ([f"run {run}"] if repeats else []))
            worlds = grouped(part, lambda member: member.row.fingerprint)
            groups.append(Group(replace(shared, run=run), label, worlds))
    return sorted(groups, key=_sort_key)


def _sort_key(group: Group) -> tuple[str, int, int, str, str, int, str]:
    """Return a sort key that puts small levels first, and train before test."""
    first, key = group.members[0], group.key
    level, split = [*Level, None].index(first.row.level), [None, *Split].index(first.row.split)
    series = first.trajectory.world.kind, level, split, key.kind
    return *series, key.system, list(Arm).index(key.arm), group.label


def _agent_name(row: Row) -> str:
    """Return the agent's name, with its protocol unless that is the standard one."""
    return _named(row.agent, [] if row.protocol == STANDARD else [f"protocol={row.protocol}"])


def _kind_of(member: Member) -> str:
    return WorldName.of(member.row.world).population


def _distinct(pairs: Iterable[tuple[str, dict[str, Any]]]) -> dict[str, list[dict[str, Any]]]:
    found: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for name, settings in pairs:
        if settings not in found[name]:
            found[name].append(settings)
    return found


def _differing(own: Mapping[str, Any], everyone: Sequence[Mapping[str, Any]]) -> list[str]:
    """Return `name=value` for each of its settings on which not everyone agrees."""
    names = sorted({name for settings in everyone for name in settings})
    return [
        f"{name}={'unset' if own.get(name) is None else json.dumps(own[name], sort_keys=True)}"
        for name in names
        if any(other.get(name) != own.get(name) for other in everyone)
    ]


def _named(name: str, marks: Sequence[str]) -> str:
    return one_line(f"{name} [{', '.join(marks)}]" if marks else name)


def one_line(name: str) -> str:
    return printable(name).replace("\n", "\\n").replace("\t", "\\t")

"""One agent's end points in the train and the test worlds of a kind and level, side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from alienbench.analysis.scoring.groups import Group, grouped
from alienbench.analysis.scoring.metrics import end_point
from alienbench.analysis.scoring.statistics import Estimate, estimate, unpaired_difference
from alienbench.core.names import Level, Split, WorldName
from alienbench.core.world import Frozen


class Gap(Frozen):
    """The end point in train worlds minus that in test worlds. Nothing is paired."""

    kind: str  # with its level, and without a split
    level: Level
    train_label: str
    test_label: str  # differs from `train_label` only where runs repeat each other
    arm_name: str
    train: Estimate | None
    test: Estimate | None
    difference: Estimate | None
    complete: bool  # whether every planned trajectory of both is scored
    marked: bool  # whether either end point is starred (see `marks`)


def gaps(groups: Sequence[Group]) -> list[Gap]:
    halves = (group for group in groups if group.members[0].row.split)
    return [_gap(*pair) for alike in grouped(halves, _but_split).values() for pair in _pairs(alike)]


def _but_split(group: Group) -> object:
    """Return a group's key without its split, but with the generator, which defines the splits."""
    first = group.members[0]
    world = first.trajectory.world
    return world.kind, world.generator, first.row.level, replace(group.key, kind="", run=None)


def _pairs(alike: Sequence[Group]) -> Iterator[tuple[Group, Group]]:
    halves = grouped(alike, lambda group: group.members[0].row.split)
    tests = halves.get(Split.TEST, [])
    for train in halves.get(Split.TRAIN, []):
        same_run = [test for test in tests if test.runs & train.runs]
        yield from ((train, test) for test in same_run or tests)


def _gap(train: Group, test: Group) -> Gap:
    name = replace(WorldName.of(train.members[0].row.world), split=None)
    ends = train.values(end_point), test.values(end_point)
    return Gap(
        kind=train.key.kind.replace(f"{name.series}-{Split.TRAIN}", name.series, 1),
        level=name.level,
        train_label=train.label,
        test_label=test.label,
        arm_name=train.arm_name,
        train=estimate(ends[0]),
        test=estimate(ends[1]),
        difference=unpaired_difference(*ends),
        complete=all(member.row.curve for member in (*train.members, *test.members)),
        marked=train.marked or test.marked,
    )

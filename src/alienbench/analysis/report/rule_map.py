"""The rule-by-milestone map of one group in one world, since each world has its own rules."""

from collections.abc import Sequence
from dataclasses import dataclass

from alienbench.analysis.scoring.groups import Member
from alienbench.analysis.scoring.stages import mean_percent
from alienbench.core.world import Rule

STAGES = ("exposed", "pinned", "stated", "applied")


@dataclass(frozen=True)
class RuleLine:
    rule: Rule
    tasks: int
    cells: list[list[float | None]]  # percent, by stage and milestone


@dataclass(frozen=True)
class RuleMap:
    world: str
    trajectories: int
    milestones: Sequence[int]
    lines: list[RuleLine]


def rule_map(members: Sequence[Member]) -> RuleMap | None:
    """Return the map of the scored trajectories, or None if there is none, or no rule."""
    rows = [member.row for member in members if member.row.curve]
    if not rows or not rows[0].rules:
        return None
    lines = []
    for place, rule in enumerate(members[0].trajectory.world.rules):
        by_stage = ([getattr(row.rules[place], stage) for row in rows] for stage in STAGES)
        cells = [[mean_percent(at) for at in zip(*curves, strict=True)] for curves in by_stage]
        lines.append(RuleLine(rule, rows[0].rules[place].tasks, cells))
    lines.sort(key=lambda line: not line.rule.altered)
    return RuleMap(rows[0].world, len(rows), rows[0].milestone_numbers, lines)

"""The exploration horizon: the level at which a score falls to halfway from the floor to 100."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from alienbench.analysis.scoring.groups import Group, grouped
from alienbench.analysis.scoring.marks import starred
from alienbench.analysis.scoring.metrics import Metrics, end_point
from alienbench.core.names import Level, WorldName
from alienbench.core.wording import counted
from alienbench.core.world import Frozen
from alienbench.worlds.series import is_current

LEAST_LEVELS = 3
LEAST_WORLDS = 5  # at every level, for an interval: with three, it covered as little as 78%
_LEVELS = list(Level)
DEFINITION = (
    "The exploration horizon is the level at which the fitted score falls to halfway between the "
    'floor and 100. "hard + 0.4" is 40% of the way from hard to the next level.'
)


class Crossing(Frozen):
    """A place on the ladder. Beyond an end, `level` is that end, and there is no `position`."""

    level: Level
    position: float | None  # tiny is 0, easy 1, the paper's size 2, and so on
    beyond: Literal["above", "below"] | None

    def __str__(self) -> str:
        if self.position is None:
            return f"{self.beyond} {self.level}"
        whole, tenths = divmod(round(10 * self.position), 10)
        return f"{_LEVELS[whole]} + 0.{tenths}" if tenths else _LEVELS[whole].value


class Horizon(Frozen):
    kind: str  # with its split, and without a level
    label: str
    arm_name: str
    built_in: bool
    levels: tuple[Level, ...]
    worlds: int
    crossing: Crossing
    low: Crossing | None  # the ends of a 95% bootstrap interval over worlds
    high: Crossing | None
    marked: bool  # whether any of its scores is starred

    @property
    def interval_in_words(self) -> str:
        if self.low is None:
            return f"no interval, which needs {LEAST_WORLDS} worlds at every level"
        if str(self.low) == str(self.high):
            return "no interval, since every resample of these worlds gives the same"
        return f"95% interval: {self.low} to {self.high}"

    @property
    def in_words(self) -> str:
        name = starred(f"{self.label}, {self.arm_name}", self.marked)
        return (
            f"{name}: {self.crossing} ({self.interval_in_words}; {counted(self.worlds, 'world')})"
        )


def horizons(groups: Sequence[tuple[Group, Metrics]]) -> Iterator[Horizon]:
    """Yield the horizon of each system and arm that has scores at enough levels of a kind."""
    ranked = (each for each in groups if each[1].level and each[1].mean and _floor(each[1]) < 100)
    for (kind, label, arm_name), ladder in grouped(ranked, _ladder_of).items():
        shares = {m.level: _shares_above_floor(group, m) for group, m in ladder if m.level}
        if len(shares) < LEAST_LEVELS:
            continue
        crossing, low, high = horizon_of(shares)
        yield Horizon(
            kind=kind,
            label=label,
            arm_name=arm_name,
            built_in=ladder[0][1].built_in,
            levels=tuple(shares),
            worlds=sum(map(len, shares.values())),
            crossing=crossing,
            low=low,
            high=high,
            marked=any(metrics.marked for _, metrics in ladder),
        )


def horizon_of(
    shares: Mapping[Level, Sequence[float]],
) -> tuple[Crossing, Crossing | None, Crossing | None]:
    """Return the horizon and its interval. A share is 0 for a world at the floor, and 1 at 100."""
    from alienbench.analysis.scoring import crossings

    levels = sorted(shares, key=_LEVELS.index)
    positions, samples = list(map(_LEVELS.index, levels)), [shares[level] for level in levels]

    def placed(position: float) -> Crossing:
        if position < positions[0]:
            return Crossing(level=levels[0], position=None, beyond="below")
        if position > positions[-1]:
            return Crossing(level=levels[-1], position=None, beyond="above")
        return Crossing(level=_LEVELS[int(position)], position=position, beyond=None)

    found = placed(crossings.crossing(positions, samples))
    if min(map(len, samples)) < LEAST_WORLDS:
        return found, None, None
    low, high = crossings.interval(positions, samples)
    return found, placed(low), placed(high)


def _ladder_of(entry: tuple[Group, Metrics]) -> tuple[str, str, str]:
    group, metrics = entry
    world = group.members[0].trajectory.world
    name = WorldName.of(world.name)
    kind = WorldName(name.kind, None, split=name.split).series
    if not is_current(world):
        kind += f" [generator={world.generator}]"
    return kind, metrics.label, metrics.arm_name


def _floor(metrics: Metrics) -> float:
    """Return the best floor, or 100 if none was computed, which leaves no room above it."""
    return max(metrics.baselines.floors.values(), default=100)


def _shares_above_floor(group: Group, metrics: Metrics) -> list[float]:
    floor = _floor(metrics)
    return [(sum(own) / len(own) - floor) / (100 - floor) for own in group.values(end_point)]

"""The smallest difference between two systems that a design is likely to show."""

from collections.abc import Mapping, Sequence
from math import sqrt

from alienbench.core.names import WorldName
from alienbench.core.wording import counted
from alienbench.protocol.settings import Arm
from alienbench.runs.planning.plan import Planned

# The standard deviation, in points, between one system's trajectories in one world, from the
# paper's Table 1. Each of those scores is the mean of 210 answers.
_SPREADS = {"aliencode": 22.5, "alienlogic": 7.0}
_PAPERS_ANSWERS = 210
_MOST_VARIANCE = 2_500  # of one answer that scores 0 or 100
_HEADING = "The smallest difference between two systems that this can show (80% power, 95% level)"
_BASIS = """\
  This takes the spread of the paper's trajectories: 22.5 points in AlienCode, 7.0 in AlienLogic,
  and the larger in other kinds. If systems are good at different worlds, it is optimistic."""


def smallest_difference(kind: str, worlds: int, trajectories: int, answers: int) -> float | None:
    """Return the points that the report's test would find four times in five, if it has one.

    That is a paired t test over worlds or, in one world, a test between its trajectories.
    """
    from scipy.special import nctdtrinc, stdtrit

    freedom = worlds - 1 if worlds > 1 else 2 * (trajectories - 1)
    if not (worlds and freedom):
        return None
    spread = _SPREADS.get(kind, max(_SPREADS.values()))
    variance = spread**2 + _MOST_VARIANCE * max(1 / answers - 1 / _PAPERS_ANSWERS, 0)
    noncentrality = nctdtrinc(freedom, 0.2, stdtrit(freedom, 0.975))
    return float(noncentrality) * sqrt(2 * variance / (worlds * trajectories))


def describe(designs: Mapping[str, Sequence[Planned]]) -> str:
    """Return a line for each kind and level in the first design, and in each further one."""
    first = next(iter(designs.values()))
    arm = min((planned.header.arm for planned in first), key=list(Arm).index)
    lines = [_HEADING]
    for population in dict.fromkeys(map(_population, first)):
        agents = {planned.spec.name for planned in first if _population(planned) == population}
        for condition, design in designs.items():
            own = [p for p in design if p.header.arm is arm and _population(p) == population]
            name = f"  {condition}" if condition else population
            lines.append(f"  {name:<22} {_in_words(own, agents)}")
    return "\n".join([*lines, _BASIS])


def _in_words(trajectories: Sequence[Planned], agents: set[str]) -> str:
    done: dict[tuple[str, int], set[str]] = {}
    for planned in trajectories:
        done.setdefault((planned.world.name, planned.header.index), set()).add(planned.spec.name)
    if not (paired := [world for (world, _), names in done.items() if names == agents]):
        return "no difference would show: the agents would share no finished trajectory"
    header, worlds = trajectories[0].header, len(set(paired))
    each, answers = len(paired) // worlds, len(header.tasks) * header.settings.answers
    found = smallest_difference(trajectories[0].world.kind, worlds, each, answers)
    design = f"{counted(worlds, 'world')} x {counted(each, 'trajectory')}"
    if found is None or found > 100:
        return f"no difference would show, from {design}: take 5 worlds or more"
    return f"{found:.1f} points, from {design}" + ", and for that world alone" * (worlds == 1)


def _population(planned: Planned) -> str:
    return WorldName.of(planned.world.name).population
